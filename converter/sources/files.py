"""Documents in a folder, and files that are replaced in one step."""

import os
import stat
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote, urlsplit

from converter.model.documents import Document, check_size
from converter.model.errors import EnvironmentFailure, InputError
from converter.model.findings import Finding, unreadable

DRAFT_SUFFIX = ".reqs2ttl-draft"


def read_file(path: Path, base_url: str | None) -> Document | Finding:
    if base_url and not _names_a_page(base_url, path):
        base_url = _address(base_url, path.name)
    return _read(str(path), path.name, base_url)


def read_folder(
    folder: Path, suffixes: Collection[str], base_url: str | None
) -> Iterator[Document | Finding]:
    """The files with one of these endings, in a fixed order. Hidden files and folders are left out."""
    endings = tuple(suffixes)
    root = folder.resolve()

    def walk(prefix: str) -> Iterator[Document | Finding]:
        with os.scandir(root / prefix) as entries:
            names = sorted(entry.name for entry in entries if not entry.name.startswith("."))
        for name in names:
            key = prefix + name
            path = f"{root}/{key}"
            try:
                mode = os.lstat(path).st_mode
            except FileNotFoundError:
                continue
            if stat.S_ISDIR(mode):
                yield from walk(f"{key}/")
            elif stat.S_ISREG(mode) and name.lower().endswith(endings):
                yield _read(path, key, base_url and _address(base_url, key))
            elif stat.S_ISLNK(mode) and (name.lower().endswith(endings) or os.path.isdir(path)):
                yield Finding("symbolic-link", "warning", key, None, "a symbolic link is not followed")

    return walk("")


def _names_a_page(url: str, path: Path) -> bool:
    parts = urlsplit(url)
    return bool(parts.query) or Path(parts.path).suffix.lower() in {path.suffix.lower(), ".html", ".php"} - {
        ""
    }


def _address(base_url: str, key: str) -> str:
    return f"{base_url.rstrip('/')}/{quote(os.fsencode(key), safe='/!$&()*+,;=:@')}"


def _read(path: str, key: str, url: str | None) -> Document | Finding:
    try:
        with open(path, "rb", buffering=0) as file:
            check_size(os.fstat(file.fileno()).st_size)
            return Document(key, file.readall(), url, handle=os.fsencode(key))
    except InputError as error:
        return unreadable(error, key)
    except OSError as error:
        return unreadable(InputError(error.strerror or str(error)), key)


@contextmanager
def replacing(
    path: Path, *, durable: bool = True, last_check: Callable[[], None] = lambda: None
) -> Iterator[BinaryIO]:
    """A file that takes the path's place, with its mode and owner, once the block has ended well."""
    path = path.resolve()
    # A fixed name, so that the next run clears away what a killed one left.
    draft = path.with_name(f".{path.name[-50:]}{DRAFT_SUFFIX}")
    try:
        draft.unlink(missing_ok=True)
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                original = path.stat()
                os.fchmod(file.fileno(), stat.S_IMODE(original.st_mode))
                with suppress(PermissionError):
                    os.fchown(file.fileno(), original.st_uid, original.st_gid)
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        last_check()
        os.replace(draft, path)
    except BaseException as error:
        with suppress(OSError):
            draft.unlink()
        if isinstance(error, OSError):
            raise EnvironmentFailure(f"cannot write {path}: {error.strerror or error}") from None
        raise
