"""The spellings under which a text is found, however its accents are typed."""

import re
import unicodedata

_SPELT_OUT = {"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe", "æ": "ae", "œ": "oe"}
# Letters that Unicode does not split into a base and an accent.
_PLAIN = {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i", "’": "'", "\u00ad": ""}
# Arabic and Persian keyboards have their own yeh and kaf. Stretching and non-joining are optional.
_PLAIN |= {"\u06cc": "\u064a", "\u0649": "\u064a", "\u06a9": "\u0643", "\u0640": "", "\u200c": ""}
# With the vowel marks of Hebrew and Arabic.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670]")


def searchable(text: str) -> str:
    """All of its spellings, on one line."""
    return " ".join(" ".join(spellings(text)).split())


def spellings(text: str) -> list[str]:
    """Each that should find it: Größe as groesse and as grosse."""
    return [text.lower()] if text.isascii() else list(dict.fromkeys([spelt_out(text), plain(text)]))


def spelt_out(text: str) -> str:
    return plain(_replace(unicodedata.normalize("NFC", text.casefold()), _SPELT_OUT))


def plain(text: str) -> str:
    text = _replace(text.casefold(), _PLAIN)
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


def _replace(text: str, replacements: dict[str, str]) -> str:
    for letter, spelling in replacements.items():
        text = text.replace(letter, spelling)
    return text
