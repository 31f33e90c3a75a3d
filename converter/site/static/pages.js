// Small comforts for the served pages. Each page works without them.

// Back may bring a page as it was left, with a form that no longer fits the list below it.
addEventListener("pageshow", (event) => {
  if (event.persisted) for (const form of document.forms) form.reset();
});

// The editor's line numbers follow its text.
for (const editor of document.querySelectorAll(".editor")) {
  const [numbers, text] = editor.children;
  const renumber = () => {
    numbers.textContent = text.value.split("\n").map((_, line) => `${line + 1}\n`).join("");
    numbers.scrollTop = text.scrollTop;
  };
  text.addEventListener("input", renumber);
  text.form.addEventListener("reset", () => setTimeout(renumber));
  text.addEventListener("scroll", () => (numbers.scrollTop = text.scrollTop));
  text.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) text.form.requestSubmit();
  });
  const wrong = numbers.querySelector("mark");
  if (wrong) text.scrollTop = wrong.offsetTop - text.clientHeight / 2;
}

// The overview of a large graph comes at once, and what takes a pass over the graph follows.
for (const link of document.querySelectorAll("[data-follow]")) {
  link.textContent = "Counting …";
  fetch(link.href).then(async (answer) => {
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    if (answer.ok) document.querySelector("main").replaceWith(page.querySelector("main"));
  });
}
