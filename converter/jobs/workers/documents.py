"""Running a function over a source's documents, in workers, so that a bad one fails alone."""

import logging
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, TypeVar

from converter.jobs.workers import Workers, batched, map_batches
from converter.model.documents import Document, size_of
from converter.model.errors import InputError
from converter.model.findings import Finding, unreadable
from converter.sources.base import Source

Context = TypeVar("Context")
Result = TypeVar("Result")
OnFinding = Callable[[Finding], object]

_DOCUMENTS_A_BATCH = 2000


def log_finding(finding: Finding) -> None:
    """Where a Python caller's findings go by default."""
    level = logging.getLevelNamesMapping()[finding.severity.upper()]
    logging.getLogger("converter").log(level, "%s", finding)


def map_documents(
    function: Callable[[Context, Document], Result],
    context: Context,
    documents: Iterable[Document | Finding],
    workers: Workers,
    on_finding: OnFinding,
) -> Iterator[tuple[Document, Result]]:
    """Each readable document with its result, in order."""
    for batch, results in map_document_batches(function, context, documents, workers):
        for document, result in zip(batch, results, strict=True):
            if isinstance(result, Finding):
                on_finding(result)
            elif isinstance(document, Document):
                yield document, result


def map_source(
    function: Callable[[Context, Document], Result],
    context: Context,
    source: Source,
    suffixes: Collection[str],
    workers: Workers,
    on_finding: OnFinding,
) -> Iterator[tuple[str, Result]]:
    """Each readable document's key with its result. What is wrong with the whole source is raised at once."""
    portions = source.portions(suffixes)
    if portions is None:
        results = map_documents(function, context, source.documents(suffixes), workers, on_finding)
        return ((document.key, result) for document, result in results)

    def readable() -> Iterator[tuple[str, Result]]:
        for findings, found in map_batches(_run_portion, (function, context), portions, workers):
            for finding in findings:
                on_finding(finding)
            yield from found

    return readable()


def _run_portion(
    work: tuple[Callable[[Any, Document], Any], object], portion: Iterable[Document | Finding]
) -> tuple[list[Finding], list[tuple[str, Any]]]:
    findings: list[Finding] = []
    results = []
    for item in portion:
        if isinstance(item, Finding):
            findings.append(item)
        elif isinstance(result := attempt(*work, item), Finding):
            findings.append(result)
        else:
            results.append((item.key, result))
    return findings, results


def map_document_batches(
    function: Callable[[Context, Document], Result],
    context: Context,
    documents: Iterable[Document | Finding],
    workers: Workers,
) -> Iterator[tuple[list[Document | Finding], list[Result | Finding]]]:
    waiting: deque[list[Document | Finding]] = deque()

    def sent() -> Iterator[list[Any]]:
        for batch in batched(documents, size_of, count=_DOCUMENTS_A_BATCH):
            waiting.append(batch)
            # The row's other columns stay here, and plain tuples are pickled faster than named ones.
            yield [item[:4] if isinstance(item, Document) else item for item in batch]

    for results in map_batches(_run_batch, (function, context), sent(), workers):
        yield waiting.popleft(), results


def _run_batch(work: tuple[Callable[[Any, Document], Any], object], batch: list[Any]) -> list[Any]:
    return [item if isinstance(item, Finding) else attempt(*work, Document(*item)) for item in batch]


def attempt(
    function: Callable[[Context, Document], Result], context: Context, document: Document
) -> Result | Finding:
    try:
        return function(context, document)
    except InputError as error:
        return unreadable(error, document.key)
