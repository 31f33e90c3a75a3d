"""The spellings under which a text is found, however its accents are typed."""

import re
import unicodedata

_SPELT_OUT = {"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe", "æ": "ae", "œ": "oe"}
# Letters that Unicode does not split into a base and an accent.
_PLAIN = {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i", "’": "'", "\u00ad": ""}
_ACCENTS = re.compile("[\u0300-\u036f]")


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
