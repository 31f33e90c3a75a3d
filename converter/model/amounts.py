"""Ages and sizes as people write them."""

import re

from converter.model.errors import UsageError

_AMOUNT = re.compile(r"\s*(\d{1,15}(?:\.\d+)?)\s*([a-z]*)\s*")
_SECONDS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86_400, "w": 604_800}
_BYTES = {"": 1, "b": 1} | {
    letter + ending: base**power
    for power, letter in enumerate("kmg", 1)
    for ending, base in (("", 1000), ("b", 1000), ("ib", 1024))
}


def seconds_of(text: str, option: str) -> float:
    return _amount(text, _SECONDS, f"{option} takes an age such as 0, 90s, 30m, 12h, 7d or 2w")


def bytes_of(text: str, option: str) -> int:
    return int(_amount(text, _BYTES, f"{option} takes a size such as 800kB, 50MB or 1GiB"))


def _amount(text: str, units: dict[str, int], expected: str) -> float:
    found = _AMOUNT.fullmatch(text.lower())
    if not found or found[2] not in units:
        raise UsageError(f"{expected}, not {text!r}")
    return float(found[1]) * units[found[2]]
