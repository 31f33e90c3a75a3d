"""A unit's triples as the text of its .ttl file."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import blake2b

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from converter.model.units import Statement
from converter.model.vocabulary import PREFIXES, RDF, prefixed

_WRITTEN_PREFIXES = {name: iri for name, iri in PREFIXES.items() if name not in ("rdf", "rdfs")}
_PREFIX_LINES = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in _WRITTEN_PREFIXES.items()).encode()
_NAMESPACES = tuple(f"<{iri}" for iri in _WRITTEN_PREFIXES.values())
_TYPED = ('"', ">")
_PLAIN_NAME = re.compile(r"\w+:[A-Za-z][A-Za-z0-9_-]*")

# The mark by which a build knows its own files when it has lost its ledger.
MARK = b"# Written by reqs2ttl, which restores this file if it is edited.\n"
HEADER = MARK + _PREFIX_LINES + b"\n"


def turtle_body(triples: Iterable[Statement]) -> bytes:
    """What follows the header. Any number of bodies can follow one header.

    Oxigraph checks and escapes each term. Only the punctuation is ours: to make its Triple objects and
    serialize them takes twice as long.
    """
    pieces = []
    last_subject = last_predicate = None
    for subject, predicate, value in triples:
        if subject != last_subject:
            pieces.append(f" .\n{subject!s} {_verb(predicate)} ")
        else:
            pieces.append(f" ;\n\t{_verb(predicate)} " if predicate != last_predicate else " , ")
        last_subject, last_predicate = subject, predicate
        text = str(value)
        pieces.append(
            _short(value) if text.startswith(_NAMESPACES) or (text[0], text[-1]) == _TYPED else text
        )
    return ("".join(pieces)[3:] + " .\n").encode()


@lru_cache(maxsize=4096)
def _verb(predicate: NamedNode) -> str:
    return "a" if predicate == RDF.type else _short(predicate)


@lru_cache(maxsize=4096)
def _short(term: NamedNode | Literal) -> str:
    """An IRI, or a literal's datatype, by its prefix."""
    text = str(term)
    start = text.rindex("<")
    name = prefixed(text[start + 1 : -1], _WRITTEN_PREFIXES)
    return text[:start] + name if name and _PLAIN_NAME.fullmatch(name) else text


def quads_of(bodies: Iterable[bytes]) -> Iterator[Quad]:
    # Lenient: every IRI and language tag was checked when its term was made.
    return parse(b"".join([HEADER, *bodies]), RdfFormat.TURTLE, lenient=True)


def checksum(body: bytes) -> bytes:
    return blake2b(body, digest_size=16).digest()
