"""All the texts and attribute values of an XML file, inside its records and around them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from converter.sources.records.base import MAX_NESTING
from converter.sources.records.xml_file import CDATA, DOCTYPE, QUOTED, REMARK, REST_OF_TAG, XmlFile

OWN_TEXT = "text()"

_TOKEN = re.compile(
    rf"(?P<text>(?:[^<]++|<{CDATA})++)"
    rf"|<(?:(?P<start>[^\s/>!?]++)(?P<rest>{REST_OF_TAG})|/(?P<end>[^\s>]++)\s*+>|{REMARK}|{DOCTYPE})",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"\s([^\s=]++)\s*+=\s*+({QUOTED})")


@dataclass
class FoundTexts:
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)  # by an element's path, and its part
    repeated: set[str] = field(default_factory=set)  # the paths of elements with a sibling of their name


def find_texts(file: XmlFile, is_wanted: Callable[[str], bool]) -> FoundTexts:
    """Each is judged with its escapes. A malformed record is gone through as far as its tags allow."""
    found = FoundTexts()
    # The path of each open element, and those of its children so far.
    opened: list[tuple[str, set[str]]] = [("", set())]
    for text, start, rest, end in _tokens(file):
        parent, siblings = opened[-1]
        if text:
            if not text.isspace() and is_wanted(text):
                found.counts[parent, OWN_TEXT] += 1
        elif start:
            path = f"{parent}/{start}"
            (found.repeated if path in siblings else siblings).add(path)
            for name, value in _ATTRIBUTE.findall(rest) if "=" in rest else ():
                if not name.startswith("xmlns") and is_wanted(value):
                    found.counts[path, f"@{name}"] += 1
            if not rest.endswith("/>") and len(opened) <= MAX_NESTING:
                opened.append((path, set()))
        elif end and (position := f"{parent}/".rfind(f"/{end}/")) >= 0:
            del opened[parent.count("/", 0, position + 1) :]
    return found


def _tokens(file: XmlFile) -> Iterator[tuple[str, str, str, str]]:
    for part in file.parts():
        yield from _TOKEN.findall(part[1])
