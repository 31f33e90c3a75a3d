"""A source of HTML pages."""

from dataclasses import replace
from pathlib import Path

from converter.html.urls import check_base_url, placed
from converter.model.credentials import redact
from converter.model.documents import SourceKeywords, SourceOptions
from converter.sources.base import Source
from converter.sources.resolve import resolve_source

__all__ = ["html_source", "placed"]


def html_source(source: str | Path, options: SourceKeywords) -> Source:
    pages = SourceOptions(source=str(source), **options)
    check_base_url(pages.base_url)
    # Every resolved link would repeat a password.
    return resolve_source(replace(pages, base_url=pages.base_url and redact(pages.base_url)))
