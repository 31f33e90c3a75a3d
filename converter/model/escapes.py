"""A new value in the place of an escaped one, with all that they share spelt as it was."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

# Coarse to fine: tags, attribute values, words, the parts of an address.
_SEPARATORS = tuple(map(re.compile, (r"([<>])", r"""(["'])""", r"([\s,])", r"([/?&#=])")))
_JSON_PIECE = re.compile(r"[^\\]+|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
_MOST_PARTS_TO_ALIGN = 2000  # aligning takes up to the square of this


class EscapedText(NamedTuple):
    raw: str  # as in the file
    text: str  # what it stands for: itself, one character or nothing
    escape: Callable[[str], str]  # for new text at this place


def respelled(pieces: Sequence[EscapedText], new: str) -> str:
    """The raw text for `new`. One of the pieces must stand for some text."""
    changes = list(_differences("".join(piece.text for piece in pieces), new, 0, 0))[::-1]
    written, start, done = [], 0, 0
    for raw, text, escape in pieces:
        end = start + len(text)
        # New text between two pieces joins the first.
        while text and changes and (changes[-1][0] < end or changes[-1][1] == end):
            first, last, inserted = changes.pop()
            if done < first:
                written.append(raw[done - start : first - start] if raw == text else raw)
            written.append(escape(inserted))
            done = last
        if done < end or not text:
            written.append(raw[done - start :] if raw == text else raw)
        start, done = end, max(done, end)
    return "".join(written)


def respelled_json(raw: str, new: str, document: str) -> str:
    """For a string that is not empty, with its quotes. The document around it shows how to escape."""
    raws = _JSON_PIECE.findall(raw[1:-1])
    texts = {piece: json.loads(f'"{piece}"') if piece[0] == "\\" else piece for piece in raws}
    own = habits(iter(texts.items())) | ({ord("/"): "\\/"} if _escapes_slashes(document) else {})
    is_ascii = document.isascii()

    def escape(text: str) -> str:
        return "".join(own.get(ord(c)) or json.dumps(c, ensure_ascii=is_ascii)[1:-1] for c in text)

    return f'"{respelled([EscapedText(piece, texts[piece], escape) for piece in raws], new)}"'


@lru_cache(maxsize=1)  # each string of one document asks
def _escapes_slashes(document: str) -> bool:
    return "\\/\\/" in document


def _differences(old: str, new: str, offset: int, level: int) -> Iterator[tuple[int, int, str]]:
    """The stretches of `old` to replace, in order, each with its new text."""
    if old == new:
        return
    if level == len(_SEPARATORS):
        head = _shared_start(old, new)
        tail = _shared_start(old[head:][::-1], new[head:][::-1])
        yield offset + head, offset + len(old) - tail, new[head : len(new) - tail]
        return
    for before, after in _aligned(_SEPARATORS[level].split(old), _SEPARATORS[level].split(new)):
        if before != after:
            yield from _differences(before, after, offset, level + 1)
        offset += len(before)


def _shared_start(old: str, new: str) -> int:
    differing = (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))


def _aligned(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    if len(old) == len(new):
        return zip(old, new, strict=True)
    if len(old) + len(new) > _MOST_PARTS_TO_ALIGN:
        return iter([("".join(old), "".join(new))])
    steps = SequenceMatcher(None, old, new).get_opcodes()
    return (("".join(old[a:b]), "".join(new[c:d])) for _, a, b, c, d in steps)


def habits(spellings: Iterator[tuple[str, str]]) -> dict[int, str]:
    """From pairs of raw text and what it stands for: the escapes that new text should use too."""
    return {
        ord(text): raw
        for raw, text in spellings
        if raw != text and len(text) == 1 and text != " " and not (text.isascii() and text.isalnum())
    }
