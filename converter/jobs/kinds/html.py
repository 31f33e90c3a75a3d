"""[[html]] in a build: each page is a unit."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version

from converter.html.triples import Site, describe
from converter.html.urls import check_base_url
from converter.jobs.kinds import Workshop
from converter.jobs.kinds.documents import units_of
from converter.jobs.pages.reading import HTML_SUFFIXES, require_column
from converter.model.iris import escape
from converter.model.settings.html import HtmlSettings
from converter.model.units import Reading
from converter.sources.documents import read_documents


@contextmanager
def read(settings: HtmlSettings, workshop: Workshop) -> Iterator[Reading]:
    check_base_url(settings.base_url)
    require_column(settings)
    site = Site(
        iri=f"{workshop.base_iri}{escape(settings.name)}/",
        base_url=settings.base_url,
        extract=settings.extract,
        extractor=version("trafilatura") if "text" in settings.extract else "",
    )
    yield Reading(site, units_of(read_documents(settings, HTML_SUFFIXES)), describe)
