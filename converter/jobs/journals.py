"""Which journal a run continues or starts."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from hashlib import sha256
from pathlib import Path

from converter.model.documents import DocumentSource
from converter.model.errors import EnvironmentFailure, UsageError
from converter.sources.journal import Journal, Subject, open_journal

FOLDER = Path("reqs2ttl-journals")


@contextmanager
def journal_for(
    subject: Subject, path: Path | None, *, repeatable: bool, apply: bool
) -> Iterator[Journal | None]:
    """A preview gets only a journal that is there already. One that stays empty is removed."""
    chosen = path or _default_path(subject, repeatable)
    if not apply and not chosen.exists():
        yield None
        return
    try:
        with open_journal(chosen, create=apply) as journal:
            if journal.subject and _identity(journal.subject) != _identity(subject):
                raise UsageError(f"the journal {chosen} belongs to another source or map; name a new file")
            with _running(journal, subject) if apply else nullcontext():
                yield journal
    finally:
        if apply and not path:
            with suppress(OSError):
                FOLDER.rmdir()  # only if it is empty


@contextmanager
def _running(journal: Journal, subject: Subject) -> Iterator[None]:
    journal.start(subject)
    try:
        yield
        journal.confirm()  # a dataset is written only now
        journal.finish()
    except EnvironmentFailure as error:
        if journal.is_empty():
            raise
        raise EnvironmentFailure(f"{error}\nThe same command resumes the run, from {journal.path}") from None
    finally:
        if journal.is_empty():
            journal.path.unlink()


def _place(source: DocumentSource) -> str:
    names = (source.table, source.key, source.column)
    return repr([source.source, *((name or "").casefold() for name in names)])


def _identity(subject: Subject) -> tuple[str, str]:
    return _place(subject.source), subject.recipe


def _default_path(subject: Subject, repeatable: bool) -> Path:
    label = re.sub(r"[^a-z0-9]+", "-", (subject.source.table or Path(subject.source.source).name).lower())
    stem = f"{label[:40].strip('-') or 'source'}-{sha256(_place(subject.source).encode()).hexdigest()[:8]}"
    numbers = [path.stem.rpartition("-")[2] for path in FOLDER.glob(f"{stem}-*.journal")]
    earlier = sorted((int(number) for number in numbers if number.isdecimal()), reverse=True)
    interrupted = None
    for number in earlier:
        with open_journal(FOLDER / f"{stem}-{number}.journal") as journal:
            if journal.subject is None:
                return journal.path
            if journal.subject.recipe != subject.recipe:
                interrupted = interrupted if journal.finished or journal.is_empty() else journal.path
            # Where a second run would map values again, even a finished journal keeps it from doing so.
            elif not (journal.finished and repeatable):
                return journal.path
    if interrupted and not repeatable:
        raise UsageError(
            f"{interrupted} is from an interrupted run with another map, and this one could map its values "
            "again. Finish or undo that run first, or start afresh with --journal NEW-FILE."
        )
    return FOLDER / f"{stem}-{max(earlier, default=0) + 1}.journal"
