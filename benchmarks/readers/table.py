"""A reader's cases. In a case, what stands «so» is repeated, and № counts the repetitions.

A case is the text of the table's one file, or several files by their names. A name with № is many files.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@dataclass(frozen=True)
class Table:
    reader: str
    read: Callable  # takes what receives the findings, reads ./input, and gives the number of its results
    file: str
    cases: dict
    around: str = "…"  # the file, with … for the case
    beside: dict = field(default_factory=dict)  # the files that every case needs
    save: Callable = write_files
    # Up to a limit in the docs, these cases' results have rows times columns. Their counts start past it.
    past_limit: dict = field(default_factory=dict)

    def write(self, folder, case, count):
        """Gives the number of bytes."""
        templates = case if isinstance(case, dict) else {self.file: self.around.replace("…", case)}
        files = {}
        for name, text in (self.beside | templates).items():
            name, text = repeated(name, count), repeated(text, count)
            for number in range(count if "№" in name else 1):
                files[numbered(name, number)] = numbered(text, number)
        self.save(folder, files)
        return sum(len(f"{name}{text}".encode()) for name, text in files.items())


def repeated(template, count):
    def copies(part):
        return "".join(numbered(part[1], n) for n in range(count)) if "№" in part[1] else part[1] * count

    return re.sub("«([^»]*)»", copies, template)


def numbered(text, number):
    """№+ is the next number, for chains, and № in brackets is the number as a word."""
    if "(№)" in text:
        text = text.replace("(№)", str(number).translate(str.maketrans("0123456789", "abcdefghij")))
    return text.replace("№+", f"{number + 101}").replace("№", f"{number + 100}")
