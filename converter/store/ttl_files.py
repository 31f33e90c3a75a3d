"""The .ttl files: each is written aside and then moved into place, so it is always whole."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from urllib.parse import unquote

from converter.store.directory import DataDirectory
from converter.store.turtle import HEADER
from converter.system.permissions import conform, make_folder

_UNSAFE = re.compile(r"^\.|[%/\\\x00-\x1f\x7f\ud800-\udfff]")
_MAX_NAME_BYTES = 240
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC


def file_name(key: str) -> str:
    """Different keys give different names, and none leads out of its folder."""
    name = _UNSAFE.sub(lambda unsafe: "".join(f"%{byte:02X}" for byte in _bytes(unsafe[0])), key)
    if not name or (len(name) * 4 > _MAX_NAME_BYTES and len(name.encode()) > _MAX_NAME_BYTES):
        name = f"{name[:40]}%-{blake2b(_bytes(key), digest_size=16).hexdigest()}"
    return name + ".ttl"


def keys_of(files: list[str], folder: str) -> list[str]:
    """Of those that lie in `folder` itself. A key that was too long for a name comes out cut."""
    names = (file[len(folder) : -len(".ttl")] for file in files)
    return [unquote(name) if "%" in name else name for name in names if "/" not in name]


def enclosing(file: str) -> list[str]:
    """The file that each folder in this file's key would have, were it a key itself."""
    return [file[: slash.start()] + ".ttl" for slash in re.finditer("%2F", file)]


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns}"


def stamp_of(path: str | bytes | os.PathLike[str], folder: int | None = None) -> str | None:
    """What tells that a file was written to, without reading it."""
    try:
        return _stamp(os.lstat(path, dir_fd=folder))
    except (FileNotFoundError, NotADirectoryError):
        return None


def altered_files(root: Path, batch: tuple[str, str]) -> list[str]:
    """Of one of `Ledger.stamps`: the files that no longer have their stamp."""
    files, stamps = (lines.split("\n") for lines in batch)
    if not root.is_dir():
        return files
    folder = os.open(root, os.O_RDONLY)  # to follow the whole path for each file takes twice as long
    try:
        pairs = zip(files, stamps, strict=True)
        return [file for file, stamp in pairs if stamp != stamp_of(file.encode(), folder)]
    finally:
        os.close(folder)


class TtlFiles:
    """Paths are bytes, so that names are UTF-8 on disk whatever the locale."""

    def __init__(self, directory: DataDirectory) -> None:
        self._root = os.fsencode(directory.ttl) + b"/"
        self._staging = os.fsencode(directory.private / "staging") + b"/"
        self.discard_staged()
        self._is_first = not os.path.lexists(directory.ttl)
        self._like = os.stat(directory.ttl if directory.ttl.is_dir() else directory.root)
        self._staged = 0
        self._folders: set[bytes] = set()
        self._is_staging_own = not os.path.lexists(self._staging)

    def stamp(self, file: str) -> str | None:
        return stamp_of(self._root + file.encode())

    def content(self, file: str) -> bytes | None:
        path = self._root + file.encode()
        if not os.path.isfile(path) or os.path.islink(path) or not os.access(path, os.R_OK):
            return None
        with open(path, "rb") as handle:
            return handle.read()

    def exists(self, file: str) -> bool:
        return not self._is_first and os.path.lexists(self._root + file.encode())

    def conform(self, file: str) -> None:
        conform(self._root + file.encode(), self._like)

    def stage(self, file: str, body: bytes) -> str:
        """Writes the file aside. Gives the stamp that it keeps when it is installed."""
        path, content = self._staging + file.encode(), HEADER + body
        self._make_staging_folder(path.rpartition(b"/")[0])
        # Not open(): its buffer and extra system calls would double the time for files this small.
        handle = os.open(path, _CREATE, 0o666)
        try:
            while content:
                content = content[os.write(handle, content) :]
            self._staged += 1
            status = os.fstat(handle)
            conform(path, self._like, status)
            return _stamp(status)
        finally:
            os.close(handle)

    def _make_staging_folder(self, folder: bytes) -> None:
        if folder not in self._folders:
            if folder + b"/" != self._staging:
                self._make_staging_folder(os.path.dirname(folder))
            os.makedirs(folder, exist_ok=True)
            conform(folder, self._like)
            self._folders.add(folder)

    def install(self, files: list[str]) -> None:
        if self._is_first and files:
            self._is_first = False
            if len(files) == self._staged and self._is_staging_own:
                os.rename(self._staging, self._root)
                self._folders.clear()
                return
        for folder in {file.rpartition("/")[0] for file in files}:
            make_folder((self._root + folder.encode()).rstrip(b"/"))
        for name in map(str.encode, files):
            os.replace(self._staging + name, self._root + name)

    def delete(self, files: list[str]) -> None:
        for file in files:
            with suppress(FileNotFoundError):
                os.unlink(self._root + file.encode())
        folders = {
            "/".join(file.split("/")[:depth]) for file in files for depth in range(1, file.count("/") + 1)
        }
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):  # it stays while it holds anything
                os.rmdir(self._root + folder.encode())

    def discard_staged(self) -> None:
        for folder, _, names in os.walk(self._staging, topdown=False):
            with suppress(OSError):
                for name in names:
                    if name.endswith(b".ttl"):
                        os.unlink(os.path.join(folder, name))
                os.rmdir(folder)

    def with_header(self, folders: Collection[str]) -> Iterator[tuple[str, bytes]]:
        """(file, body) of each that bears the header and lies right in one of `folders`."""
        for folder in sorted(folders):
            path = self._root + folder.encode()
            for name in sorted(os.listdir(path)) if os.path.isdir(path) else ():
                file = folder + name.decode(errors="replace")
                if file.endswith(".ttl") and (content := self.content(file) or b"").startswith(HEADER):
                    yield file, content[len(HEADER) :]
