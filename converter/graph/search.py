"""Finding words in any language, the best hits first."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import accumulate

from converter.graph.build import Build
from converter.graph.catalog import Catalog
from converter.graph.subjects import Subject
from converter.graph.tags import without_revision
from converter.model.spellings import plain, searchable, spelt_out
from converter.model.vocabulary import DCTERMS, RQ

QUOTES = '"„“”«»「」'
_PHRASE_OR_WORD = re.compile(rf"[{QUOTES}]([^{QUOTES}]+)[{QUOTES}]|([^\s{QUOTES}]+)")
# Not + and #, for C++ and C#.
PUNCTUATION = " .,;:!?¿¡()[]{}<>'‘‚‹›`*_、。،؟"
# What a word counts where it is first found, as part of a longer one or whole.
_THE_ID, _IN_ID, _IN_TITLE, _IN_TEXT = 100, (6, 12), (2, 6), (1, 3)


def search_words(query: str) -> list[str]:
    """Words, and phrases in quotes, to look for in a `searchable` text."""
    found = (" ".join((phrase or word).split()) for phrase, word in _PHRASE_OR_WORD.findall(spelt_out(query)))
    typed = list(filter(None, found))
    bare = [word for each in typed if (word := without_revision(each.strip(PUNCTUATION)))]
    return list(dict.fromkeys(bare or typed))


def holding(catalog: Catalog, words: list[str], requirements: list[int]) -> list[int]:
    """Those that hold all the words, in their ID, any language or their parts."""
    find, starts = catalog.words.find, catalog.starts
    for word in _encoded(words):
        requirements = [each for each in requirements if find(word, starts[each], starts[each + 1]) >= 0]
    return requirements if words else []


def ranked(catalog: Catalog, words: list[str], hits: list[int]) -> list[int]:
    """The ID counts most, then a title, then the text; a whole word counts more than part of one."""
    text, starts, scores = catalog.words, catalog.starts, [0] * len(catalog.iris)
    for word in _encoded(words):
        # The word comes first in the pattern, so that it is looked for as quickly as a plain string.
        whole = re.compile(rb"%b(?![a-z0-9])(?<![a-z0-9]%b)" % (re.escape(word), re.escape(word))).search
        for each in hits:
            line = text[starts[each] : starts[each + 1]]
            match = whole(line)
            start = match.start() if match else line.find(word)
            cell = line.count(b"\t", 0, start)
            scores[each] -= (_IN_ID, _IN_TITLE, _IN_TEXT)[cell][bool(match)]
            if match and not cell and line.startswith(b"\t", match.end()):
                scores[each] -= _THE_ID // (1 + bool(start))  # half where its scope was left out
    return sorted(hits, key=scores.__getitem__)


def search(build: Build, query: str) -> list[str]:
    """The IRIs of the hits, in no order."""
    catalog = build.derived(Catalog)
    hits = holding(catalog, search_words(query), list(range(len(catalog.iris))))
    return [catalog.iris[each] for each in hits]


def finder(build: Build, query: str) -> Callable[[str, str], bool]:
    """Tells whether the text of a hit or of its part, in one language, holds any of the words."""
    words, units = search_words(query), {iri.partition("#")[0] for iri in search(build, query)}
    held = lru_cache(maxsize=1)(lambda item: words_held(build.subject(item), words))
    return lambda item, language: item.partition("#")[0] in units and bool(held(item).get(language))


def words_held(item: Subject, words: list[str]) -> dict[str, int]:
    """How many of the words each language of a requirement or part holds, with its ID."""
    titles = item.texts(DCTERMS.title)
    texts = {
        language: searchable(f"{item.name} | {titles.get(language, '')} | {text}")
        for language, text in item.texts(RQ.hasContent).items()
    }
    return {language: sum(word in text for word in words) for language, text in texts.items()}


def marked(text: str, words: list[str]) -> list[tuple[str, bool]]:
    """The text on one line, in pieces, each with whether it is one of the words."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    is_marked = bytearray(len(text))
    for letters in set(zip(*map(_spellings, text), strict=True)) if words else ():
        spelt, ends = "".join(letters), list(accumulate(map(len, letters)))
        for match in (match for word in words for match in re.finditer(re.escape(word), spelt)):
            start, end = bisect(ends, match.start()), bisect(ends, match.end() - 1) + 1
            is_marked[start:end] = b"\1" * (end - start)
    runs = re.finditer(b"\0+|\1+", is_marked)
    return [(text[run.start() : run.end()], bool(run[0][0])) for run in runs]


@lru_cache(maxsize=8192)
def _spellings(character: str) -> tuple[str, str]:
    return spelt_out(character), plain(character)


def _encoded(words: list[str]) -> Iterable[bytes]:
    return (word.encode(errors="replace") for word in words)
