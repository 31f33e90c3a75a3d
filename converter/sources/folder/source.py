"""A file or a folder as a source."""

from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from converter.model.errors import EnvironmentFailure, InputError
from converter.sources.base import Documents, Source, Writer
from converter.sources.compression import format_suffix
from converter.sources.copies import Add, copy_as_files, copy_folder
from converter.sources.dataset.file import DATASET_SUFFIXES
from converter.sources.dataset.opening import missing_column, refuse_export
from converter.sources.folder.files import lacks_documents, list_folder, read_file, read_folder
from converter.sources.folder.writer import FolderWriter

_LINKS_NAMED = 5


class FileSource(Source):
    is_single = keys_are_paths = True

    def _read(self, suffixes: Collection[str], with_fields: bool) -> Documents:
        path = Path(self.options.source)
        if format_suffix(path) in {*DATASET_SUFFIXES, ".json"}.difference(suffixes):
            raise missing_column(path)
        if ".xml" not in suffixes:
            refuse_export(path)
        yield read_file(path, self.options.base_url)

    def writer(self) -> AbstractContextManager[Writer]:
        return nullcontext(FolderWriter(Path(self.options.source).parent))

    def copy(self, destination: Path, suffix: str) -> AbstractContextManager[Add]:
        return copy_as_files(lambda _: destination, self.path)


class FolderSource(Source):
    keys_are_paths = True

    def _read(self, suffixes: Collection[str], with_fields: bool) -> Documents:
        return read_folder(Path(self.options.source), suffixes, self.options.base_url)

    def survey(self, suffixes: Collection[str]) -> str | None:
        has_documents, links = False, []
        for entry in list_folder(Path(self.options.source), suffixes):
            if isinstance(entry, str):
                has_documents = True
            elif entry.severity == "error":
                raise EnvironmentFailure(f"cannot read the folder {entry.path}: {entry.message}")
            else:
                links.append(entry.path)
        more = f" and {len(links) - _LINKS_NAMED:,} more" if len(links) > _LINKS_NAMED else ""
        note = f"symbolic links are not followed: {', '.join(links[:_LINKS_NAMED])}{more}" if links else None
        if not has_documents:
            message = lacks_documents(suffixes)
            raise InputError(f"{message}; {note}" if note else message, path=self.options.source)
        return note

    def writer(self) -> AbstractContextManager[Writer]:
        return nullcontext(FolderWriter(Path(self.options.source)))

    def copy(self, destination: Path, suffix: str) -> AbstractContextManager[Add]:
        return copy_folder(Path(self.options.source), destination)
