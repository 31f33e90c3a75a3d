"""An attribute for each key of the front matter, with a name and a type that other tools accept."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from converter.graph.build import Build
from converter.graph.requirements import attribute_values
from converter.model import reqif

# StrictDoc gives these a meaning of its own, or maps ReqIF's standard names to them.
_RESERVED = (
    "UID",
    "MID",
    "TITLE",
    "STATEMENT",
    "COMMENT",
    "NOTES",
    "LEVEL",
    "PREFIX",
    "RELATIONS",
    "CREATED_BY",
)
_OF_ONE_LINE = ("STATUS", "TAGS")
# StrictDoc garbles a STRING with a backslash or with other than ASCII, and reads XHTML right.
_PLAIN = re.compile(r"(?!>>>)[ -\[\]-~]{1,4096}")


class Attribute(NamedTuple):
    key: str  # for its IDENTIFIER
    name: str
    kind: str  # STRING, INTEGER or XHTML: StrictDoc fails on BOOLEAN and DATE
    description: str = ""


def attributes_of_all(build: Build, reserved: Iterable[str]) -> dict[str, Attribute]:
    """By key. None gets a name that a tool would confuse with a `reserved` one."""
    values: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
    for key, requirement, value, datatype in attribute_values(build):
        values[key].append((requirement, value, datatype.rpartition("#")[2]))
    taken = {*_RESERVED, *map(_as_field, reserved)}
    attributes = {}
    for key, own in sorted(values.items()):
        name = key if re.match("(?!reqif)[a-z]", key, re.ASCII | re.IGNORECASE) else f"fm {key}"
        holders, texts, datatypes = map(set, zip(*own, strict=True))
        if len(holders) < len(own) or not all(map(_PLAIN.fullmatch, texts)):
            kind = "XHTML"
        else:
            kind = "INTEGER" if datatypes == {"integer"} else "STRING"
        while _as_field(name) in taken or (kind == "XHTML" and _as_field(name) in _OF_ONE_LINE):
            name = f"fm {name}"
        taken.add(_as_field(name))
        typed = f" {reqif.TYPED}" if datatypes != {"string"} else ""
        description = f"{reqif.KEY_PREFIX}{quote(key)}{typed}"
        attributes[key] = Attribute(f"attribute {kind} {key}", name, kind, description)
    return attributes


def _as_field(name: str) -> str:
    return re.sub("[^A-Za-z0-9]", "_", name).upper()
