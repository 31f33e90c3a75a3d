"""Links for the rows of a bundled query, whose columns are known. Elsewhere only an IRI is a link."""

from typing import Any

from converter.graph.build import Build
from converter.graph.places import place_at, with_id
from converter.model.vocabulary import SCHEMA
from converter.site.addresses import page_address
from converter.site.lines import place_address
from converter.site.visit import Visit

_PATH_AND_LINE = {"path": "line", "originalPath": "originalLine"}


def cell_addresses(build: Build, visit: Visit, row: dict[str, Any]) -> dict[str, str]:
    """By column. The column `source` is that of `id` and the paths; a related ID may be another's."""
    cells = {column: term.value for column, term in row.items() if term is not None}
    source = cells.get("source", "") if "source" in row else None
    addresses = {}
    for column, text in cells.items():
        subject = None
        if column in _PATH_AND_LINE:
            if place := place_at(build, text, int(cells.get(_PATH_AND_LINE[column], 0)), source):
                addresses[column] = place_address(build, visit, place)
        elif column in ("id", "other", "parent"):
            subject = with_id(build, text, source if column == "id" else None)
        elif column in ("page", "from"):
            subject = with_id(build, text, None, SCHEMA.WebPage)
        if subject:
            addresses[column] = page_address(
                build, visit, subject.iri, lang=cells.get("language", visit.language)
            )
    return addresses
