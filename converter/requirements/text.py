"""An item's title and content, from its Markdown."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from converter.model.errors import ConflictMarkers, InputError
from converter.model.text import decode
from converter.requirements.identifiers import folded, stem
from converter.requirements.item import joined_lines
from converter.requirements.markdown import Block, MarkdownLink, read_blocks
from converter.requirements.pointers import refuse_pointer

NUMBERED = re.compile(r"[^\s\d]*+\d\S*+")
_TASK_BOX = re.compile(r"(?m)^\[[ xX]\] ")
_AFTER_SELF_LINK = re.compile(r"\s*(?:[:–—-]\s+)?")
_CONFLICT_MARKER = re.compile(r"(?m)^(?:<{7,}(?: .*)?|[>|]{7,} [^\s|].*)$")
_LINE_START = re.compile(r"(?m)^[ \t\xa0]*(?:[-*+#]+\xa0)?")
_UNTIDY_START = re.compile(r"\s*+(#{1,6})(?=[^\W\d_]|\[)|\s+")
# Text wrapped by an editor fills its lines; a title typed above its body does not.
_WRAPPED_WIDTH = 60
_EARS_CLAUSE = re.compile(r"(?:THEN|AND|OR|SHALL|MUST)\b")


def read_markdown(data: bytes, path: str) -> str:
    """With LF for line ends."""
    refuse_pointer(data, path)
    return decode(data, path).text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(
    body: str,
    path: str,
    line: int,
    own_names: set[str],
    stated_title: str = "",
    variables: Mapping[str, str] | None = None,
    column: int = 0,
) -> tuple[str, str, list[Block]]:
    """Title, content and blocks of Markdown that starts at this line and column.

    A link to an own name is no text.
    """
    try:
        blocks = read_blocks(_as_meant(body), line, variables)
    except InputError as error:
        raise InputError(error.message, path=path, line=error.line) from None
    refuse_conflict(body, blocks, path, line)
    _set_off_title(blocks, own_names, column)
    for block in blocks:
        if "[" in block.text and not block.is_code:
            block.text = _TASK_BOX.sub("", block.text)
    content = joined_lines([block.text for block in blocks])
    first_line = content.partition("\n")[0]
    if stated_title in ("", first_line):
        return first_line, content, blocks
    return stated_title, f"{stated_title}\n{content}".rstrip(), blocks


def refuse_conflict(markdown: str, blocks: list[Block], path: str, first_line: int) -> None:
    """Markers inside a fence are an example."""
    if not ("<" * 7 in markdown or ">" * 7 in markdown or "|" * 7 in markdown):
        return
    fenced = {
        block.line + offset
        for block in blocks
        if block.is_code
        for offset in range(block.text.count("\n") + 2)
    }
    for number, line in enumerate(markdown.split("\n"), first_line):
        if number not in fenced and _CONFLICT_MARKER.match(line):
            raise ConflictMarkers(
                "a merge conflict is not resolved: remove its markers", path=path, line=number
            )


def _as_meant(body: str) -> str:
    """Mends what hides a marker or link: an indented first line, "##Title", no-break spaces."""
    if "\xa0" in body:
        body = _LINE_START.sub(lambda start: start[0].replace("\xa0", " "), body)
    if start := _UNTIDY_START.match(body):
        body = "\n" * start[0].count("\n") + (start[1] + " " if start[1] else "") + body[start.end() :]
    return body


def opens_with_link(block: Block) -> bool:
    return bool(block.links) and block.links[0].end >= 0 and not block.text[: block.links[0].start].strip()


def _set_off_title(blocks: list[Block], own_names: set[str], column: int) -> None:
    """Drops the self-link and gives the first line a block of its own, as it would have as a heading."""
    for index, block in enumerate(blocks):
        if opens_with_link(block) and _is_self_link(block, block.links[0], own_names):
            cut = _AFTER_SELF_LINK.match(block.text, block.links.pop(0).end)
            assert cut
            block.line += block.text.count("\n", 0, cut.end())
            block.text = block.text[cut.end() :]
        # A badge or logo above the title is not the title.
        block.text = (
            "" if block.is_picture and index + 1 < len(blocks) else _TASK_BOX.sub("", block.text).strip()
        )
        if block.text:
            first, _, rest = block.text.partition("\n")
            if rest and not block.rank and not _runs_on(first.strip(), rest.strip(), column):
                block.text = first
                blocks.insert(index + 1, Block(block.line + 1, rest))
            return


def _is_self_link(block: Block, link: MarkdownLink, own_names: set[str]) -> bool:
    label = block.text[link.start : link.end].strip()
    names_itself = folded(label) in own_names
    if names_itself and NUMBERED.fullmatch(label):
        return True
    points_at_itself = folded(stem(unquote(link.href.partition("#")[0]))) in own_names
    if NUMBERED.fullmatch(label):
        return points_at_itself
    # In "[Logs](logs.md) are streams" the label is a word of the sentence.
    following = block.text[link.end :].lstrip(" :–—-")[:1]
    return names_itself and points_at_itself and following.isupper()


def _runs_on(line: str, following: str, column: int) -> bool:
    if line.endswith((".", "!", "?", ":", "。")):
        return False
    goes_on = following[:1].islower() or _EARS_CLAUSE.match(following)
    return bool(goes_on) or line.endswith(",") or column + len(line) >= _WRAPPED_WIDTH
