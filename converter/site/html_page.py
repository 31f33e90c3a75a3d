"""The page of an HTML page: its text, tables and links."""

from functools import partial
from typing import NamedTuple

from markupsafe import escape

from converter.graph.subjects import Subject
from converter.model.vocabulary import RQ
from converter.server.messages import Request, Response
from converter.server.served_build import ServedBuild
from converter.site.addresses import link_address
from converter.site.markdown import Surroundings, render_markdown
from converter.site.rendering import render


class _ShownTable(NamedTuple):
    caption: str
    columns: list[str]
    rows: list[list[str]]


def show_web_page(build: ServedBuild, request: Request, subject: Subject) -> Response:
    links = [
        (link.value(RQ.label), link.value(RQ.target), _staged(link)) for link in subject.linked(RQ.hasLink)
    ]
    tables = [_table(table) for table in subject.linked(RQ.hasTable)]
    surroundings = Surroundings(partial(link_address, build, request), included=escape)
    text = render_markdown(subject.value(RQ.hasContent), surroundings)
    return render("html_page.html", build, request, subject=subject, text=text, links=links, tables=tables)


def _staged(link: Subject) -> str | None:
    """The link's target, if the graph holds that page too."""
    return next((page for target in link.linked(RQ.targetPage) for page in target.linking(RQ.address)), None)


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
        table.value(RQ.caption) or f"_ShownTable {table.value(RQ.position)}",
        [columns[position] for position in positions],
        [[rows[number].get(position, "") for position in positions] for number in sorted(rows)],
    )
