"""What [[html]] and [[xml]] have in common: a unit for each document."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from converter.model.documents import Document
from converter.model.findings import Finding
from converter.model.units import FailedUnit, Unit
from converter.sources.folder.files import OUTSIDE_LINK

_MOVED_OUT = (
    "documents were here, and now a symbolic link leads out of the folder: bring them back, or remove it"
)


def document_units(
    documents: Iterable[Document | Finding], unit_of: Callable[[Document], Unit | None]
) -> Iterator[Unit | FailedUnit]:
    for document in documents:
        if isinstance(document, Document):
            if unit := unit_of(document):
                yield unit
        elif document.severity == "error":
            yield FailedUnit(document.path, document)
        elif document.code == OUTSIDE_LINK:
            finding = replace(document, severity="error", message=_MOVED_OUT)
            yield FailedUnit(document.path, finding, only_if_known=True)
