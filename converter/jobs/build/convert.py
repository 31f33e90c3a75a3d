"""A batch of units → their Turtle. This is what a build's workers run."""

from collections.abc import Callable
from typing import Any, NamedTuple

from converter.model.errors import InputError
from converter.model.findings import Finding, unreadable
from converter.model.units import Description
from converter.store.ledger import LedgerEntry
from converter.store.turtle import checksum, turtle_body

Describe = Callable[[Any, Any], Description | None]
# (file, key, fingerprint, payload)
Task = tuple[str, str, bytes, Any]


class NoTriples(NamedTuple):
    """A unit with nothing to say."""

    file: str


class Failed(NamedTuple):
    file: str
    finding: Finding


def convert_batch(how: tuple[Describe, object], tasks: list[Task]) -> list[LedgerEntry | NoTriples | Failed]:
    describe, context = how
    results: list[LedgerEntry | NoTriples | Failed] = []
    for file, key, fingerprint, payload in tasks:
        try:
            description = describe(context, payload)
        except InputError as error:
            results.append(Failed(file, unreadable(error, key)))
            continue
        if description is None:
            results.append(NoTriples(file))
        else:
            body = turtle_body(description.triples)
            iri = description.iri.partition("#")[0]
            results.append(
                LedgerEntry(file, iri, fingerprint, body, checksum(body), tuple(description.findings))
            )
    return results
