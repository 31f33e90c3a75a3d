"""A text as the words, numbers and signs that carry its meaning."""

import re
import unicodedata

Words = tuple[str, ...]

# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words, so each character stands alone.
UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\U00020000-\U0003ffff"
# Accents and vowel signs, which are no letters to `\w`.
MARKS = (
    r"\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670\u0900-\u0963\u0981-\u0983"
    r"\u09bc-\u09d7\u0a01-\u0a4d\u0a81-\u0acd\u0b01-\u0b57\u0b82-\u0bd7\u0c00-\u0c56\u0c81-\u0cd6"
    r"\u0d00-\u0d57\u0d81-\u0ddf"
)
# After a word or a number, a dash is a hyphen or a range.
MINUS = rf"(?<![\w{MARKS})%-])(?<!\d )-"

_PUNCTUATION = r".,;:!?¡¿'\"`´‘-‟«»‹›()\[\]\-—―·•_、。「-】〈-》・،؛؟۔।॥"
_WORD = re.compile(
    rf"(?:{MINUS})?(?:(?<![\w.])\.)?\d+(?:[.,:]\d+)*|[{UNSPACED}]|(?:[^\W\d_{UNSPACED}]|[{MARKS}])+"
    rf"|!=|[^\s{_PUNCTUATION}]"
)
_INVISIBLE = r"\xad\u061c\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe0e\ufe0f\ufeff"
_VARIANT = re.compile(rf"(?![0-9])\d|[‐‑‒–−ʼ…٫٬\uff01-\uff5e{_INVISIBLE}]")
_PLAIN = dict.fromkeys("‐‑‒–−", "-") | {"ʼ": "'", "…": "...", "٫": ".", "٬": ","}


def words_of(text: str) -> Words:
    """Without case, spacing and punctuation. Two texts say the same if these are equal."""
    return tuple(_WORD.findall(in_plain_characters(text).casefold()))


def in_plain_characters(text: str) -> str:
    """With ASCII for the digits of any script, for dashes and for full-width forms."""
    return text if text.isascii() else _VARIANT.sub(_plain_character, unicodedata.normalize("NFC", text))


def _plain_character(match: re.Match[str]) -> str:
    character = match[0]
    if character.isdecimal():
        return str(int(character))
    if "\uff01" <= character <= "\uff5e":
        return unicodedata.normalize("NFKC", character)
    return _PLAIN.get(character, "")
