"""A paragraph or list item that opens with an ID: `- **FR-001**: …`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from converter.requirements.shapes import brackets
from converter.requirements.shapes.excerpt import Excerpt
from converter.requirements.shapes.labels import NUMBER, Label, as_inline, opening_label, without_kind
from converter.requirements.shapes.outline import LIST_MARKER, RULE, Outline
from converter.requirements.shapes.wording import is_binding

_QUOTE = re.compile(r"(?m)^ {0,3}> ?")
_TASK_BOX = re.compile(r"\[[ xX]\] +")
_LINK_DEFINITION = re.compile(r""" {0,3}\[[^\]]++\]:\s*+<?(?:\w++://|\.{0,2}/|#)\S*+(?:\s++["'(].*)?\s*$""")
_ALL_BOLD = re.compile(r"(\*\*|__)(?:(?!\1).)+\1:?\s*$")
_SENTENCE_GOES_ON = re.compile(r"[a-zß-ÿа-я→、～]|[のはをがにと的和]")
_FIELD = re.compile(r"[*_]{1,2}[^*_]{1,40}(?::[*_]{1,2}|[*_]{1,2}:)")
_NO_SENTENCE = re.compile(r".{0,120}[^.!?;。]")
_REMARK = re.compile(r"[(\[][^()\[\]]*[)\]]")  # such as the priority "(Must)"
_SHORTEST_NUMBERED_TEXT = 30


class _Opening(NamedTuple):
    label: Label
    is_listed: bool
    is_quoted: bool


def find(page: Outline, id_regex: str | None) -> Iterator[Excerpt]:
    bracketed = list(brackets.find(page, id_regex))
    yield from bracketed
    openings = _openings(page, id_regex, {excerpt.line - 1 for excerpt in bracketed})
    titles = _titles(page, openings)
    for index, (label, is_listed, is_quoted) in openings.items():
        limit = page.section_end(index)
        if is_quoted:
            others = (n for n in range(index + 1, limit) if n in openings or not _QUOTE.match(page.lines[n]))
            end = next(others, limit)
        elif is_listed:
            end = list_item_end(page, index, limit)
        else:
            end = _paragraph_end(page, index, openings, index in titles)
        end = page.trimmed(index, end)
        body = "\n".join([as_inline(label.rest), *page.lines[index + 1 : end]])
        if body.strip():
            form = ("- " if is_listed else "") + label.marks.replace("~", "")
            body = _QUOTE.sub("", body) if is_quoted else body
            yield Excerpt(label.id, index + 1, end, body, form, attributes=label.attributes)


def _openings(page: Outline, id_regex: str | None, taken: set[int]) -> dict[int, _Opening]:
    headings = {heading.index for heading in page.headings}
    openings: dict[int, _Opening] = {}
    for index, line in enumerate(page.visible):
        if not line or line[0] == "|" or index in headings or index in taken or _LINK_DEFINITION.match(line):
            continue
        quote = _QUOTE.match(line)
        line = line[quote.end() :] if quote else line
        marker = LIST_MARKER.match(line)
        text = line[marker.end() :] if marker else line.lstrip()
        if marker and (box := _TASK_BOX.match(text)):
            text = text[box.end() :]
        label = opening_label(text, id_regex) or opening_label(without_kind(text), id_regex)
        if label and _defines(label, id_regex):
            above = page.visible[index - 1].rstrip() if index else ""
            is_wrapped = above[-1:].isalnum() or above.endswith(",")
            follows_item = index - 1 in openings or index - 1 in headings
            if marker or not is_wrapped or follows_item or (label.marks and label.has_separator):
                openings[index] = _Opening(label, bool(marker), bool(quote))
    return openings


def _defines(label: Label, id_regex: str | None) -> bool:
    """In "FR-001 is met by …" the ID is a word of the sentence, and a bare "2.1" numbers a step."""
    if not id_regex and NUMBER.fullmatch(label.id):
        opens_italics = label.marks in ("*", "_") and label.rest.startswith(label.marks)
        is_set_off = label.marks and not opens_italics and not _ALL_BOLD.match(label.rest)
        return bool(is_set_off) and "." in label.id and len(label.rest) > _SHORTEST_NUMBERED_TEXT
    if label.has_separator:
        return True
    is_distinct = id_regex or label.marks or re.search("[-_]", label.id)
    return bool(is_distinct) and not _SENTENCE_GOES_ON.match(label.rest)


def _indent(line: str) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip())


def list_item_end(page: Outline, start: int, limit: int) -> int:
    own = _indent(page.lines[start])
    for index in range(start + 1, limit):
        line = page.lines[index]
        # One space more is a slip of the hand, and nests nothing.
        if line.strip() and _indent(line) <= own + 1:
            opens_block = LIST_MARKER.match(line) or RULE.match(line) or line.lstrip()[0] in "|>"
            is_wrapped = page.visible[index] and page.visible[index - 1].strip()
            if opens_block or not is_wrapped or _ALL_BOLD.match(line):
                return index
    return limit


def _titles(page: Outline, openings: dict[int, _Opening]) -> set[int]:
    """The lines that are only a title. Plain ones that are no sentence are, if most have a text below."""
    rests = {n: each.label.rest for n, each in openings.items() if not (each.is_listed or each.is_quoted)}
    sure = {index for index, rest in rests.items() if not rest or _ALL_BOLD.match(rest)}
    possible = {
        index
        for index, rest in rests.items()
        if index not in sure
        and not "".join(page.lines[index + 1 : index + 2]).strip()
        and _NO_SENTENCE.fullmatch(rest.rstrip("*_ "))
        and not is_binding([_REMARK.sub("", rest)])
    }
    with_text = sum(
        _paragraph_end(page, index, openings, True) > _paragraph_end(page, index, openings, False)
        for index in possible
    )
    return sure | possible if 2 * with_text > len(possible) else sure


def _paragraph_end(page: Outline, start: int, openings: dict[int, _Opening], is_title: bool) -> int:
    """Lists, quotes and fields below it are its own. So is all up to the next ID, if its line is a title."""
    last, limit = page.lines[start], page.section_end(start)
    for index in range(start + 1, limit):
        line, is_announced = page.lines[index], last.rstrip("*_ \t").endswith((":", "："))
        if (index in openings and not openings[index].is_listed) or RULE.match(page.visible[index]):
            return index
        if not line.strip():
            continue
        is_in_fence = not page.visible[index].strip() and not page.visible[index - 1].strip()
        if not page.lines[index - 1].strip() and not is_in_fence:
            is_attached = line[0] in " \t>|" or LIST_MARKER.match(line) or _FIELD.match(line)
            if not (is_title or is_attached or is_announced):
                return index
        last = line
    return limit
