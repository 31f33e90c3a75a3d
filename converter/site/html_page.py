"""The page of an HTML page: its text, tables and links."""

from typing import NamedTuple

from markupsafe import escape

from converter.graph.build import Build
from converter.graph.places import citing_pages, place_at_address
from converter.graph.subjects import Subject
from converter.model.vocabulary import RQ
from converter.site.addresses import link_address
from converter.site.lines import place_address
from converter.site.markdown import FileInGraph, ShownLink, render_markdown
from converter.site.rendering import render
from converter.site.visit import View, Visit


class _ShownTable(NamedTuple):
    caption: str
    columns: list[str]
    rows: list[list[str]]


def show_web_page(build: Build, visit: Visit, subject: Subject) -> View:
    own_links = subject.linked(RQ.hasLink)
    meant = {link.value(RQ.target): link.value(RQ.targetPage) for link in own_links}  # under an alias, say

    def link_of(url: str) -> ShownLink:
        place = place_at_address(build, meant.get(url) or url)
        return ShownLink(place_address(build, visit, place) if place else link_address(build, visit, url))

    links = [(link.value(RQ.label), url := link.value(RQ.target), link_of(url).address) for link in own_links]
    tables = [_table(table) for table in subject.linked(RQ.hasTable)]
    return render(
        "html_page.html",
        build,
        visit,
        subject=subject,
        text=render_markdown(subject.value(RQ.hasContent), FileInGraph(link_of, included=escape)),
        links=links,
        tables=tables,
        citing=[build.subject(iri) for iri in citing_pages(build, subject)],
    )


def _table(table: Subject) -> _ShownTable:
    """The graph has no empty cells."""
    columns = {int(each.value(RQ.position)): each.value(RQ.label) for each in table.linked(RQ.hasEmptyColumn)}
    rows: dict[int, dict[int, str]] = {}
    for cell in table.linked(RQ.hasCell):
        position = int(cell.value(RQ.position))
        columns[position] = cell.value(RQ.column)
        rows.setdefault(int(cell.value(RQ.row)), {})[position] = cell.value(RQ.value)
    positions = sorted(columns)
    return _ShownTable(
        table.value(RQ.caption) or f"Table {table.value(RQ.position)}",
        [columns[position] for position in positions],
        [[rows[number].get(position, "") for position in positions] for number in sorted(rows)],
    )
