"""The drawing of what links to a requirement, and what it links to."""

from typing import NamedTuple

from converter.graph.build import Build
from converter.graph.documents import document
from converter.graph.subjects import Subject
from converter.model.vocabulary import DCTERMS, OSLC_RM

_MOST_A_SIDE = 8
_ROW_HEIGHT = 46
_LABEL_LENGTH = 20

_INCOMING = {OSLC_RM.uses: "uses", DCTERMS.references: "refers to", DCTERMS.hasPart: "has part"}
_OUTGOING = {DCTERMS.references: "refers to", DCTERMS.hasPart: "has part"}


class DrawnBox(NamedTuple):
    subject: Subject | None  # None for the box that counts the rest
    label: str
    relation: str
    y: float


class Drawing(NamedTuple):
    label: str
    incoming: list[DrawnBox]
    outgoing: list[DrawnBox]
    height: int


def draw_links(build: Build, subject: Subject) -> Drawing | None:
    incoming = [(iri, verb) for predicate, verb in _INCOMING.items() for iri in subject.linking(predicate)]
    outgoing = [(iri, verb) for predicate, verb in _OUTGOING.items() for iri in subject.values(predicate)]
    if not incoming and not outgoing:
        return None
    height = _ROW_HEIGHT * min(_MOST_A_SIDE, max(len(incoming), len(outgoing)))
    sides = (_boxes(build, links, height) for links in (incoming, outgoing))
    return Drawing(_shortened(subject.name), next(sides), next(sides), height)


def _boxes(build: Build, links: list[tuple[str, str]], height: int) -> list[DrawnBox]:
    shown = links if len(links) <= _MOST_A_SIDE else links[: _MOST_A_SIDE - 1]
    top = (height - _ROW_HEIGHT * (min(len(links), _MOST_A_SIDE) - 1)) / 2
    boxes = []
    for row, (iri, verb) in enumerate(shown):
        subject = document(build, iri) if verb == _INCOMING[OSLC_RM.uses] else build.subject(iri)
        boxes.append(DrawnBox(subject, _shortened(subject.name), verb, top + row * _ROW_HEIGHT))
    if rest := len(links) - len(shown):
        boxes.append(DrawnBox(None, f"{rest:,} more", "", top + len(shown) * _ROW_HEIGHT))
    return boxes


def _shortened(name: str) -> str:
    name = name.rpartition("/")[2]
    return name if len(name) <= _LABEL_LENGTH else f"{name[: _LABEL_LENGTH - 1]}…"
