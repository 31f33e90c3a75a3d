"""Raised and lowered text, written so that 10³ does not read 103."""

import re

_RAISED = str.maketrans("0123456789+-−=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ")
_LOWERED = str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")
# Ordinals, footnote marks, and signs such as ®.
_CLEAR_ON_THE_LINE = re.compile(r"st|nd|rd|th|e|er|re|ère|ème|TM|\[.*\]|\W*")


def superscript(text: str) -> str:
    if all(ord(character) in _RAISED for character in text):
        return text.translate(_RAISED)
    return text if _CLEAR_ON_THE_LINE.fullmatch(text) else _after_sign("^", text)


def subscript(text: str) -> str:
    if all(ord(character) in _LOWERED for character in text):
        return text.translate(_LOWERED)
    return _after_sign("_", text)


def _after_sign(sign: str, text: str) -> str:
    return sign + text if len(text) == 1 else f"{sign}({text})"
