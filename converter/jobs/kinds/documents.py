"""Documents as the units of a build."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b

from converter.model.documents import Document, size_of
from converter.model.errors import InputError
from converter.model.findings import Finding
from converter.model.units import FailedUnit, Unit


def units_of(documents: Iterable[Document | Finding]) -> Iterator[Unit | FailedUnit]:
    for document in documents:
        if isinstance(document, Document):
            payload = Document(*document[:4])
            yield Unit(document.key, _fingerprint(document), payload, size_of(document))
        elif document.line:
            # A row whose key cannot be read could be any unit, so none may be taken for deleted.
            raise InputError(document.message, path=document.path, line=document.line)
        elif document.severity == "error":
            yield FailedUnit(document.path, document)


def _fingerprint(document: Document) -> bytes:
    content = document.content
    digest = blake2b(ascii((document.url, document.charset, type(content))).encode(), digest_size=16)
    digest.update(content.encode(errors="surrogatepass") if isinstance(content, str) else content or b"")
    return digest.digest()
