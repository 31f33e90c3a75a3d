"""The folder of a static site, which may hold other people's files too.

Changed files are written aside. Only when all are ready, and nothing is in their way, are they moved into
place. A list in the folder tells the next run which files are ours.
"""

import json
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from converter.model.errors import EnvironmentFailure, UsageError, refuse_newer
from converter.model.findings import Finding
from converter.system.files import write_whole
from converter.system.locks import locked

LIST_FILE = ".reqs2ttl-site.json"
_STAGING = ".reqs2ttl-site-staging"
_FORMAT_VERSION = 1


class ReadyFile(NamedTuple):
    name: str
    digest: str
    is_staged: bool  # if not, the folder already has it as it should be


@contextmanager
def site_folder(root: Path) -> Iterator["SiteFolder"]:
    if root.exists() and not root.is_dir():
        raise UsageError(f"{root} is a file: name a folder for the site")
    staging = root / _STAGING
    try:
        root.mkdir(parents=True, exist_ok=True)
        with locked(root, f"another run is writing the site in {root}"):
            shutil.rmtree(staging, ignore_errors=True)  # of a killed run
            staging.mkdir()
            try:
                yield SiteFolder(root)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    except OSError as error:
        raise EnvironmentFailure(f"cannot write the site in {root}: {error.strerror or error}") from None


class SiteFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._start = os.fsencode(root) + b"/"
        self._listed = self._read_list()

    def stage(self, name: str, content: bytes) -> ReadyFile:
        is_changed = self._content(name) != content
        if is_changed:
            with open(self._draft(name), "wb") as file:
                file.write(content)
        return ReadyFile(name, _digest(content), is_changed)

    def install(self, files: list[ReadyFile]) -> tuple[int, list[Finding]]:
        """Gives the number of files removed, and a finding for each that could not be."""
        wanted = {file.name: file.digest for file in files}
        staged = [file.name for file in files if file.is_staged]
        unwanted = [name for name in sorted(self._listed.keys() - wanted.keys()) if self._is_inside(name)]
        removable, edited = self._removable_and_edited(unwanted)
        folders = sorted({folder for name in staged for folder in _folders_above(name)})
        self._refuse_what_is_in_the_way(staged, folders, removable)
        # Listed before they exist and beside what they replace, so that the run after a kill knows both.
        either = {name: f"{self._listed.get(name, '')} {wanted[name]}".lstrip() for name in staged}
        self._write_list(self._listed | wanted | either)
        self._remove(removable, unwanted)
        for folder in folders:
            with suppress(FileExistsError):
                os.mkdir(self._path(folder))
        for name in staged:
            os.replace(self._draft(name), self._path(name))
        self._write_list(wanted | {name: self._listed[name] for name in edited})
        message = "no longer part of the site, but left in place since it was edited"
        return len(removable), [Finding("edited-file", "warning", name, None, message) for name in edited]

    def _is_inside(self, name: str) -> bool:
        return not any(os.path.islink(self._path(folder)) for folder in _folders_above(name))

    def _removable_and_edited(self, names: list[str]) -> tuple[set[str], list[str]]:
        """Those that are still as we wrote them, and the others."""
        removable, edited = set(), []
        for name in names:
            if (content := self._content(name)) is None:
                continue
            if _digest(content) in self._listed[name].split():
                removable.add(name)
            else:
                edited.append(name)
        return removable, edited

    def _refuse_what_is_in_the_way(self, staged: list[str], folders: list[str], removable: set[str]) -> None:
        emptied = {folder for name in removable for folder in _folders_above(name)}
        foreign = [
            *(name for name in folders if self._kind(name) not in (None, stat.S_IFDIR)),
            *(name for name in staged if name not in self._listed and self._kind(name)),
        ]
        if in_the_way := sorted(set(foreign) - removable - emptied):
            more = f" (and {len(in_the_way) - 1:,} more)" if len(in_the_way) > 1 else ""
            raise UsageError(
                f"{self.root / in_the_way[0]}{more} is in the way, and reqs2ttl did not write it. "
                "Nothing was changed: move it away, or name another folder."
            )

    def _remove(self, removable: set[str], unwanted: list[str]) -> None:
        for name in removable:
            os.unlink(self._path(name))
        # Also the folders of files that a killed run had removed already, or not yet put there.
        for folder in sorted({folder for name in unwanted for folder in _folders_above(name)}, reverse=True):
            with suppress(OSError):  # it stays while it holds anything
                os.rmdir(self._path(folder))

    def _read_list(self) -> dict[str, str]:
        path = self.root / LIST_FILE
        try:
            saved = json.loads(path.read_bytes())
            refuse_newer(path, saved["format"], _FORMAT_VERSION)
            listed = {name: str(digests) for name, digests in saved["files"].items()}
        except FileNotFoundError:
            return {}
        except (ValueError, LookupError, TypeError, AttributeError):
            raise UsageError(f"{path} is damaged: restore it, or write the site to an empty folder") from None
        return {name: digests for name, digests in listed.items() if ".." not in name.split("/")}

    def _write_list(self, files: dict[str, str]) -> None:
        saved = {"format": _FORMAT_VERSION, "files": dict(sorted(files.items()))}
        content = json.dumps(saved, indent=0).encode() + b"\n"
        if self._content(LIST_FILE) != content:
            write_whole(str(self.root / LIST_FILE), content, str(self.root / _STAGING / LIST_FILE))

    def _content(self, name: str) -> bytes | None:
        if self._kind(name) != stat.S_IFREG:
            return None
        with open(self._path(name), "rb", buffering=0) as file:
            return file.read()

    def _kind(self, name: str) -> int | None:
        try:
            return stat.S_IFMT(os.lstat(self._path(name)).st_mode)
        except (FileNotFoundError, NotADirectoryError):
            return None

    def _path(self, name: str) -> bytes:
        """Bytes, so that names are UTF-8 on disk whatever the locale."""
        return self._start + name.encode()

    def _draft(self, name: str) -> bytes:
        return self._path(f"{_STAGING}/{_digest(name.encode())}")


def _folders_above(name: str) -> Iterator[str]:
    while name := name.rpartition("/")[0]:
        yield name


def _digest(content: bytes) -> str:
    return blake2b(content, digest_size=12).hexdigest()
