"""Which journal a run continues or starts."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from hashlib import sha256
from pathlib import Path

from converter.jobs.rewrite.journal import Journal, JournalHeader, open_journal
from converter.model.documents import SourceOptions
from converter.model.errors import EnvironmentFailure, InputError, UsageError

FOLDER = Path("reqs2ttl-journals")


@contextmanager
def journal_for(
    header: JournalHeader, path: Path | None, *, is_chained: bool, apply: bool
) -> Iterator[Journal | None]:
    """A preview gets only a journal that is there already. One that stays empty is removed."""
    chosen = path or _default_path(header, is_chained)
    if not apply and not chosen.exists():
        yield None
        return
    if is_chained and not path and not chosen.exists():
        # A default journal is found by folder, options and map, so a harmless change would lose it.
        raise UsageError(
            "this map is chained: some new values are old values too, so a second run would map them again. "
            "Add --journal FILE, and name that same file in every run of this map."
        )
    try:
        with open_journal(chosen, create=apply) as journal:
            if journal.header:
                _check_same_run(journal.header, header, chosen, is_chained)
            with _running(journal, header) if apply else nullcontext():
                yield journal
    finally:
        if apply and not path:
            with suppress(OSError):
                FOLDER.rmdir()  # only if it is empty


def check_not_elsewhere(path: Path, source: SourceOptions, map_file: Path | None, apply: bool) -> None:
    """From another working folder, the same relative name would start a second journal."""
    if path.is_absolute() or path.exists():
        return
    location = source.source.partition("?")[0]
    folders = [Path(location.removeprefix("sqlite:///")).parent, *([map_file.parent] if map_file else [])]
    link = _link_to_journal(path, location)
    for other in map(Path.resolve, filter(os.path.isfile, [link, *(folder / path for folder in folders)])):
        with suppress(InputError), open_journal(other) as journal:
            if journal.header and journal.header.source.source.partition("?")[0] == location:
                raise UsageError(
                    f"{other} is from an earlier run on this source, and this map is chained. "
                    "Give --journal that path to continue it, or another name to map the values again."
                )
    if apply and link.is_absolute():  # without a home, "~" stays as it is
        with suppress(OSError):  # a service's home may be read-only
            link.parent.mkdir(0o700, parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(path.absolute())


def _link_to_journal(path: Path, location: str) -> Path:
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    return Path(state, "reqs2ttl/journals", sha256(os.fsencode(f"{location}\0{path}")).hexdigest())


@contextmanager
def _running(journal: Journal, header: JournalHeader) -> Iterator[None]:
    journal.start(header)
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


def _place(source: SourceOptions) -> str:
    names = (source.table or source.records, source.key, source.column)
    return repr([source.source, *((name or "").casefold() for name in names)])


def _check_same_run(stored: JournalHeader, header: JournalHeader, path: Path, is_chained: bool) -> None:
    if _place(stored.source) != _place(header.source):
        options = {name: getattr(stored.source, name) for name in ("table", "records", "key", "column")}
        given = [stored.source.source, *(f"--{name} {value}" for name, value in options.items() if value)]
        difference = f"its run was on {' '.join(given)}"
    elif stored.rewrite_digest != header.rewrite_digest:
        difference = "its run had another map, or other options for it"
    else:
        return
    advice = (
        "Repeat that run as it was, or take it back with `xml undo` before you name a new file: "
        "this map is chained, and would map its values again."
        if is_chained
        else "Name a new file."
    )
    raise UsageError(f"the journal {path} belongs to another source or map: {difference}. {advice}")


def _default_path(header: JournalHeader, is_chained: bool) -> Path:
    label = re.sub(r"[^a-z0-9]+", "-", (header.source.table or Path(header.source.source).name).lower())
    stem = f"{label[:40].strip('-') or 'source'}-{sha256(_place(header.source).encode()).hexdigest()[:8]}"
    numbers = [path.stem.rpartition("-")[2] for path in FOLDER.glob(f"{stem}-*.journal")]
    earlier = sorted((int(number) for number in numbers if number.isdecimal()), reverse=True)
    for number in earlier:
        with open_journal(FOLDER / f"{stem}-{number}.journal") as journal:
            is_same = journal.header and journal.header.rewrite_digest == header.rewrite_digest
            # Where a second run would map values again, even a finished journal keeps it from doing so.
            if is_same if is_chained else journal.header is None or (is_same and not journal.finished):
                return journal.path
    return FOLDER / f"{stem}-{max(earlier, default=0) + 1}.journal"
