"""The table of shapes, and which of the IDs that they find in one file are defined there."""

from collections import Counter, defaultdict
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
from converter.requirements.shapes.labels import series_of
from converter.requirements.shapes.outline import RULE, Outline
from converter.requirements.shapes.wording import is_binding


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
    if not found or shapes:
        labelled = _found(page, [name for name in names if not SHAPES[name].is_tool], id_regex)
        # An ID in the title of a whole file of items is the document's.
        titles = [each.index + 1 for each in page.headings if each.rank == 1]
        labelled = [each for each in labelled if [each.line] != titles or len(labelled) == 1]
        taken = {excerpt.line for excerpt in found}
        found += [each for each in _definitions(labelled, bool(id_regex)) if each.line not in taken]
    return _nested(page, sorted(found, key=lambda excerpt: (excerpt.line, -excerpt.end_line)))


def _found(page: Outline, names: list[str], id_regex: str | None) -> list[Excerpt]:
    return [each._replace(shape=name) for name in names for each in SHAPES[name].find(page, id_regex)]


def _definitions(found: list[Excerpt], is_id_fixed: bool) -> list[Excerpt]:
    """A file may list its IDs again in another form: as an overview, or to trace them to tests."""
    forms: dict[tuple[str, str], list[Excerpt]] = defaultdict(list)
    for excerpt in found:
        forms[excerpt.form, series_of(excerpt.id)].append(excerpt)
    sections = [excerpt for excerpt in found if excerpt.shape == "heading"]
    enclosed = {line for each in sections for line in range(each.line + 1, each.end_line + 1)}
    defined: dict[str, Excerpt] = {}
    kept = []
    for group in sorted(forms.values(), key=_likelihood, reverse=True):
        counts = Counter(excerpt.id for excerpt in group)
        is_enclosed = all(excerpt.line in enclosed for excerpt in group)
        # AC-1, AC-2 under each heading count afresh, and are part of its text.
        if is_enclosed and 3 * (len(group) - len(counts)) >= len(group):
            continue
        if 2 * len(counts.keys() & defined.keys()) >= len(counts):
            continue
        # A table of other columns may define further items, but what it repeats is a mention.
        kept += [excerpt for excerpt in group if excerpt.id not in defined]
        defined |= {excerpt.id: excerpt for excerpt in group}
    return kept if is_id_fixed else _in_series(kept)


def _likelihood(group: list[Excerpt]) -> tuple[bool, bool, int]:
    has_text = sum("\n" in excerpt.body for excerpt in group) * 2 > len(group)
    is_section = group[0].shape == "heading" and has_text
    return (
        is_binding([each.body for each in group]) or is_section,
        is_section,
        sum(len(each.body) + len(each.title) for each in group),
    )


def _in_series(excerpts: list[Excerpt]) -> list[Excerpt]:
    """Alone of its kind, S3 or P0 is a name, while FR-1 is an ID."""
    sizes = Counter(series_of(excerpt.id) for excerpt in excerpts)
    return [
        excerpt
        for excerpt in excerpts
        if sizes[series := series_of(excerpt.id)] > 1
        or series.endswith(("-", "_"))
        or sum(map(str.isdigit, excerpt.id)) > 2
        or excerpt.shape == "table"
    ]


def _nested(page: Outline, excerpts: list[Excerpt]) -> list[Excerpt]:
    """An item within another is its child, and no part of its text."""
    children: dict[int, list[Excerpt]] = defaultdict(list)
    enclosing: list[int] = []
    for number, excerpt in enumerate(excerpts):
        while enclosing and excerpts[enclosing[-1]].end_line < excerpt.line:
            enclosing.pop()
        if enclosing:
            children[enclosing[-1]].append(excerpt)
            parent = StatedLink("parent", excerpts[enclosing[-1]].id, excerpt.line)
            excerpts[number] = excerpt._replace(links=(parent, *excerpt.links))
        enclosing.append(number)
    return [
        _without(page, excerpt, children[number])
        if number in children
        else excerpt._replace(markdown="\n".join(page.lines[excerpt.line - 1 : excerpt.end_line]))
        for number, excerpt in enumerate(excerpts)
    ]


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
    while len(own) > 1 and page.lines[own[-1] - 1].strip()[:1] in ("", "#"):
        own.pop()
    lines = zip(range(parent.line, own[-1] + 1), parent.body.split("\n"), strict=False)
    return parent._replace(
        end_line=own[-1],
        body="\n".join("" if line in taken else text for line, text in lines),
        markdown="\n".join(page.lines[line - 1] for line in own),
    )
