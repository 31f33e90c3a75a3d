"""The table of shapes, and the items that they find in one file."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from converter.requirements.shapes import (
    doorstop,
    heading,
    kiro,
    myst,
    openfasttrace,
    openspec,
    paragraph,
    table_row,
)
from converter.requirements.shapes.excerpt import Excerpt, StatedLink
from converter.requirements.shapes.mentions import definitions
from converter.requirements.shapes.outline import RULE, Outline

_LINK_TARGET = re.compile(r" {0,3}\[([^\[\]^]+)\]: +\S+(?: +[\"'(].*)?\s*$")
_NO_TEXT = re.compile(r"|#.*|\*\*[^*]+(?::\*\*|\*\*:)")
_BRACKETED = re.compile(r"\[([^\[\]]+)\]")


class Shape(NamedTuple):
    find: Callable[[Outline, str | None], Iterator[Excerpt]]
    label: str  # for the summary
    is_tool: bool = False  # its syntax says by itself that this is a requirement


SHAPES = {
    "table": Shape(table_row.find, "table rows"),
    "paragraph": Shape(paragraph.find, "paragraphs and list items"),
    "heading": Shape(heading.find, "headings"),
    "kiro": Shape(kiro.find, "Kiro requirements", is_tool=True),
    "openspec": Shape(openspec.find, "OpenSpec requirements", is_tool=True),
    "openfasttrace": Shape(openfasttrace.find, "OpenFastTrace items", is_tool=True),
    "myst": Shape(myst.find, "MyST blocks", is_tool=True),
    "doorstop": Shape(doorstop.find, "Doorstop items", is_tool=True),
    # No text file holds any: the splitter hands a ReqIF file's bytes to reqif/excerpts.py.
    "reqif": Shape(lambda page, id_regex: iter(()), "ReqIF objects", is_tool=True),
}


def split(page: Outline, shapes: tuple[str, ...] = (), id_regex: str | None = None) -> list[Excerpt]:
    """The items that a file defines, in its order. An ID that it defines twice comes twice."""
    is_yaml = page.path.lower().endswith(doorstop.SUFFIXES)
    names = [name for name in shapes or SHAPES if (name == "doorstop") == is_yaml]
    found = _found(page, [name for name in names if SHAPES[name].is_tool], id_regex)
    # Beside a tool's items, other IDs are part of their text.
    if not found:
        labelled = _found(page, [name for name in names if not SHAPES[name].is_tool], id_regex)
        found = definitions(page, labelled, bool(id_regex))
    found = _nested(page, sorted(found, key=lambda excerpt: (excerpt.line, -excerpt.end_line)))
    return _with_link_targets(page, found) if "]: " in page.text else found


def _with_link_targets(page: Outline, excerpts: list[Excerpt]) -> list[Excerpt]:
    """The address of `[words][name]` may stand anywhere in the file."""
    targets = {match[1].lower(): match[0] for line in page.visible if (match := _LINK_TARGET.match(line))}

    def completed(excerpt: Excerpt) -> Excerpt:
        names = dict.fromkeys(_BRACKETED.findall(excerpt.body.lower()))
        used = [targets[name] for name in names if name in targets]
        return excerpt._replace(body="\n\n".join([excerpt.body, *used])) if used else excerpt

    return list(map(completed, excerpts))


def _found(page: Outline, names: list[str], id_regex: str | None) -> list[Excerpt]:
    return [each._replace(shape=name) for name in names for each in SHAPES[name].find(page, id_regex)]


def _nested(page: Outline, excerpts: list[Excerpt]) -> list[Excerpt]:
    """An item within another is its child, and no part of its text."""
    children: dict[int, list[Excerpt]] = defaultdict(list)
    enclosing: list[int] = []
    for number, excerpt in enumerate(excerpts):
        while enclosing and not _encloses(excerpts[enclosing[-1]], excerpt):
            enclosing.pop()
        if enclosing:
            children[enclosing[-1]].append(excerpt)
            parent = StatedLink("parent", excerpts[enclosing[-1]].id, excerpt.line)
            excerpts[number] = excerpt._replace(links=(parent, *excerpt.links))
        enclosing.append(number)
    return [
        _without(page, excerpt, children[number])
        if number in children
        else excerpt._replace(
            markdown=excerpt.markdown or "\n".join(page.lines[excerpt.line - 1 : excerpt.end_line])
        )
        for number, excerpt in enumerate(excerpts)
    ]


def _encloses(outer: Excerpt, inner: Excerpt) -> bool:
    return outer.line < inner.line <= outer.end_line


def _without(page: Outline, parent: Excerpt, children: list[Excerpt]) -> Excerpt:
    taken = set()
    for child in children:
        taken |= set(range(child.line, child.end_line + 1))
        # The blank lines and rules after a child go with it, so that a further child leaves no trace.
        line = child.end_line + 1
        while line <= parent.end_line and (not (text := page.lines[line - 1]).strip() or RULE.match(text)):
            taken.add(line)
            line += 1
    own = [line for line in range(parent.line, parent.end_line + 1) if line not in taken]
    # So does a heading that has only children below it, such as "Acceptance Criteria".
    while len(own) > 1 and _NO_TEXT.fullmatch(page.lines[own[-1] - 1].strip()):
        own.pop()
    lines = zip(range(parent.line, own[-1] + 1), parent.body.split("\n"), strict=False)
    return parent._replace(
        end_line=own[-1],
        body="\n".join("" if line in taken else text for line, text in lines),
        markdown="\n".join(page.lines[line - 1] for line in own),
    )
