"""Doorstop's item: a YAML file named by its ID, with `text`, `header` and `links`."""

import re
from collections.abc import Iterator

from converter.requirements.front_matter import FrontMatter, read_properties
from converter.requirements.identifiers import stem
from converter.requirements.shapes.excerpt import Excerpt, StatedLink
from converter.requirements.shapes.outline import Outline

SUFFIXES = (".yml", ".yaml")

_TEXT_KEY = re.compile(r"(?m)^text: *([|>])?")


def find(page: Outline, id_regex: str | None) -> Iterator[Excerpt]:
    if not (key := _TEXT_KEY.search(page.text)):
        return
    fields = read_properties(FrontMatter("yaml", page.text, 1, "", 1))
    text, header = (str(fields.pop(name, [""])[0]) for name in ("text", "header"))
    fields.pop("reviewed", None)  # Doorstop's own hash of the rest
    links = tuple(
        StatedLink("parent", parent, page.text.count("\n", 0, page.text.find(parent)) + 1)
        for parent in map(str, fields.pop("links", ()))
    )
    attributes = tuple(
        (name, str(value).lower() if isinstance(value, bool) else str(value))
        for name, values in fields.items()
        for value in values
    )
    body = "\n" * (page.text.count("\n", 0, key.start()) + bool(key[1])) + text
    end = page.trimmed(0, len(page.lines))
    yield Excerpt(stem(page.path), 1, end, body, "doorstop", header, attributes, links)
