"""One build's change to the data directory: collect units, then commit them all or none."""

import json
import shutil
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import pyoxigraph

from converter.model.credentials import known_secrets
from converter.model.vocabulary import DCTERMS
from converter.store import generations
from converter.store.catalog import CATALOG_FILES, CATALOG_VERSION, CatalogEntry, catalog_entry
from converter.store.changed_nodes import MOST_CHANGED_UNITS, save_changes
from converter.store.directory import ABOUT_FILE, FINDINGS_FILE, DataDirectory
from converter.store.generations import Loader
from converter.store.ledger import Holder, Ledger, LedgerEntry
from converter.store.ttl_files import TtlFiles, altered_files, file_name
from converter.store.turtle import HEADER, MARK, checksum, quads_of
from converter.system.permissions import inherit, make_folder

# Oxigraph never frees deleted strings, and each patch leaves files. Now and then the store starts afresh.
_MOST_PATCHES = 100
_LEAST_CHURN = 300
_MOST_PATCHED_UNITS = 20_000

# (function, context, batches) → `function(context, batch)` for each, perhaps from other processes.
MapBatches = Callable[[Callable[[Any, Any], Any], Any, Iterable[Any]], Iterator[Any]]


class Update:
    def __init__(
        self,
        directory: DataDirectory,
        ledger: Ledger,
        full: bool,
        folders: Collection[str],
        map_batches: MapBatches,
    ) -> None:
        self.ledger = ledger
        self.sources: set[str] = set()
        self.directory = directory
        self._files = TtlFiles(directory)
        self._recent: list[str] = (ledger.note("generations") or "").split()
        self._base = self._intact_generation()
        if not self._recent:
            self._adopt_files(folders)
        # Another release, or a lost ledger, may have left units that the catalog does not know.
        if ledger.note("catalog") != _catalog_state(ledger):
            ledger.redo_catalog(_catalog_entry)
        self.restored = self._finish_last_build(map_batches, read_all=full)
        if full:
            self._base = None
        self._loader = None if self._base else Loader(generations.new_folder(directory))

    def set_sources(self, keys: Collection[str]) -> None:
        """Those of this build. Others may take over the units of one that has left, so its notes go."""
        self.sources = set(keys)
        for note in ("memo ", "outline ", "read ", "commit "):
            self.ledger.drop_notes(note, but=keys)
        make_folder(self.directory.caches)

    def put(self, source: str, entry: LedgerEntry) -> str | None:
        """Adds or replaces a unit, or says what holds its file or IRI."""
        holders = self.ledger.holders(entry.file, entry.iri)
        for holder in holders:
            if holder.source in self.sources and (holder.source, holder.file) != (source, entry.file):
                return _clash(holder, entry)
        if all(holder.file != entry.file for holder in holders) and self._is_in_the_way(entry):
            return f"ttl/{entry.file} is in the way, and reqs2ttl did not write it"
        if [(holder.file, holder.checksum) for holder in holders] == [(entry.file, entry.checksum)]:
            self.ledger.keep(holders[0], source, entry)
            return None
        for holder in holders:
            self.ledger.remove(holder.file)
        self.ledger.add(source, entry, self._files.stage(entry.file, entry.body))
        if self._loader:
            self._loader.add(entry.body)
        return None

    def _is_in_the_way(self, entry: LedgerEntry) -> bool:
        """Whether a file that the ledger does not know is there, other than a version of this very unit."""
        if not self._files.exists(entry.file) or self.ledger.was_removed(entry.file):
            return False
        content = self._files.content(entry.file) or b""
        if not content.startswith(MARK):
            return True
        iri, _ = _identity(content)
        return iri is not None and iri.casefold() != entry.iri.casefold()

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """If the block fails, none of its units are published."""
        try:
            with self.ledger.all_or_nothing():
                yield
        except BaseException:
            self.stop_loading()
            raise

    def commit(
        self, about: dict[str, Any], gate: Callable[[Path], None] | None, is_whole: bool
    ) -> tuple[int, int]:
        """Gives the numbers of files written and deleted. If `gate` raises, nothing changes."""
        written, removed, digest = self.ledger.settle()
        self.ledger.set_note("catalog", _catalog_state(self.ledger))
        notes = {
            ABOUT_FILE: json.dumps(about | {"digest": digest, "catalog": CATALOG_VERSION}),
            FINDINGS_FILE: json.dumps(self.ledger.findings()),
        }
        purged = set(json.loads(self.ledger.note("purged") or "[]"))
        is_first = not (self._recent or removed)
        due = _purges(is_whole or is_first) - purged
        must_purge = bool(due) and not is_first
        if must_purge:
            self._base = None
        if not self._base:  # what starts afresh is also checked afresh
            shutil.rmtree(self.directory.checked, ignore_errors=True)
        metadata_changed = not self._base or any(
            (self._base / name).read_text() != text for name, text in notes.items()
        )
        # A first build that failed altogether publishes nothing: an empty store would give wrong answers.
        if (written or removed or metadata_changed) and (is_whole or self._recent or self.ledger.count()):
            folder = self._next_generation(len(written) + len(removed))
            for name, text in notes.items():
                (folder / name).write_text(text)
            if gate:
                gate(folder)
            inherit(folder)
            self._recent = [folder.name] if must_purge else [*self._recent[-9:], folder.name]
            self.ledger.set_note("generations", " ".join(self._recent))
            self.ledger.set_note("inventory", generations.inventory(folder))
        elif gate and self._base:
            gate(self._base)
        self.ledger.commit()
        # From here on, a kill loses nothing: the next build starts by finishing these steps.
        if self._recent:
            generations.switch_to(self.directory, self._recent[-1])
        self._files.install(written)
        self._files.delete(self.ledger.take_removals())
        if must_purge:
            self.ledger.erase_deleted()
        self.ledger.set_note("purged", json.dumps(sorted(purged | due)))
        self.ledger.commit()
        return len(written), len(removed)

    def stop_loading(self) -> None:
        if self._loader:
            self._loader.close()
            self._loader = None

    def tidy(self) -> None:
        self.stop_loading()
        self._files.discard_staged()
        generations.sweep(self.directory, self._recent)

    def _intact_generation(self) -> Path | None:
        folder = self.directory.generations / self._recent[-1] if self._recent else None
        return folder if folder and generations.inventory(folder) == self.ledger.note("inventory") else None

    def _finish_last_build(self, map_batches: MapBatches, read_all: bool) -> int:
        """Brings the link and the files in line with the ledger, after a kill or someone's edit."""
        if self._base:
            inherit(self._base)
            generations.switch_to(self.directory, self._base.name)
        self._files.delete(self.ledger.take_removals())
        stamp_now, restored = self._files.stamp, []
        altered = chain.from_iterable(map_batches(altered_files, self.directory.ttl, self.ledger.stamps()))
        for file in self.ledger.files() if read_all else list(altered):
            body = self.ledger.body(file)
            if self._files.content(file) == HEADER + body:
                self.ledger.set_stamp(file, str(stamp_now(file)))
                self._files.conform(file)
            else:
                self.ledger.set_stamp(file, self._files.stage(file, body))
                restored.append(file)
        self._files.install(restored)
        return len(restored)

    def _adopt_files(self, folders: Collection[str]) -> None:
        """With the ledger lost, the files are all that is left of what the sources last said."""
        for file, body in self._files.with_header(folders):
            iri, identifier = _identity(HEADER + body)
            is_copy = identifier is not None and file_name(identifier) != file.rpartition("/")[2]
            if iri and not is_copy and not self.ledger.holders(file, iri):
                entry = LedgerEntry(file, iri, b"", body, checksum(body), ())
                self.ledger.add("", entry, str(self._files.stamp(file)))
        self.ledger.settle()
        self.ledger.commit()

    def _next_generation(self, changes: int) -> Path:
        ledger = self.ledger
        patches, churn = (ledger.note("patches") or 0) + 1, (ledger.note("churn") or 0) + changes
        needs_reload = patches > _MOST_PATCHES or churn > max(_LEAST_CHURN, ledger.count() // 8)
        if self._base and not needs_reload and changes <= _MOST_PATCHED_UNITS:
            folder = generations.new_folder(self.directory)
            bodies = list(ledger.replaced_bodies()), list(ledger.bodies(changed=True))
            fill: Callable[[], None] = partial(generations.patch, self._base, folder, *bodies)
        else:
            missing = ledger.bodies(changed=False)
            if not self._loader:
                self._loader = Loader(generations.new_folder(self.directory))
                missing = chain(missing, ledger.bodies(changed=True))
            for body in missing:
                self._loader.add(body)
            fill, folder, patches, churn = self._loader.finish, self._loader.folder, 0, 0
        with ThreadPoolExecutor(1) as thread:  # Oxigraph and SQLite each have a core
            filling, catalog = thread.submit(fill), ledger.catalog()
            filling.result()
        for name, lines in zip(CATALOG_FILES, catalog, strict=True):
            (folder / name).write_bytes(lines)
        if self._base and changes <= MOST_CHANGED_UNITS:
            save_changes(self._base, folder, ledger.replaced_bodies(), ledger.bodies(changed=True))
        ledger.set_note("patches", patches)
        ledger.set_note("churn", churn)
        return folder


@contextmanager
def open_update(
    directory: DataDirectory, full: bool, folders: Collection[str], map_batches: MapBatches
) -> Iterator[Update]:
    """Needs the build lock. `folders` are those below ttl/ that this directory's builds write to."""
    ledger = Ledger(ledger_file(directory))
    try:
        inherit(ledger_file(directory))
        ledger.begin()
        update = Update(directory, ledger, full, folders, map_batches)
        try:
            yield update
        finally:
            update.tidy()
    finally:
        ledger.close()


def ledger_file(directory: DataDirectory) -> Path:
    return directory.private / "ledger.sqlite"


def is_damage(error: sqlite3.Error) -> bool:
    """As opposed to a full or read-only disk, which SQLite reports as a subclass."""
    return type(error) is sqlite3.DatabaseError


def _purges(is_whole: bool) -> set[str]:
    """Reasons to erase, once each, what earlier builds have left: they may have stored a secret.

    0.1.0 knew fewer secrets' names, and a parameter may have been written out before a variable gave it.
    A source that fails keeps its old triples, so the first build without a failure erases again.
    """
    reasons = {"names", *(secret.before.partition("=")[0] + "=" for secret in known_secrets())}
    return reasons | {f"{reason} in all sources" for reason in reasons if is_whole}


def _catalog_state(ledger: Ledger) -> str:
    return f"{CATALOG_VERSION} {ledger.note('digest')}"


def _catalog_entry(body: bytes) -> CatalogEntry | None:
    if b"oslc_rm:Requirement " not in body:
        return None
    return catalog_entry(quad.triple for quad in quads_of([body]))


def _identity(turtle: bytes) -> tuple[str | None, str | None]:
    """The IRI of a file's unit, without its fragment, and its identifier."""
    try:
        first, *_ = triples = list(pyoxigraph.parse(turtle, pyoxigraph.RdfFormat.TURTLE))
    except (SyntaxError, ValueError):
        return None, None
    names = (
        value.value
        for subject, predicate, value, _ in triples
        if subject == first.subject and predicate == DCTERMS.identifier
    )
    return str(first.subject)[1:-1].partition("#")[0], next(names, None)


def _clash(holder: Holder, entry: LedgerEntry) -> str:
    if holder.file == entry.file:
        return f"ttl/{entry.file} already comes from {holder.source}: set a name and an iri_template"
    return f"<{entry.iri}> is already the IRI of ttl/{holder.file}: rename one, or change the iri_template"
