"""A unit's triples as the text of its .ttl file."""

from collections.abc import Iterable
from hashlib import blake2b

from pyoxigraph import RdfFormat, Triple, serialize

from converter.model.vocabulary import PREFIXES

_WRITTEN_PREFIXES = {name: iri for name, iri in PREFIXES.items() if name not in ("rdf", "rdfs")}
_PREFIX_LINES = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in _WRITTEN_PREFIXES.items()).encode()

# The mark by which a build knows its own files when it has lost its ledger.
MARK = b"# Written by reqs2ttl, which restores this file if it is edited.\n"
HEADER = MARK + _PREFIX_LINES + b"\n"


def turtle_body(triples: Iterable[Triple]) -> bytes:
    """What follows the header. Any number of bodies can follow one header."""
    text = serialize(triples, format=RdfFormat.TURTLE, prefixes=_WRITTEN_PREFIXES)
    assert text is not None
    return text[len(_PREFIX_LINES) :]


def checksum(body: bytes) -> bytes:
    return blake2b(body, digest_size=16).digest()
