"""YAML, TOML and JSON front matter, as flat lists of values."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time
from itertools import islice
from typing import Any, NamedTuple

from converter.model.errors import InputError

MAX_VALUES = 10_000
MAX_DEPTH = 50

Value = str | int | bool | date
Properties = dict[str, list[Value]]  # nested keys are joined by dots

# A licence or a linter's switch may stand above the block.
_ABOVE = r"(?:[ \t]*+(?:(?><!--.*?-->)[ \t]*+)?\n)*+(?P<indent>[ \t]*+)"
# YAML must open with a key or a comment, or a text between two rules would be taken for it.
# Indented further than the opening line, "---" and "..." belong to a value.
_YAML = (
    r"---(?:yaml|json)?[ \t]*\n(?P<yaml>(?=\s*+(?:#[^\n]*+\n\s*+)*+(?:[^\s*#>-][^\n:]*+:|---|\{)).*?)"
    r"^(?:(?P=indent)?\.\.\.|(?:(?P=indent)| )?---)"
)
_TOML = r"(?:\+\+\+|---toml)[ \t]*\n(?P<toml>.*?)^[ \t]*+(?:\+\+\+|---)"
_JSON = r'(?P<json>\{\s*+"[^"\n]*+"\s*+:(?:[^\n]*\}(?=[ \t]*+(?:\n\n|\n[^\s"}]|\n?\Z))|.*?^(?P=indent)\}))'
_BLOCK = re.compile(rf"{_ABOVE}(?:{_YAML}|{_TOML}|{_JSON})[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_INTEGER = re.compile(r"0|-?[1-9]\d{0,17}", re.ASCII)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_TOO_DEEP = re.compile(rf"(?:[\[{{][^\]}}\[{{]*){{{MAX_DEPTH}}}|(?:[-?] +){{{MAX_DEPTH}}}")

# TOML's parser takes the square of the depth of a key such as a.b.c.
_TOML_NAME = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_TOO_DEEP_KEY = rf"(?m)(?:^|[{{,])[ \t\[]*+(?:{_TOML_NAME}[ \t]*+\.[ \t]*+){{{MAX_DEPTH}}}"


class FrontMatter(NamedTuple):
    syntax: str  # "yaml", "toml", "json", or "" where there is none
    source: str
    line: int  # where the source starts
    body: str
    body_line: int


def split_front_matter(text: str) -> FrontMatter:
    block = _BLOCK.match(text)
    if not block:
        return FrontMatter("", "", 1, text, 1)
    syntax = str(block.lastgroup)
    line = text.count("\n", 0, block.start(syntax)) + 1
    return FrontMatter(syntax, block[syntax], line, text[block.end() :], block[0].count("\n") + 1)


def read_properties(front: FrontMatter) -> Properties:
    """Raises InputError with the line in the file."""
    # libyaml recurses in C, where too deep a nest would end the process.
    if _TOO_DEEP.search(front.source) or (front.syntax == "toml" and re.search(_TOO_DEEP_KEY, front.source)):
        raise InputError(f"it nests deeper than the limit of {MAX_DEPTH}", line=front.line)
    read = {"yaml": _yaml_values, "toml": _toml_values, "json": _json_values}[front.syntax]
    try:
        values = list(islice(read(front), MAX_VALUES + 1))
    except RecursionError:
        raise InputError("it nests too deeply, or holds itself", line=front.line) from None
    except ValueError:  # Python neither reads nor writes a number of over 4,300 digits
        raise InputError("a number is too long: put it in quotes", line=front.line) from None
    if len(values) > MAX_VALUES:
        raise InputError(f"it holds more than the limit of {MAX_VALUES:,} values", line=front.line)
    properties: Properties = {}
    for key, value in values:
        if value is not None:
            properties.setdefault(key, []).append(value)
    return properties


def _joined(parent: str, key: object) -> str:
    """Title and title are one key; below the top, case may matter, as in Doorstop's links."""
    return f"{parent}.{key}" if parent else str(key).lower()


def _yaml_values(front: FrontMatter) -> Iterator[tuple[str, Value | None]]:
    import yaml

    def walk(key: str, node: Any) -> Iterator[tuple[str, Value | None]]:
        yield key, _yaml_scalar(node) if isinstance(node, yaml.ScalarNode) else None
        if isinstance(node, yaml.SequenceNode):
            for item in node.value:
                # Doorstop writes a link as `- REQ001: stamp`.
                is_link = key == "links" and isinstance(item, yaml.MappingNode) and len(item.value) == 1
                yield from walk(key, item.value[0][0] if is_link else item)
        elif isinstance(node, yaml.MappingNode):
            for name, item in node.value:
                if not isinstance(name, yaml.ScalarNode):
                    raise InputError("a key must be a plain name", line=front.line + name.start_mark.line)
                yield from walk(_joined(key, name.value), item)

    try:
        # Nodes, not objects: as a number 0114 would lose its zero, and `lang: no` would be false.
        root = yaml.compose(front.source, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "expected ',' or" in str(error.problem) else error.problem_mark
        raise InputError(str(error.problem), line=front.line + (mark.line if mark else 0)) from None
    except yaml.YAMLError as error:
        raise InputError(str(error).partition("\n")[0], line=front.line) from None
    if root is not None and not isinstance(root, yaml.MappingNode):
        raise InputError("it must consist of `key: value` lines", line=front.line)
    return walk("", root)


def _yaml_scalar(node: Any) -> Value | None:
    text: str = node.value.strip()
    return (text or None) if node.style else plain_value(text)


def plain_value(text: str) -> Value | None:
    """What a value without quotes stands for."""
    if text.lower() in ("", "~", "null", "true", "false"):
        return {"true": True, "false": False}.get(text.lower())
    if _DATE.fullmatch(text):
        with suppress(ValueError):
            return date.fromisoformat(text)
    return int(text) if _INTEGER.fullmatch(text) else text


def _parsed_values(key: str, value: Any) -> Iterator[tuple[str, Value | None]]:
    if isinstance(value, list):
        for item in value:
            yield from _parsed_values(key, item)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _parsed_values(_joined(key, name), item)
    elif isinstance(value, date | time) and type(value) is not date:
        yield key, value.isoformat()
    elif type(value) is int and not _INTEGER.fullmatch(str(value)):
        yield key, str(value)
    else:
        yield key, value if value != "" else None


def _json_values(front: FrontMatter) -> Iterator[tuple[str, Value | None]]:
    import json

    try:
        values = _parsed_values("", json.loads(front.source, parse_float=str, parse_constant=str))
    except json.JSONDecodeError as error:
        raise InputError(error.msg, line=front.line + error.lineno - 1) from None
    # JSON has no dates of its own.
    return ((key, plain_value(v) if isinstance(v, str) and _DATE.fullmatch(v) else v) for key, v in values)


def _toml_values(front: FrontMatter) -> Iterator[tuple[str, Value | None]]:
    import tomllib

    try:
        return _parsed_values("", tomllib.loads(front.source, parse_float=str))
    except tomllib.TOMLDecodeError as error:
        problem, _, place = str(error).partition(" (at ")
        number = re.search(r"line (\d+)", place)
        line = int(number[1]) if number else front.source.count("\n")
        raise InputError(problem, line=front.line + line - 1) from None
