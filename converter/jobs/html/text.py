"""`html text`: the main content of each document as Markdown."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple, Unpack

from converter.html.embedded import EMBEDDING_SUFFIXES, embedded_html, ending_of
from converter.html.markup import HTML_SUFFIXES
from converter.html.text import main_text
from converter.html.tree import check_selector
from converter.html.word.convert import WORD_SUFFIXES
from converter.html.word.mhtml import MHTML_SUFFIXES
from converter.jobs.html.outputs import Failures, takes_rows, write_rows
from converter.jobs.html.reading import html_source, placed
from converter.jobs.html.text_in_place import write_texts
from converter.jobs.html.text_rows import text_rows
from converter.jobs.workers import Workers
from converter.jobs.workers.documents import OnFinding, log_finding, map_documents
from converter.model.documents import Document, SourceKeywords
from converter.model.errors import UsageError
from converter.model.findings import Finding
from converter.sources.base import Source
from converter.sources.destinations import STANDARD_OUTPUT, own_destination, printing_one
from converter.sources.folder.output import ResultFolder
from converter.sources.outputs import Policy, Written

FILE_ENDING = "_html_body_extraction.md"
_SUFFIXES = (*HTML_SUFFIXES, *EMBEDDING_SUFFIXES, *WORD_SUFFIXES, *MHTML_SUFFIXES)
# Our own results, and the lock file that Word keeps beside an open document.
_LEFT_OUT = re.compile(rf"{re.escape(FILE_ENDING)}$|(?:^|/)~\$[^/]*$")

Texts = Iterator[tuple[Document, str | None]]


class TextRecord(NamedTuple):
    document: str
    text: str | None  # None for NULL; empty if there is no main text


class _TextOptions(NamedTuple):
    base_url: str | None
    links: bool
    selector: str | None
    has_rows: bool  # whose keys, unlike the names of files, tell no format
    is_fetched: bool


def extract_text(
    source: str | Path,
    *,
    links: bool = False,
    selector: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_finding: OnFinding = log_finding,
    **source_options: Unpack[SourceKeywords],
) -> Iterator[TextRecord]:
    """Streams the texts in the order of the source."""
    pages = html_source(source, source_options)
    texts = _texts(pages, _text_options(pages, links, selector), Workers(jobs, scheduler), on_finding)
    return (TextRecord(document.key, text) for document, text in texts)


def save_text(
    source: str | Path,
    output: str | Path | None = None,
    *,
    output_table: str | None = None,
    policy: Policy | None = None,
    apply: bool = False,
    replace: bool = False,
    journal: str | Path | None = None,
    keep: str | Sequence[str] = (),
    rename: Mapping[str, str] | None = None,
    links: bool = False,
    selector: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_finding: OnFinding = log_finding,
    **source_options: Unpack[SourceKeywords],
) -> Written:
    """Without `output`, rows go back to their source, and files into the current folder."""
    pages, workers = html_source(source, source_options), Workers(jobs, scheduler)
    options = _text_options(pages, links, selector)
    place = str(output or (source if pages.has_rows else "."))
    if (pages.has_rows and not output) or takes_rows(place, output_table):
        kept = [keep] if isinstance(keep, str) else keep
        layout = text_rows(pages, place, output_table, policy, apply, kept, rename or {})
        failures = Failures(on_finding)
        texts = partial(_texts, pages, options, workers, failures, layout.needs_fields or layout.into_source)
        if layout.into_source:
            text_of = partial(_text, options)
            path = Path(journal) if journal else None
            return write_texts(
                pages, layout.result, texts, text_of, apply=apply, journal=path, on_finding=failures
            )
        return write_rows(layout.plan, (layout.row(*result) for result in texts()), failures)
    if keep or rename or policy == "append":
        raise UsageError(
            "--keep, --rename and --policy append need a database, .csv or .jsonl file as --output"
        )
    if place == STANDARD_OUTPUT:
        with printing_one() as add:
            for document, text in _texts(pages, options, workers, on_finding):
                add(document, text and text + "\n")
        return Written()
    is_one_file = pages.is_single and place.lower().endswith(".md") and not Path(place).is_dir()
    if is_one_file and Path(place).resolve() == Path(source).resolve():
        raise UsageError("--output would replace the source")
    folder = ResultFolder(
        Path(place).parent if is_one_file else Path(place), pages.keys_are_paths, pages.path
    )
    with own_destination(Path(place), pages.origin, replace) if is_one_file else nullcontext():
        for document, text in _texts(pages, options, workers, on_finding):
            if text is not None:
                name = Path(place).name if is_one_file else folder.stem_for(document.key) + FILE_ENDING
                folder.write(name, text and text + "\n", document.key)
    return folder.written


def _texts(
    source: Source, options: _TextOptions, workers: Workers, on_finding: OnFinding, with_fields: bool = False
) -> Texts:
    documents = source.documents(_SUFFIXES, with_fields=with_fields)
    if source.keys_are_paths and not source.is_single:
        documents = (
            item for item in documents if isinstance(item, Finding) or not _LEFT_OUT.search(item.key)
        )
    return _warning_of_empty(map_documents(_text, options, documents, workers, on_finding), on_finding)


def _warning_of_empty(texts: Texts, on_finding: OnFinding) -> Texts:
    for document, text in texts:
        if text == "" and (document.content or "").strip():
            on_finding(Finding("no-main-text", "warning", document.key, None, "found no main text"))
        yield document, text


def _text_options(source: Source, links: bool, selector: str | None) -> _TextOptions:
    if selector is not None:
        check_selector(selector)
    return _TextOptions(source.options.base_url, links, selector, source.has_rows, source.options.fetch)


def _text(options: _TextOptions, document: Document) -> str | None:
    if document.content is None:
        return None
    name = (document.url or "") if options.is_fetched else "" if options.has_rows else document.key
    ending = ending_of(name)
    pieces = embedded_html(placed(document, options.base_url), ending)
    texts = (main_text(piece, options.links, options.selector, ending in WORD_SUFFIXES) for piece in pieces)
    return "\n\n".join(filter(None, texts))
