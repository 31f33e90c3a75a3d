"""The whole graph in an RDF syntax."""

from typing import BinaryIO, cast

from pyoxigraph import DefaultGraph, QuerySolutions, RdfFormat, Store

from converter.model.errors import InputError
from converter.model.vocabulary import PREFIXES

# Oxigraph would write both of these, as a file that no XML parser reads.
_FORBIDDEN_CHARACTER = r"""SELECT ?subject ?property {
  ?subject ?property ?value
  FILTER (isLiteral(?value) && REGEX(STR(?value), "[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x{fffe}\\x{ffff}]"))
} LIMIT 1"""
_NO_ELEMENT_NAME = r"""SELECT ?property {
  { SELECT DISTINCT ?property { ?subject ?property ?value } }
  FILTER (!REGEX(STR(?property), "[\\p{L}_][\\w.-]*$"))
} LIMIT 1"""


def write_rdf(syntax: RdfFormat, store: Store, output: BinaryIO) -> None:
    store.dump(output, syntax, from_graph=DefaultGraph(), prefixes=PREFIXES)


def write_rdf_xml(store: Store, output: BinaryIO) -> None:
    advice = "Export to .ttl, .nt or .jsonld instead."
    for subject, name in cast(QuerySolutions, store.query(_FORBIDDEN_CHARACTER)):
        raise InputError(f"XML cannot hold a control character in the {name} of {subject}. {advice}")
    for (name,) in cast(QuerySolutions, store.query(_NO_ELEMENT_NAME)):
        raise InputError(f"RDF/XML cannot write {name}, since it does not end in an XML name. {advice}")
    write_rdf(RdfFormat.RDF_XML, store, output)
