"""Markup that a program has packed into a cell: PHP's form is kept valid, and any other is left whole."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Callable

from converter.model import php
from converter.model.errors import InputError
from converter.model.escapes import respelled_json

MAX_WRAPPERS = 20

# Gives a piece's new content, or None to leave it.
Edit = Callable[[bytes | str], bytes | str | None]

_PHP = "PHP-serialized data with wrong lengths or in an unknown form"
_JSON_ITEM = rb"(?:-?[\d.]+|null|true|false|\]|\{\})\s*,"
# By their starts. What follows is escaped or counted by rules that are not known here.
_WRAPPERS = {
    _PHP: rb'\s*(?:[\w.-]{1,99}\|)?(?:a:\d+:\{|[sSOC]:\d+:\\?")',
    "JSON or the like": rb"""[\[\s]*+\{\s*\\?["']|\s*\[[\[\s]*+(?:\\?["']|%s)""" % _JSON_ITEM,
    "a quoted string": rb'\s*"(?:[^"\\\n]|\\.)*+"\s*\Z',
    "YAML": rb"""---(?: ['"|>!]| ?\r?\n(?:- |:?\w+:\s))(?!(?s:.*)\n---)""",  # not front matter
    "data behind its length": rb"\d\d+:<|[dl]\d+:[\w:]*\d:<",
    # Pickle, Marshal, Java, BSON and MessagePack; not UTF-16.
    "binary data": rb"(?!\xff\xfe|\xfe\xff|\0<)[^<\0-\x08]{0,40}[\0-\x08]|[\x81-\x8f][\xa1-\xbf][ -~]",
}
_WRAPPER = re.compile(b"|".join(b"(%s)" % start for start in _WRAPPERS.values()))
_QUOTED = re.compile(rb'"(?:[^"\\]|\\.)*+"')
_STRING_OR_NAME = re.compile(_QUOTED.pattern + rb"(?P<colon>\s*:)?")


def edit_cell(
    content: bytes | str, edit: Edit, depth: int = 0, *, everywhere: bool = False
) -> bytes | str | None:
    """Edits the content or, if it is PHP-serialized, each string in it. None if nothing changes.

    With `everywhere`, so are strings without any tag, and those of valid JSON.
    Raises an InputError where an edit is due inside any other wrapper.
    """
    data = _bytes(content)
    wrapper = _WRAPPER.match(data.removeprefix(BOM_UTF8))
    if not wrapper:
        new = edit(content)
        if new and b':"' in data and php.wrong_lengths(_bytes(new)) > php.wrong_lengths(data):
            raise _left_alone("text with PHP-serialized data inside it")
        return new
    if depth == MAX_WRAPPERS:
        raise InputError(f"the cell is packed more than {MAX_WRAPPERS} times over")

    signs = (b"<", b"\\u003", b".", b"/") if everywhere else (b"<", b"\\u003")

    def edited(piece: bytes) -> bytes | None:
        if not any(sign in piece for sign in signs):
            return None
        new = edit_cell(_like(content, piece), edit, depth + 1, everywhere=everywhere)
        return None if new is None else _bytes(new)

    name = list(_WRAPPERS)[(wrapper.lastindex or 1) - 1]
    if name == _PHP and (parsed := php.parse(data)):
        strings, opaque = parsed
        pieces: list[bytes] = []
        position = 0
        for start, end, value in strings:
            if (changed := edited(value)) is not None:
                pieces += data[position:start], php.serialized(changed)
                position = end
        if any(edit(_like(content, own)) is not None for own in opaque if b"<" in own or everywhere):
            raise _left_alone("a PHP object that is serialized in its class's own way")
        return _like(content, b"".join([*pieces, data[position:]])) if pieces else None
    if (texts := _json_strings(data)) is not None:
        if everywhere and json.detect_encoding(data).startswith("utf-8"):
            changed = _edited_json(data, edited)
            return None if changed == data else _like(content, changed)
        is_due = any(edited(text) is not None for text in texts)
    else:
        plain = data.replace(b"\\", b"")
        is_due = edit(_like(content, php.string_a_line(plain) if name == _PHP else plain)) is not None
    if is_due:
        raise _left_alone(name)
    return None


def _edited_json(data: bytes, edited: Callable[[bytes], bytes | None]) -> bytes:
    """The names of members stay as they are."""
    document = data.decode(errors="surrogatepass")

    def string(found: re.Match[bytes]) -> bytes:
        new = None if found["colon"] else edited(_bytes(json.loads(found[0])))
        if new is None:
            return found[0]
        raw, text = (part.decode(errors="surrogatepass") for part in (found[0], new))
        return _bytes(respelled_json(raw, text, document))

    return _STRING_OR_NAME.sub(string, data)


def _json_strings(data: bytes) -> list[bytes] | None:
    try:
        json.loads(data)
        return [_bytes(json.loads(quoted)) for quoted in _QUOTED.findall(data)]
    except (ValueError, RecursionError):
        return None


def _left_alone(wrapper: str) -> InputError:
    return InputError(f"this is {wrapper}, which a change could damage; it is left as it is")


def _bytes(content: bytes | str) -> bytes:
    return content.encode(errors="surrogatepass") if isinstance(content, str) else content


def _like(model: bytes | str, data: bytes) -> bytes | str:
    return data.decode(errors="surrogatepass") if isinstance(model, str) else data
