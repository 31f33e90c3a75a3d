"""Opening one source of a build, with what it kept from the last, so that it can fail alone."""

import os
import pickle
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from hashlib import blake2b
from importlib import import_module
from pathlib import Path
from typing import Any

from converter.jobs.build.context import BuildOptions, SourceContext
from converter.jobs.build.entries import SourceResult
from converter.jobs.build.kinds import Kind
from converter.jobs.build.settings import BuildSource, Settings
from converter.jobs.workers.fingerprint import code_fingerprint
from converter.model.credentials import redact
from converter.model.errors import DamagedCache, Reqs2ttlError
from converter.model.units import OpenSource
from converter.store.ledger import Ledger
from converter.store.ttl_files import keys_of
from converter.store.update import Update, is_damage

_Sync = Callable[[BuildSource, Update, Settings, BuildOptions], SourceResult]


def isolated(
    sync: _Sync, source: BuildSource, update: Update, settings: Settings, options: BuildOptions
) -> SourceResult:
    """A source that fails is rolled back. One whose cache is damaged gets a second try without it."""
    cache = update.directory.cache(source.key)

    def attempt() -> SourceResult:
        try:
            with update.all_or_nothing():
                return sync(source, update, settings, options)
        except Reqs2ttlError as error:
            return SourceResult(source, error=error)

    try:
        if not isinstance((result := attempt()).error, DamagedCache):
            return result
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
    # Damage that SQLite meets again is the ledger's, which `run.py` then makes anew.
    _discard(cache)
    return attempt()


def open_source(
    source: BuildSource, update: Update, settings: Settings, options: BuildOptions
) -> AbstractContextManager[OpenSource]:
    key, saved = _cache_key(source, settings), update.ledger.note(f"memo {source.key}")
    checkpoint = saved[len(key) :] if saved and saved.startswith(key) and not options.full else None
    linked = settings.linked_sources
    others = (outline_of(each, update.ledger) for each in linked if each is not source)
    context = SourceContext(
        source.kind.package,
        settings.base_iri,
        update.directory.cache(source.beside or source.key),
        options.workers,
        checkpoint,
        is_full=options.full,
        is_fetched=bool(source.beside) or source in linked,
        outlines=[outline for _, outline in filter(None, others)] if source in linked else None,
        label=source.label,
        kinds=frozenset(each.kind.name for each in settings.sources),
        requirement_ids=partial(_requirement_ids, settings, update.ledger),
    )
    opened: AbstractContextManager[OpenSource] = import_module(source.kind.opener).open_source(
        source.settings, context
    )
    return opened


def outline_of(source: BuildSource, ledger: Ledger) -> tuple[str, Any] | None:
    """Its version and the outline, as `outlines.py` saved them with this code."""
    key, saved = kind_fingerprint(source.kind).encode(), ledger.note(f"outline {source.key}")
    return pickle.loads(saved[len(key) :]) if saved and saved.startswith(key) else None


def _requirement_ids(settings: Settings, ledger: Ledger) -> list[str]:
    sources = (source for source in settings.sources if source.kind.name == "requirements")
    return [key for source in sources for key in keys_of(ledger.files(source.key), source.folder())]


def save_checkpoint(result: SourceResult, opened: OpenSource, update: Update, settings: Settings) -> None:
    source, is_whole = result.source, not (result.failed or result.conflicts)
    checkpoint = opened.checkpoint() if callable(opened.checkpoint) else opened.checkpoint
    saved = _cache_key(source, settings) + checkpoint if is_whole and checkpoint else None
    update.ledger.set_note(f"memo {source.key}", saved)
    if is_whole:
        update.ledger.set_note(f"read {source.key}", 1)
    reservations = ["with uncommitted changes"] * opened.has_uncommitted
    reservations += ["without what could not be read"] * bool(result.failed)
    update.ledger.set_note(
        f"commit {source.key}", opened.commit and f"{opened.commit} {', '.join(reservations)}"
    )


def unit_prefix(source: BuildSource, opened: OpenSource) -> bytes:
    return _digest(kind_fingerprint(source.kind), repr(opened.context))[:8]


def kind_fingerprint(kind: Kind) -> str:
    """Of all the code that makes its triples, and of no other."""
    return code_fingerprint(kind.package, kind.opener, "converter.store.turtle")


def _cache_key(source: BuildSource, settings: Settings) -> bytes:
    return _digest(kind_fingerprint(source.kind), settings.base_iri, redact(repr(source.settings)))


def _discard(cache: Path) -> None:
    shutil.rmtree(cache, ignore_errors=True)
    if cache.exists():  # another user's killed build left it, and a build that may delete it will
        cache.rename(cache.with_name(os.urandom(8).hex()))


def _digest(*parts: str) -> bytes:
    return blake2b("\0".join(parts).encode(errors="backslashreplace"), digest_size=16).digest()
