"""What every kind of source can do. `resolve.py` picks the kind."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol

from converter.model.documents import Content, Document, Edit, Handle, SourceOptions
from converter.model.errors import UsageError
from converter.model.findings import Finding
from converter.sources.copies import Add, copy_by_key

if TYPE_CHECKING:
    from converter.sources.row_changes import RowChanges

# Given a change and what someone else has written since it was made: the change to make instead, if any.
Settle = Callable[[Edit, Content], Edit | None]
Documents = Iterator[Document | Finding]


class Writer(Protocol):
    @property
    def writes_at_once(self) -> bool:
        """False if nothing is written until the writer is closed."""

    @property
    def spellings(self) -> dict[Handle, str]:
        """Where a value can be escaped in several ways, `swap` notes here how each old one was.

        One that is put here beforehand is written as the new value, which makes an undo exact.
        """

    def swap(self, changes: Sequence[Edit], settle: Settle) -> dict[Handle, str]:
        """Writes each change whose document still has the old content, and asks `settle` about the others.

        A document that is gone has the content None. Gives the reason for each change that was refused.
        """


@dataclass(frozen=True)
class Source(ABC):
    options: SourceOptions

    is_single: ClassVar = False  # it is one document
    has_rows: ClassVar = False
    keys_are_paths: ClassVar = False

    @property
    def path(self) -> Path | None:
        """The file or folder that holds the documents. None if a server does."""
        return Path(self.options.source)

    @property
    def location(self) -> str:
        """What finds the source from any folder, without a password."""
        path = Path(self.options.source)
        return str(path.resolve() if path.is_dir() else path.parent.resolve() / path.name)

    @property
    def origin(self) -> str:
        """Equal for two runs on the same documents."""
        return repr([self.location, self.options.table or self.options.records, self.options.column])

    @property
    def is_writable(self) -> bool:
        return not self.options.fetch

    def documents(self, suffixes: Collection[str], *, with_fields: bool = False) -> Documents:
        """Streams the documents, with a finding in the place of each that cannot be read.

        `suffixes` picks a folder's files. What is wrong with the source as a whole is raised at once.
        """
        documents = self._read(suffixes, with_fields)
        if self.options.fetch:
            from converter.sources.http.column import fetch_documents

            documents = fetch_documents(documents, self.options)
        return chain(list(islice(documents, 1)), documents)

    @abstractmethod
    def _read(self, suffixes: Collection[str], with_fields: bool) -> Documents: ...

    def portions(self, suffixes: Collection[str]) -> Iterator[Iterable[Document | Finding]] | None:
        """The documents in portions that other processes can finish reading, where that saves time."""
        return None

    def only_changed(self, changes: "RowChanges") -> "Source | None":
        """For a build: this source without the rows that are as they were. None if it cannot tell."""
        return None

    def survey(self, suffixes: Collection[str]) -> str | None:
        """For a build: a note on what is left out. Refuses a source whose documents may only seem gone."""
        return None

    def columns_and_key(self) -> tuple[Sequence[str], str | None]:
        return ["document"], "document"

    def key_of(self, handle: Handle) -> str:
        return os.fsdecode(handle) if isinstance(handle, bytes) else str(handle)

    def writer(self) -> AbstractContextManager[Writer]:
        """For changes in place. It refuses a key that is not unique, and writes nothing by itself."""
        raise UsageError("downloaded pages are only a copy of the server's, and cannot be changed in place")

    def copy_needs_fields(self, destination: Path) -> bool:
        return False

    def copy(self, destination: Path, suffix: str) -> AbstractContextManager[Add]:
        """For a full copy with changed documents. `suffix` is that of a file made for a row or URL."""
        return copy_by_key(self.path, destination, suffix)
