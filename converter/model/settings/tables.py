"""TOML tables as frozen dataclasses, with an error that names any wrong key or value."""

import dataclasses
import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from converter.model.credentials import keep_secret
from converter.model.errors import UsageError

Record = TypeVar("Record")

_VARIABLE = re.compile(r"\$\{(\w+)\}")
# What copying from a web page or a word processor brings along, and nobody sees.
INVISIBLE = r"[\u00a0\u00ad\u2000-\u200b\u200e\u200f\u2028-\u202f\u205f\u2060\u3000\ufeff]"
_NAMES = {str: "a string", bool: "true or false", int: "a whole number", float: "a number"}


def read_table(record: type[Record], table: object, place: str, also: Iterable[str] = ()) -> Record:
    """Fields may be str, bool, int, float, Literal, tuple[X, ...], dict[str, X], dataclasses or unions.

    `also` are keys that the caller reads itself.
    """
    if not isinstance(table, dict):
        raise UsageError(f"{place} must be a table")
    declared = dataclasses.fields(record)  # type: ignore[arg-type]
    fields = {field.name: field for field in declared if "internal" not in field.metadata}
    for key in table.keys() - fields.keys():
        raise UsageError(f"{place}: unknown key {key!r}. {suggestion(key, [*fields, *also])}")
    for name, field in fields.items():
        if name not in table and field.default is field.default_factory is dataclasses.MISSING:
            raise UsageError(f"{place}: the key {name!r} is missing")
    values = {key: read_value(fields[key].type, value, f"{place}: {key}") for key, value in table.items()}
    try:
        return record(**values)
    except UsageError as error:
        raise UsageError(f"{place}: {error}") from None


def suggestion(word: str, known: list[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(word.lower(), known, 1)
    return f"Did you mean {close[0]!r}?" if close else f"Known are: {', '.join(known)}."


def read_value(kind: Any, value: object, place: str) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        options = [option for option in arguments if option is not NoneType]
        tables = [each for each in options if dataclasses.is_dataclass(each) or get_origin(each) is dict]
        fitting = (option for option in options if (option in tables) == isinstance(value, dict))
        return read_value(next(fitting, options[0]), value, place)
    if origin is Literal:
        if value not in arguments:
            raise UsageError(f"{place} must be one of {', '.join(arguments)}, not {value!r}")
        return value
    if origin in (tuple, Sequence):
        items = value if isinstance(value, list) else [value]
        return tuple(read_value(arguments[0], item, f"{place} {n}") for n, item in enumerate(items, 1))
    if origin is dict:
        if not isinstance(value, dict):
            raise UsageError(f"{place} must be a table")
        return {key: read_value(arguments[1], item, f"{place}.{key}") for key, item in value.items()}
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return read_table(kind, value, place)
    if type(value) is not kind and not (kind is float and type(value) is int):
        raise UsageError(f"{place} must be {_NAMES[kind]}")
    if not isinstance(value, str):
        return value
    if unseen := re.search(rf"\A{INVISIBLE}|{INVISIBLE}\Z", value):
        raise UsageError(f"{place} starts or ends with {character_name(unseen[0])}; delete it")
    return _expand(value, place)


def character_name(character: str) -> str:
    return f"a {unicodedata.name(character).lower()} (U+{ord(character):04X})"


def _expand(text: str, place: str) -> str:
    def value_of(variable: re.Match[str]) -> str:
        from urllib.parse import quote

        if variable[1] not in os.environ:
            raise UsageError(f"{place} needs the environment variable {variable[1]}, which is not set")
        is_credential = re.search(r"://[^/@]*$", text[: variable.start()]) and re.match(
            r"[^/]*@", text[variable.end() :]
        )
        return quote(os.environ[variable[1]], safe=":") if is_credential else os.environ[variable[1]]

    expanded = _VARIABLE.sub(value_of, text)
    for variable in _VARIABLE.finditer(text):
        _keep_query_secret(_VARIABLE.sub(value_of, text[: variable.start()]), value_of(variable), expanded)
    return expanded


def _keep_query_secret(start: str, value: str, url: str) -> None:
    """`value` follows `start` in `url`. It may be a parameter's value, several parameters or a whole URL."""
    if not (query := re.search(r"://[^?]*\?", url)):
        return
    before = re.split("[?&]", start)[-1] if len(start) >= query.end() else ""
    inside = value[max(0, query.end() - len(start)) :]
    if "=" in before and inside:
        keep_secret(url, before, inside + url[len(start + value) :].partition("&")[0])
        return
    for parameter in (before + inside).split("&") if inside else ():
        name, equals, secret = parameter.partition("=")
        keep_secret(url, *((name + equals, secret) if secret.strip("=") else ("", parameter)))
