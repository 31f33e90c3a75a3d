"""A new value in XML text, CDATA or an attribute, escaped as the old one was."""

import re
from collections.abc import Callable, Iterator

from converter.model.escapes import EscapedText, habits, respelled

_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'"}
_IN_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_IN_ATTRIBUTE = _IN_TEXT | str.maketrans({"\n": "&#10;", "\t": "&#9;"})
_QUOTES = {'"': "&quot;", "'": "&apos;"}

_TEXT_PIECE = re.compile(r"[^<&\r]+|&[^;]+;|\r\n?|<!\[CDATA\[.*?\]\]>|<!--.*?-->|<\?.*?\?>", re.DOTALL)
_CDATA_PIECE = re.compile(r"[^\r]+|\r\n?")
_ATTRIBUTE_PIECE = re.compile(r"[^&\r\n\t]+|&[^;]+;|\r\n?|[\n\t]")
_CDATA_START, _CDATA_END = "<![CDATA[", "]]>"


def escaped_text(text: str, encoding: str) -> str:
    return _escaper(_IN_TEXT, encoding)(text)


def respelled_attribute(raw: str, new: str, quote: str, encoding: str) -> str:
    raws = _ATTRIBUTE_PIECE.findall(raw)
    texts = {piece: " " if piece[0] in "\r\n\t" else _meaning(piece) for piece in set(raws)}
    own = habits(iter(sorted(texts.items())))
    escape = _escaper(_IN_ATTRIBUTE | {ord(quote): _QUOTES[quote]} | own, encoding)
    return (
        respelled([EscapedText(piece, texts[piece], escape) for piece in raws], new) if raw else escape(new)
    )


def respelled_text(raw: str, new: str, encoding: str) -> str:
    raws = _TEXT_PIECE.findall(raw)
    escape = _escaper(_IN_TEXT | habits((piece, _meaning(piece)) for piece in raws), encoding)
    pieces = [piece for part in raws for piece in _pieces(part, escape, encoding)]
    return respelled(pieces, new) if any(piece.text for piece in pieces) else raw + escape(new)


def _pieces(raw: str, escape: Callable[[str], str], encoding: str) -> Iterator[EscapedText]:
    if not raw.startswith(_CDATA_START):
        yield EscapedText(raw, _meaning(raw), escape)
        return

    def in_cdata(text: str) -> str:
        """What CDATA cannot hold stands between two sections."""
        return "".join(
            letter
            if letter != "\r" and letter.encode(encoding, "ignore")
            else f"]]>&#{ord(letter)};<![CDATA["
            for letter in text.replace(_CDATA_END, "]]]]><![CDATA[>")
        )

    yield EscapedText(_CDATA_START, "", escape)
    for part in _CDATA_PIECE.findall(raw, len(_CDATA_START), len(raw) - len(_CDATA_END)):
        yield EscapedText(part, "\n" if part[0] == "\r" else part, in_cdata)
    yield EscapedText(_CDATA_END, "", escape)


def _meaning(raw: str) -> str:
    """An entity of the file's own stands for itself here, so a value with one cannot be changed."""
    if raw.startswith("&#"):
        return chr(int(raw[3:-1], 16) if raw[2] == "x" else int(raw[2:-1]))
    return "" if raw[0] == "<" else "\n" if raw[0] == "\r" else _ENTITIES.get(raw, raw)


def _escaper(escapes: dict[int, str], encoding: str) -> Callable[[str], str]:
    return lambda text: text.translate(escapes).encode(encoding, "xmlcharrefreplace").decode(encoding)
