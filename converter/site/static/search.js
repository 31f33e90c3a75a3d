// The search of a static site. `searchRules` and `searchEntries` come from search-index.js; see static_search.py.
"use strict";
{
  const SHOWN_AT_ONCE = 50;
  const EXCERPT = { before: 60, length: 220 };
  const { quotes } = searchRules;
  const punctuation = searchRules.punctuation.replace(/[\]\\^-]/g, "\\$&");
  const PHRASE_OR_WORD = new RegExp(`[${quotes}]([^${quotes}]+)[${quotes}]|([^\\s${quotes}]+)`, "gu");
  const OUTER_PUNCTUATION = new RegExp(`^[${punctuation}]+|[${punctuation}]+$`, "gu");
  const REVISION = /(~.*)~[0-9]+$/;

  const input = document.querySelector("input[name=q]");
  const [count, list, more] = ["count", "hits", "more"].map((id) => document.getElementById(id));
  const readerLanguage = list.dataset.language;
  // A page in the reader's language has the same file name in every folder.
  const pageName = input.form.getAttribute("action").split("/").pop();

  // Spelling 0 writes an umlaut as two letters, spelling -1 as one.
  const SPELLINGS = [0, -1];
  const spelt = (text, spelling) =>
    text
      .replace(/[^\0-\x7f]/gu, (letter) => searchRules.spellings[letter]?.at(spelling) ?? letter)
      .replace(/[A-Z]+/g, (letters) => letters.toLowerCase())
      .replace(/\s/g, " ");
  const searchable = (text) => [...new Set(SPELLINGS.map((spelling) => spelt(text, spelling)))].join("\n");
  const oneLine = (text) => text.replace(/\s+/g, " ").trim();

  const entries = searchEntries.map((entry) => {
    const languages = [...new Set([...Object.keys(entry.texts), ...Object.keys(entry.titles)])];
    const versions = (languages.length ? languages : [""]).map((language) => {
      const [title, text] = [entry.titles, entry.texts].map((texts) => oneLine(texts[language] ?? ""));
      return { language, title, text, inTitle: searchable(title), inText: searchable(text) };
    });
    return { ...entry, versions, inId: searchable(entry.id) };
  });

  function wordsOf(query) {
    const found = [...spelt(query.normalize("NFC"), 0).matchAll(PHRASE_OR_WORD)];
    const typed = found.map(([, phrase, word]) => oneLine(phrase ?? word)).filter(Boolean);
    const bare = typed.map((each) => each.replace(OUTER_PUNCTUATION, "").replace(REVISION, "$1")).filter(Boolean);
    return [...new Set(bare.length ? bare : typed)];
  }

  // Null unless the entry holds all the words. An ID counts most, then a title, then a text.
  function hitOf(entry, words) {
    const holds = (version, word) => version.inTitle.includes(word) || version.inText.includes(word);
    const isFound = (word) => entry.inId.includes(word) || entry.versions.some((each) => holds(each, word));
    if (!words.every(isFound)) return null;
    const number = (test) => words.filter(test).length;
    const weight = (version) =>
      4 * number((word) => holds(version, word)) +
      2 * number((word) => version.inTitle.includes(word)) +
      (version.language === readerLanguage);
    const version = entry.versions.reduce((best, each) => (weight(each) > weight(best) ? each : best));
    const names = entry.inId.split(/[\n/]/).concat(entry.inId);
    const byId = 100 * number((word) => names.includes(word)) + 10 * number((word) => entry.inId.includes(word));
    return { entry, version, score: byId + weight(version) };
  }

  // For each character, whether it is part of one of the words.
  function matches(characters, words) {
    const marked = characters.map(() => false);
    for (const spelling of SPELLINGS) {
      const pieces = characters.map((character) => spelt(character, spelling));
      const origins = pieces.flatMap((piece, place) => Array(piece.length).fill(place));
      const whole = pieces.join("");
      for (const word of words) {
        for (let at = whole.indexOf(word); at >= 0; at = whole.indexOf(word, at + word.length)) {
          marked.fill(true, origins[at], origins[at + word.length - 1] + 1);
        }
      }
    }
    return marked;
  }

  // The text around its first match, as nodes: nothing of it is ever read as HTML.
  function excerpt(text, words) {
    const characters = [...text];
    const marked = matches(characters, words);
    const start = characters.length > EXCERPT.length ? Math.max(0, marked.indexOf(true) - EXCERPT.before) : 0;
    const end = Math.min(characters.length, start + EXCERPT.length);
    const nodes = start ? ["…"] : [];
    for (let from = start, to = start + 1; to <= end; to++) {
      if (to === end || marked[to] !== marked[from]) {
        const run = characters.slice(from, to).join("");
        nodes.push(marked[from] ? element("mark", {}, run) : run);
        from = to;
      }
    }
    return end < characters.length ? [...nodes, "…"] : nodes;
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function row({ entry, version }, words) {
    const { language, title, text } = version;
    const href = ["..", ...entry.folder.split("/").map(encodeURIComponent), pageName].join("/");
    const shown = text.startsWith(title.replace(/…$/, "")) ? [text] : [title, text];
    const lines = shown.map((each) => element("div", {}, ...excerpt(each, words)));
    const badges = [entry.source, language].filter(Boolean).map((each) => element("span", { className: "badge" }, each));
    return element(
      "li",
      {},
      element("a", { className: "name", href }, ...excerpt(entry.id, words)),
      element("div", { lang: language, dir: "auto" }, ...lines),
      element("span", { className: "badges" }, ...badges),
    );
  }

  function search() {
    const words = wordsOf(input.value);
    const hits = words.length ? entries.map((entry) => hitOf(entry, words)).filter(Boolean) : [];
    hits.sort((one, other) => other.score - one.score);
    const found = `${hits.length.toLocaleString("en")} requirement${hits.length === 1 ? "" : "s"} found.`;
    count.textContent = words.length ? found : "Type words or an ID. Quotes make a phrase.";
    list.hidden = !hits.length;
    list.replaceChildren();
    more.onclick = () => {
      const next = hits.slice(list.children.length, list.children.length + SHOWN_AT_ONCE);
      list.append(...next.map((hit) => row(hit, words)));
      more.hidden = list.children.length === hits.length;
    };
    more.onclick();
  }

  input.addEventListener("input", search);
  // The address takes the words when the reader is done, so that Back and a copied link give this list.
  input.addEventListener("change", () => history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`));
  addEventListener("pageshow", () => {
    input.value = new URLSearchParams(location.search).get("q") ?? "";
    search();
  });
}
