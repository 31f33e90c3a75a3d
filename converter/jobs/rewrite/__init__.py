"""The one write path of `html relink`, `html text` and `xml migrate`: a preview, a copy, or in place."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from converter.jobs.rewrite.journal import Journal, JournalEntry, JournalHeader, State
from converter.jobs.rewrite.journal_choice import check_not_elsewhere, journal_for
from converter.jobs.workers import Workers
from converter.jobs.workers.documents import OnFinding, attempt, map_document_batches
from converter.model.documents import Content, Document, Edit, Rewritten, SourceOptions
from converter.model.errors import UsageError
from converter.model.findings import Finding
from converter.sources.base import Source, Writer
from converter.sources.copies import Add
from converter.sources.destinations import open_copy

# A Rewritten as a plain tuple, which is pickled several times as fast; None for an empty document.
Result = tuple[Content, Any] | Finding | None


@dataclass(frozen=True)
class Chain:
    """What is needed where a second run would map some values on."""

    map_name: str
    steps: tuple[str, str, str]  # an example: old, new, newer
    # (context, document) → for each of its values, the row of the map that would change it, or None.
    rows_for: Callable[[Any, Document], Sequence[object]]

    def warning(self) -> Finding:
        message = (
            "{0!r} becomes {1!r}, and {1!r} becomes {2!r}. A run maps each value once, and --apply needs "
            "--journal FILE to keep a second run from mapping it again"
        )
        return Finding("chained-map", "warning", self.map_name, None, message.format(*self.steps))


@dataclass(frozen=True)
class Rewrite:
    # (context, document) → the result. Pure, and importable by a worker. An InputError fails that document
    # alone. It is not called for a NULL or blank document.
    function: Callable[[Any, Document], Rewritten]
    context: object
    suffixes: tuple[str, ...]  # of a folder's documents
    digest: str  # equal for equal rewrites, so that a run finds the journal of a killed one
    chain: Chain | None = None  # None if a second run would change nothing more
    map_file: Path | None = None


@dataclass
class RewriteCounts:
    changed: int = 0  # in a preview: would be changed
    unchanged: int = 0
    empty: int = 0
    failed: int = 0
    done_before: int = 0  # by an earlier run, as its journal shows
    journal: Path | None = None

    @property
    def documents(self) -> int:
        return self.changed + self.unchanged + self.empty + self.failed + self.done_before


def rewrite_documents(
    source: Source,
    rewrite: Rewrite,
    *,
    results: Iterable[tuple[list[Document | Finding], list[Result]]] | None = None,
    output: Path | None = None,
    replace: bool = False,
    apply: bool = False,
    journal: Path | None = None,
    workers: Workers,
    on_details: Callable[[str, Any], object],
    on_finding: OnFinding,
    on_progress: Callable[[int, int | None], object] = lambda done, total: None,
) -> RewriteCounts:
    """Calls `on_details(key, details)` once for each document that has any, unless it failed.

    `results` are the batches of a caller that reads the source itself, and has not yet begun to.
    """
    if output and apply:
        raise UsageError("give --output or --apply, not both")
    if output and rewrite.map_file and output.resolve() == rewrite.map_file.resolve():
        raise UsageError("--output names the map, which it would overwrite")
    if rewrite.chain:
        on_finding(rewrite.chain.warning())
    run = _Run(rewrite, on_details, on_finding)
    destination: AbstractContextManager[None]
    if output:
        destination = _into_copy(run, source, output, replace)
    elif apply or source.is_writable:
        destination = _in_place(run, source, journal, apply)
    else:
        destination = nullcontext()
    with destination:
        if results is None:
            with_fields = bool(output and source.copy_needs_fields(output))
            documents = source.documents(rewrite.suffixes, with_fields=with_fields)
            results = map_document_batches(_unless_blank, rewrite, documents, workers)
        for batch in results:
            run.take(*batch)
            on_progress(run.counts.documents, None)
    return run.counts


@contextmanager
def _into_copy(run: "_Run", source: Source, output: Path, replace: bool) -> Iterator[None]:
    with open_copy(source, run.rewrite.suffixes[0], output, replace) as run.add_to_copy:
        yield


@contextmanager
def _in_place(run: "_Run", source: Source, path: Path | None, apply: bool) -> Iterator[None]:
    """A preview opens journal and writer too, so that it shows what would be skipped or refused."""
    # Without filters and addresses, which an undo does not need.
    needed = ("table", "records", "key", "column", "result_column")
    names = {name: getattr(source.options, name) for name in needed}
    header = JournalHeader(
        SourceOptions(source=source.location, **names), run.rewrite.suffixes, run.rewrite.digest
    )
    is_chained = run.rewrite.chain is not None
    if is_chained and path:
        check_not_elsewhere(path, header.source, run.rewrite.map_file, apply)
    with journal_for(header, path, is_chained=is_chained, apply=apply) as journal:
        run.journal = journal
        run.resumes = bool(journal and not journal.is_empty())
        if journal and is_chained and source.has_rows and not (source.options.table or source.options.key):
            run.rows_may_have_moved = journal.has_written()
        with source.writer() as writer:
            run.writer = writer if apply else None
            yield
        if journal and not journal.is_empty():
            run.counts.journal = journal.path


def _unless_blank(rewrite: Rewrite, document: Document) -> Result:
    if not document.content or document.content.isspace():
        return None
    return rewrite.function(rewrite.context, document)[:]


class _Run:
    """Takes each batch's results to their destination, and counts them."""

    def __init__(
        self,
        rewrite: Rewrite,
        on_details: Callable[[str, Any], object],
        on_finding: OnFinding,
    ) -> None:
        self.rewrite, self.on_details, self.on_finding = rewrite, on_details, on_finding
        self.counts = RewriteCounts()
        self.add_to_copy: Add | None = None
        self.writer: Writer | None = None
        self.journal: Journal | None = None
        self.resumes = False
        self.rows_may_have_moved = False  # the journal knows them only by their numbers

    def take(self, batch: list[Document | Finding], results: list[Result]) -> None:
        entries: dict[Any, JournalEntry] = {}
        if self.journal and self.resumes:
            handles = [item.handle for item in batch if isinstance(item, Document)]
            entries = self.journal.entries([handle for handle in handles if handle is not None])
        pending: dict[Any, tuple[Document, Result]] = {}
        for document, result in zip(batch, results, strict=True):
            if isinstance(document, Finding):
                self._count(document.path, result)
                continue
            new = _new_content(result)
            if self.resumes and self._is_skipped(document, entries.get(document.handle), new):
                continue
            if self.add_to_copy:
                if reason := self.add_to_copy(document, document.content if new is None else new):
                    result = _not_written(document, reason)
            elif self.writer and new is not None:
                pending[document.handle] = document, result
                continue
            self._count(document.key, result)
        if pending and self.writer and self.journal:
            self._write(pending, self.writer, self.journal)

    def _is_skipped(self, document: Document, entry: JournalEntry | None, new: Content) -> bool:
        """Counts a document that an earlier run has dealt with, or may have."""
        entry = entry if entry and entry.state != State.UNDONE else None
        if entry and document.content != entry.old and (new is None or document.content == entry.new):
            is_done = True
        elif new is None or not self.rewrite.chain:
            return False
        elif self.rows_may_have_moved:
            is_done = False
        elif not entry or document.content == entry.old:
            return False
        else:
            rows_for, context = self.rewrite.chain.rows_for, self.rewrite.context
            versions = (entry.old, entry.new, document.content)
            before, after, now = (rows_for(context, document._replace(content=text)) for text in versions)
            due = set(now) - {None}
            if now == before or due.isdisjoint(after):
                return False  # it has its old values again, or none that the earlier run wrote
            is_done = entry.state == State.WRITTEN and due <= set(after)
        if is_done:
            self.counts.done_before += 1
        else:
            reason = "it changed after an earlier run began, so it may be mapped already; check it by hand"
            self._count(document.key, _not_written(document, reason))
        return True

    def _write(self, pending: dict[Any, tuple[Document, Result]], writer: Writer, journal: Journal) -> None:
        def settle(change: Edit, current: Content) -> Edit | None:
            document = pending[change.handle][0]._replace(content=current)
            result = attempt(_unless_blank, self.rewrite, document)
            pending[change.handle] = document, result
            instead = _change(document, result)
            if instead:
                journal.record([instead])
            else:
                journal.forget([change.handle])
            return instead

        changes = [change for entry in pending.values() if (change := _change(*entry))]
        journal.record(changes)
        refused = writer.swap(changes, settle)
        journal.keep_spellings(writer.spellings)
        writer.spellings.clear()
        journal.forget(refused)
        if writer.writes_at_once:
            journal.confirm()
        for handle, (document, result) in pending.items():
            self._count(
                document.key, _not_written(document, refused[handle]) if handle in refused else result
            )

    def _count(self, key: str, result: Result) -> None:
        if result is None:
            self.counts.empty += 1
        elif isinstance(result, Finding):
            self.counts.failed += result.severity == "error"
            self.on_finding(result)
        else:
            content, details = result
            if content is None:
                self.counts.unchanged += 1
            else:
                self.counts.changed += 1
            if details:
                self.on_details(key, details)


def _new_content(result: Result) -> Content:
    return result[0] if isinstance(result, tuple) else None


def _change(document: Document, result: Result) -> Edit | None:
    new = _new_content(result)
    if new is None or document.handle is None or document.content is None:
        return None
    return Edit(document.handle, document.content, new)


def _not_written(document: Document, reason: str) -> Finding:
    return Finding("not-written", "error", document.key, None, reason)
