"""Finding words in any language, however their accents are typed."""

import re
import unicodedata

_SPELT_OUT = {"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe", "æ": "ae", "œ": "oe"}
# Letters that Unicode does not split into a base and an accent.
_PLAIN = {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i", "’": "'", "\u00ad": ""}
_ACCENTS = re.compile("[\u0300-\u036f]")


def searchable(text: str) -> str:
    """The text in each spelling that should find it: Größe as groesse and as grosse."""
    spelt_out = _spelt_out(text)
    plain = spelt_out if text.isascii() else _plain(text.casefold())
    return plain if plain == spelt_out else f"{spelt_out}\n{plain}"


def search_words(query: str) -> list[str]:
    """Words, and phrases in double quotes, to look for in a `searchable` text."""
    found = re.findall(r'"([^"]+)"|([^\s"]+)', _spelt_out(query))
    return list(dict.fromkeys(phrase or word for phrase, word in found))


def _spelt_out(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _plain(_replace(unicodedata.normalize("NFC", text.casefold()), _SPELT_OUT))


def _plain(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", _replace(text, _PLAIN)))


def _replace(text: str, replacements: dict[str, str]) -> str:
    for letter, spelling in replacements.items():
        text = text.replace(letter, spelling)
    return text
