"""What PHP's `serialize` writes. Each string stands behind its length in bytes."""

import re
from typing import NamedTuple

_SCALAR = re.compile(rb"N;|[bidrR]:[^;:\"{}]{1,400};")
_COUNTED = re.compile(rb'([sEOC]):(\d{1,10}):"')
_MEMBERS = re.compile(rb"[a\"]:(\d{1,10}):\{")
_STRING_START = re.compile(rb's:(\d{1,10}):"')


class String(NamedTuple):
    start: int  # of `s:`
    end: int  # after `";`
    value: bytes


def parse(data: bytes) -> tuple[list[String], list[bytes]] | None:
    """The strings that are values rather than keys, and what classes have serialized in their own way.

    None unless all of `data` is one serialized value.
    """
    strings, opaque = [], []
    position, missing = len(data) - len(data.lstrip()), [1]  # the keys and values that each open level lacks
    while missing != [0]:
        if not missing[-1]:
            if not data.startswith(b"}", position):
                return None
            position += 1
            missing.pop()
            continue
        missing[-1] -= 1
        if scalar := _SCALAR.match(data, position):
            position = scalar.end()
            continue
        kind = b"a"
        if counted := _COUNTED.match(data, position):
            kind, position = counted[1], counted.end() + int(counted[2])
        if counted and kind in b"sE":
            if not data.startswith(b'";', position):
                return None
            position += 2
            if kind == b"s" and missing[-1] % 2 == 0:
                strings.append(String(counted.start(), position, data[counted.end() : position - 2]))
        elif members := _MEMBERS.match(data, position):
            position = members.end()
            if kind == b"C":
                position += int(members[1])
                opaque.append(data[members.end() : position])
            missing.append(0 if kind == b"C" else 2 * int(members[1]))
        else:
            return None
    return None if data[position:].strip() else (strings, opaque)


def serialized(value: bytes) -> bytes:
    return b's:%d:"%s";' % (len(value), value)


def string_a_line(data: bytes) -> bytes:
    """To see what damaged data holds, where no length tells the ends of its strings."""
    return _STRING_START.sub(b"\n", data).replace(b'";', b"\n")


def wrong_lengths(data: bytes) -> int:
    """How many of the serialized strings that stand anywhere in `data` do not end where they say."""
    starts = _STRING_START.finditer(data)
    return sum(not data.startswith(b'";', found.end() + int(found[1])) for found in starts)
