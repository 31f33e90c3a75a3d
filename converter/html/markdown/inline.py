"""The Markdown of one paragraph, heading or cell."""

import re
from itertools import groupby
from typing import Literal, NamedTuple
from unicodedata import category

_SPACES = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")
# Not the harmless ones, as in "a < b", "R&D" and "snake_case".
_SPECIAL = re.compile(r"[\\`*\[\]~<&_](?<!<(?= ))(?<!&(?!#?\w+;))(?<![^\W_]_(?=[^\W_]))")
_BLOCK_START = re.compile(
    r"^(?:\d{1,9}(?=[.)](?:\s|$))|(?=>|#+(?:\s|$)|[-+](?:\s|$)|[-=:|][-=:|\s]*$))", re.M
)
_AROUND_BREAK = re.compile(r"(?<![^\S\n])[^\S\n]*\n\s*")
_UNSAFE_IN_URL = re.compile(r"[\s<>\\`|\x00-\x1f]")
_ESCAPED_IN_URL = re.compile(r"[()]|&(?=#?\w+;)")
_ENTITY_START, _ENTITY_END = re.compile(r"&#?\w*\Z"), re.compile(r"#?\w*;")
_BACKTICKS = re.compile("`+")


class Style(NamedTuple):
    marks: frozenset[str] = frozenset()  # of **, * and ~~
    link: str | None = None
    is_code: bool = False


class StyledText(NamedTuple):
    text: str
    style: Style
    kind: Literal["text", "markdown"] = "text"


def line_break(style: Style) -> StyledText:
    return StyledText("\n", style._replace(is_code=False), "markdown")


def picture(description: str, url: str, style: Style) -> StyledText:
    markdown = f"![{_escaped(' '.join(description.split()))}]({_destination(url)})"
    return StyledText(markdown, style._replace(is_code=False), "markdown")


def one_line_of(pieces: list[StyledText]) -> str:
    return _AROUND_BREAK.sub(" ", _markdown(pieces)).strip()


def paragraph_of(pieces: list[StyledText]) -> str:
    text = _markdown(pieces).strip()
    if "\n" in text:
        text = _AROUND_BREAK.sub("  \n", text)
    return _BLOCK_START.sub(lambda start: f"{start[0]}\\", text)


def fence_for(code: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in _BACKTICKS.findall(code))])


def _markdown(pieces: list[StyledText]) -> str:
    if len(pieces) == 1 and pieces[0][1:] == (Style(), "text"):
        return _escaped(_collapsed(pieces[0].text))
    return _emphasised(_with_links(_tidied(pieces)), nested=False)


def _tidied(pieces: list[StyledText]) -> list[StyledText]:
    """Joins neighbours of one style, collapses white space, and writes the code spans."""
    tidy: list[StyledText] = []
    for (style, kind), group in groupby(pieces, _joinable):
        parts = list(group)
        text = "".join([part.text for part in parts])
        if kind == "text":
            text = _collapsed(text)
            if tidy and tidy[-1].text.endswith(" "):
                text = text.removeprefix(" ")
        if style.is_code:
            style = Style(frozenset.intersection(*(part.style.marks for part in parts)), style.link)
            before, code, after = _split_spaces(text)
            fence, gap = fence_for(code, 1), " " * ("`" in (code[:1], code[-1:]))
            span = code and f"{fence}{gap}{code}{gap}{fence}"
            tidy += [
                p
                for p in (
                    StyledText(before, style),
                    StyledText(span, style, "markdown"),
                    StyledText(after, style),
                )
                if p.text
            ]
        elif text:
            tidy.append(StyledText(text, style, kind))
    return tidy


def _joinable(piece: StyledText) -> tuple[Style, Literal["text", "markdown"]]:
    """Two code spans cannot touch, so they become one."""
    return Style(link=piece.style.link, is_code=True) if piece.style.is_code else piece.style, piece.kind


def _with_links(pieces: list[StyledText]) -> list[StyledText]:
    """Each link becomes one piece, so that no emphasis ends inside it."""
    result: list[StyledText] = []
    for url, group in groupby(pieces, lambda piece: piece.style.link):
        if url is None:
            result += group
            continue
        parts = list(group)
        style = Style(frozenset.intersection(*(part.style.marks for part in parts)))
        before, text, after = _split_spaces(_emphasised(_without(parts, style.marks), nested=True))
        link = text and f"[{text}]({_destination(url)})"
        result += [StyledText(part, style, "markdown") for part in (before, link, after) if part]
    return result


def _emphasised(pieces: list[StyledText], nested: bool, edge: str = " ") -> str:
    written, start = "", 0
    while start < len(pieces):
        marks = pieces[start].style.marks
        end, mark = max((_end_of(mark, pieces, start), mark) for mark in marks or [""])
        if not mark:
            written = _joined(written, _plain(pieces[start:end]))
        else:
            following = pieces[end].text[0] if end < len(pieces) else edge
            inner = _without(pieces[start:end], frozenset([mark]))
            before = _take_edge(inner, 0, written[-1:] or edge)
            after = _take_edge(inner, -1, following)
            written = _joined(written, before)
            text = _emphasised(inner, nested=True, edge="~" if nested and mark == "~~" else " ")
            # Markdown has no way to write some emphasis. The text then stands without it.
            if (
                text
                and written[-1:] not in ("*", "~")
                and _can_delimit(written[-1:] or edge, text[0], nested)
                and _can_delimit(after[:1] or following, text[-1], nested)
            ):
                text = f"{mark}{text}{mark}"
            elif text:
                text = _plain(inner)
            written = _joined(_joined(written, text), after)
        start = end
    return written


def _end_of(mark: str, pieces: list[StyledText], end: int) -> int:
    while end < len(pieces) and (mark in pieces[end].style.marks if mark else not pieces[end].style.marks):
        end += 1
    return end


def _without(pieces: list[StyledText], marks: frozenset[str]) -> list[StyledText]:
    return [StyledText(text, Style(style.marks - marks), kind) for text, style, kind in pieces]


def _take_edge(pieces: list[StyledText], side: int, outside: str) -> str:
    """Takes off what a delimiter cannot stand beside: spaces, and punctuation that touches a word."""
    taken: list[str] = []
    while pieces:
        text, style, kind = pieces[side]
        count = 0
        for character in reversed(text) if side else text:
            is_stuck = kind == "text" and _is_punctuation(character) and _is_letter(outside)
            if not (character.isspace() or is_stuck):
                break
            count, outside = count + 1, character
        cut = len(text) - count if side else count
        edge, rest = (text[cut:], text[:cut]) if side else (text[:cut], text[cut:])
        taken.append(_escaped(edge))
        if rest:
            pieces[side] = StyledText(rest, style, kind)
            break
        del pieces[side]
    return "".join(reversed(taken) if side else taken)


def _can_delimit(outside: str, inside: str, nested: bool) -> bool:
    """Within other emphasis, a delimiter that could both open and close is ambiguous."""
    if outside.isspace():
        return True
    if _is_letter(outside):
        return _is_letter(inside) and not nested
    return _is_letter(inside) or not nested


def _is_punctuation(character: str) -> bool:
    return category(character)[0] in "PS"


def _is_letter(character: str) -> bool:
    return not character.isspace() and not _is_punctuation(character)


def _plain(pieces: list[StyledText]) -> str:
    written = ""
    for kind, group in groupby(pieces, lambda piece: piece.kind):
        text = "".join([piece.text for piece in group])
        written = _joined(written, _escaped(text) if kind == "text" else text)
    return written


def _joined(written: str, more: str) -> str:
    if more.startswith("[") and written.endswith("!"):  # or the link would be a picture
        return f"{written[:-1]}\\!{more}"
    if _ENTITY_END.match(more) and _ENTITY_START.search(written[-40:]):
        return written + more.replace(";", "\\;", 1)
    return written + more


def _split_spaces(text: str) -> tuple[str, str, str]:
    core = text.strip()
    before, _, after = text.partition(core) if core else (text, "", "")
    return before, core, after


def _collapsed(text: str) -> str:
    return text if text.isprintable() and "  " not in text else _SPACES.sub(" ", text)


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _destination(url: str) -> str:
    url = _UNSAFE_IN_URL.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), url)
    return _ESCAPED_IN_URL.sub(r"\\\g<0>", url)
