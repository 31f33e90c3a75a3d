"""A source file as HTML: its includes in place, its items with their status, and an anchor at each line."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from typing import Any

from markupsafe import Markup

from converter.graph.build import Build
from converter.graph.documents import document_at, items_in
from converter.graph.failures import BuildFailures
from converter.graph.places import Place
from converter.graph.subjects import Subject
from converter.model.vocabulary import DCTERMS, OSLC_RM, RQ, term
from converter.requirements.front_matter import split_front_matter
from converter.site.addresses import page_address
from converter.site.file_links import FileLinks
from converter.site.languages import text_language, written_in
from converter.site.lines import first_line, line_anchor, place_address, shown_lines
from converter.site.markdown import FileInGraph, Mark, link_definitions, render_markdown, render_row
from converter.site.statuses import item_badges
from converter.site.visit import Visit

# Includes can multiply. Past these limits a page links to a file instead of showing it.
MAX_DEPTH = 20
MAX_INCLUDES = 2_000
MAX_INCLUDED_CHARACTERS = 3_000_000

_TITLE = term("fm:title")
_TABLE_RULE = re.compile(r"[\s|:]*-[-\s|:]*")


class FileRenderer:
    """Renders the files of one page."""

    def __init__(self, build: Build, visit: Visit) -> None:
        self._build = build
        self._visit = visit
        self._used: Counter[str] = Counter()
        self.failures = BuildFailures(build)

    def render(self, owner: Subject, file: Subject, within: tuple[str, ...] = ()) -> Markup:
        text = file.value(RQ.markdown)
        self._used.update(files=1, characters=len(text))
        includes = {place.value(RQ.href): place for place in file.linked(RQ.hasInclude)}
        items = self._items_in(owner, file)
        whole = document_at(self._build, owner, file.value(RQ.path)) if file.value(RQ.endLine) else None
        links = FileLinks(self._build, self._visit, Place(owner, file), items)
        surroundings = FileInGraph(
            cache(links.link_of),
            included=lambda href: self._included(href, includes.get(href), (*within, file.iri)),
            mentioned=links.references,
            link_definitions=self._build.derived(_link_definitions, whole.file.iri) if whole else {},
        )
        lines = () if within else shown_lines(file)
        anchors = {line: Markup('<span id="{}"></span>').format(line_anchor(file, line)) for line in lines}
        if file.value(RQ.path).lower().endswith((".yml", ".yaml")):
            html = Markup('<p class="text">{}</p>').format(
                owner.texts(RQ.hasContent).get(text_language(file), "")
            )
            return Markup().join([*anchors.values(), html])
        if whole and (head := self._build.derived(_table_heads, whole.file.iri).get(first_line(file))):
            return Markup().join([*anchors.values(), render_row(head + text, surroundings)])
        front = split_front_matter(text)
        start = first_line(file) + front.body_line - 1
        marks = [Mark(line - start, anchor) for line, anchor in anchors.items()]
        marks += [self._item_mark(item, item.line - start) for item in items]
        html = render_markdown(front.body, surroundings, marks)
        has_own_heading = owner.is_a(RQ.Document) and not within
        return html if has_own_heading else _title(file, front.body) + html

    def _items_in(self, document: Subject, file: Subject) -> list[Place]:
        if not document.is_a(OSLC_RM.RequirementCollection):
            return []
        included = {place.value(RQ.target) for place in file.linked(RQ.hasInclude)}
        return list(items_in(self._build, document, file, but=included))

    def _item_mark(self, item: Place, line: int) -> Mark:
        name = item.owner.name.rpartition("/")[2]
        html = Markup('<span class="item"><a href="{}">{}</a>{}</span>').format(
            self._address(item), name, item_badges(self._build, item, self.failures)
        )
        return Mark(line, html, name)

    def _address(self, place: Place) -> str:
        if self._visit.language:
            return page_address(self._build, self._visit, place.owner.iri)
        return place_address(self._build, self._visit, place._replace(line=0))

    def _included(self, href: str, place: Subject | None, within: tuple[str, ...]) -> Markup:
        if not place or not (targets := place.linked(RQ.target)):
            return Markup('<div class="included absent">Included from elsewhere: {}</div>').format(href)
        target, path = targets[0], place.value(RQ.path)
        owners = (target, *target.linked(DCTERMS.hasPart))
        places = [Place(owner, file) for owner in owners for file in owner.sources()]
        # The outline of a ReqIF file names no path, and its texts may have several languages.
        fitting = [each for each in places if path in ("", each.file.value(RQ.path))]
        if not fitting:
            return Markup('<div class="included absent">Missing: {}</div>').format(path or href)
        found = max(fitting, key=lambda each: each.file.value(RQ.language) == self._visit.language)
        is_document = target.is_a(RQ.Document)
        return Markup(
            '<div class="included {}"><span class="origin item"><a href="{}">{}</a>{}</span>'
            "<div {}>{}</div></div>"
        ).format(
            "document" if is_document else "requirement",
            self._address(found),
            target.name,
            "" if is_document else item_badges(self._build, found, self.failures),
            written_in(text_language(found.file)),
            self._reason_to_omit(found.file, within) or self.render(found.owner, found.file, within),
        )

    def _reason_to_omit(self, file: Subject, within: tuple[str, ...]) -> str | None:
        if file.iri in within:
            return "Not shown again: this file includes itself."
        full = self._used["files"] > MAX_INCLUDES or self._used["characters"] > MAX_INCLUDED_CHARACTERS
        return "Too much to show in place: follow the link." if full or len(within) > MAX_DEPTH else None


def _title(file: Subject, body: str) -> Markup:
    """From the front matter, unless the text opens with the same words."""
    title = file.value(_TITLE)
    is_repeated = body.lstrip().partition("\n")[0].strip("#*_ ") == title
    return Markup('<p class="title">{}</p>').format(title) if title and not is_repeated else Markup()


def _link_definitions(build: Build, file: str) -> dict[str, Any]:
    return link_definitions(build.subject(file).value(RQ.markdown))


def _table_heads(build: Build, file: str) -> dict[int, str]:
    """By the line of each row in a document's file: the two lines that begin its table."""
    heads, head = {}, ""
    lines = build.subject(file).value(RQ.markdown).split("\n")
    for number, (before, line) in enumerate(pairwise(lines), 2):
        if "|" not in line:
            head = ""
        elif head:
            heads[number] = head
        elif "|" in before and _TABLE_RULE.fullmatch(line):
            head = f"{before}\n{line}\n"
    return heads
