"""The page of an HTML page: its text, tables and links."""

from functools import partial
from typing import NamedTuple

from markupsafe import escape

from converter.graph.build import Build
from converter.graph.lookups import pages_by_key
from converter.graph.subjects import Subject
from converter.html.urls import page_key
from converter.model.vocabulary import RQ
from converter.site.addresses import link_address
from converter.site.markdown import Surroundings, render_markdown
from converter.site.rendering import render
from converter.site.visit import View, Visit


class _ShownTable(NamedTuple):
    caption: str
    columns: list[str]
    rows: list[list[str]]


def show_web_page(build: Build, visit: Visit, subject: Subject) -> View:
    pages = build.derived(pages_by_key)
    links = [
        (link.value(RQ.label), link.value(RQ.target), pages.get(page_key(link.value(RQ.targetPage))))
        for link in subject.linked(RQ.hasLink)
    ]
    tables = [_table(table) for table in subject.linked(RQ.hasTable)]
    surroundings = Surroundings(partial(link_address, build, visit), included=escape)
    text = render_markdown(subject.value(RQ.hasContent), surroundings)
    return render("html_page.html", build, visit, subject=subject, text=text, links=links, tables=tables)


def _table(table: Subject) -> _ShownTable:
    """The graph has no empty cells."""
    columns: dict[int, str] = {}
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
