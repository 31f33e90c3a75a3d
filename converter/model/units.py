"""The unit of a build: one requirement with all its languages, one page or one XML row."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from converter.model.documents import Document
from converter.model.findings import Finding

DOCUMENTS_FOLDER, CODE_FOLDER, RESULTS_FOLDER = SUBFOLDERS = ("documents", "code", "test-results")
LISTINGS_FOLDER = "listings"  # for the units beside pages that only name files, which no report counts

Statement = tuple[NamedNode, NamedNode, NamedNode | Literal]


class Unit(NamedTuple):
    key: str  # unique in its source and folder; names the .ttl file
    fingerprint: bytes  # differs whenever the payload does
    payload: Any
    size: int = 0  # of the payload in bytes, roughly: it keeps batches small
    folder: str = ""  # below the source's own


class FailedUnit(NamedTuple):
    """A unit that is there but cannot be read. It keeps the triples that it last had."""

    key: str
    finding: Finding
    folder: str = ""
    only_if_known: bool = False  # it counts only where a unit, or a folder of them, had this key before
    fails_source: bool = False  # where it counts: it held other units, and nothing tells which


class Description(NamedTuple):
    """What a unit says. Every subject is `iri`, or `iri` with another fragment."""

    iri: str
    triples: list[Statement]  # in a fixed order, grouped by subject, with canonical literals
    findings: Sequence[Finding] = ()  # with an error among them, it is published only if it is new
    checkpoint: bytes | None = None  # what spares work when this unit is next described


@dataclass(frozen=True)
class OpenSource:
    """One source, opened for a build."""

    # All else that the triples depend on. When its repr changes, every unit is redone.
    context: object
    units: Iterable[Unit | FailedUnit]
    # (context, payload) → description, or None for "nothing to say". Pure, and importable by a worker.
    # An InputError fails that unit alone.
    describe: Callable[[Any, Any], Description | None]
    # Completes the payloads of a batch of changed units, so that unchanged ones need not be read.
    load: Callable[[list[Any]], list[Any]] = list
    # Of a loaded payload, where that may exceed its unit's `size`.
    size_of: Callable[[Any], int] = lambda payload: 0
    keep: Callable[[str, bytes], None] | None = None  # is given a unit's key and its description's checkpoint
    total: int | None = None
    commit: str | None = None
    has_uncommitted: bool = False  # some of what is read differs from `commit`
    note: str | None = None
    remarks: Sequence[Finding] = ()  # warnings about the source as a whole
    # A source that can tell what changed since its last checkpoint lists only those units, and names here
    # the (folder, key) of each that it looked at. It may add to them until its units end, but names each
    # once, and before it lists it. None: it lists them all.
    scope: Sequence[tuple[str, str]] | None = None
    checkpoint: bytes | Callable[[], bytes] | None = None  # a function is called after the last unit
    # Stages before `describe`, and like it: each turns a payload into that of the next.
    prepare: Sequence[Callable[[Any, Any], Any]] = ()


class DocumentConverter(NamedTuple):
    """What `converter_for(settings, base_iri, documents)` gives, in the `units.py` of a kind of documents.

    `documents` are there for a first look, and are None unless the settings are new.
    """

    context: object
    describe: Callable[[Any, Any], Description | None]
    unit_of: Callable[[Document], Unit | None]
    notes: Sequence[str] = ()
