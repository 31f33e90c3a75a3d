"""`xml undo`: restore what a journal's run changed, where nobody has changed it since."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from converter.jobs.rewrite.journal import Journal, State, open_journal
from converter.jobs.workers import batched
from converter.jobs.workers.documents import OnFinding, log_finding
from converter.model.documents import Content, Document, Edit, Handle, size_of
from converter.model.errors import EnvironmentFailure, InputError
from converter.model.findings import Finding
from converter.sources.base import Writer
from converter.sources.resolve import resolve_source

_CHANGED_SINCE = "it has been changed since, and is left as it is"
_GONE = "it has been deleted since, or cannot be read"


@dataclass
class UndoReport:
    restored: int = 0  # in a preview: would be restored
    as_before: int = 0  # they had their old content already
    left: int = 0  # each has a finding


def undo(
    journal: str | os.PathLike[str],
    *,
    source: str | os.PathLike[str] | None = None,
    apply: bool = False,
    on_finding: OnFinding = log_finding,
) -> UndoReport:
    """Previews, unless given `apply`. `source` replaces the journal's own, which has no password."""
    report = UndoReport()
    with open_journal(Path(journal)) as opened:
        if opened.header is None:
            raise InputError("this journal is empty", path=os.fspath(journal))
        options = opened.header.source
        origin = resolve_source(replace(options, source=os.fspath(source)) if source else options)

        def leave(handle: Handle, reason: str) -> None:
            report.left += 1
            finding = Finding("not-restored", "error", origin.key_of(handle), None, reason)
            on_finding(finding)

        with origin.writer() as writer:
            documents = origin.documents(opened.header.suffixes)
            for batch in batched(documents, size_of, count=2000):
                contents = {
                    d.handle: d.content for d in batch if isinstance(d, Document) and d.handle is not None
                }
                _undo_batch(contents, opened, writer if apply else None, report, leave)
        for handle in opened.not_seen():
            leave(handle, _GONE)
        if apply:
            try:
                opened.finish_undo()
            except EnvironmentFailure as error:
                advice = f"Documents restored: {report.restored:,}. Repeat this command to record that."
                raise EnvironmentFailure(f"{error}. {advice}") from None
    return report


def _undo_batch(
    contents: dict[Handle, Content],
    journal: Journal,
    writer: Writer | None,
    report: UndoReport,
    leave: Callable[[Handle, str], None],
) -> None:
    entries = journal.entries(list(contents))
    changes, reasons = [], {}
    # In the source's order, which a dataset needs.
    for handle, content in contents.items():
        if not (entry := entries.get(handle)):
            continue
        if entry.state == State.UNDONE or content == entry.old:
            report.as_before += 1
        elif content == entry.new:
            changes.append(Edit(handle, entry.new, entry.old))
        else:
            reasons[handle] = _CHANGED_SINCE

    def settle(change: Edit, _: Content) -> None:
        reasons[change.handle] = _CHANGED_SINCE

    if writer:
        writer.spellings.clear()
        writer.spellings.update(journal.spellings([change.handle for change in changes]))
        refused = writer.swap(changes, settle)
        reasons.update(refused)
    report.restored += sum(change.handle not in reasons for change in changes)
    journal.mark_seen((handle, handle not in reasons) for handle in entries)
    for handle, reason in reasons.items():
        leave(handle, reason)
