"""The files of a commit, or of a folder as it stands."""

import hashlib
import os
import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from converter.model import reqif
from converter.model.errors import DamagedCache, EnvironmentFailure, InputError
from converter.model.revisions import MARKDOWN_SUFFIXES, Contents
from converter.model.settings.repository import RepositorySettings
from converter.model.settings.requirements import RequirementSettings
from converter.sources.git.blobs import MAX_FILE_BYTES, blob_reader, too_large
from converter.sources.git.clone import UnknownRevision, find_revision, resolve, update_clone
from converter.sources.git.partial import PartialClone
from converter.sources.git.process import GitError, git

# In place of its hash, a file that cannot be read has this mark and the reason.
_UNREADABLE = "!"
_BAD_NAME = _UNREADABLE + "the file's name is not UTF-8"
_BAD_LINK = _UNREADABLE + "this symbolic link leads to no file inside the repository"
_MAX_LINK_DEPTH = 8


@dataclass(kw_only=True)
class Tree(ABC):
    folder: Path  # where git runs
    prefix: str = ""  # that folder's path inside its clone
    commit: str | None
    branch: str | None
    remote: str | None
    read_blobs: Callable[..., Contents]  # as `read`
    only_suffixes: tuple[str, ...] | None = None  # in a partial clone, of the files whose past is there
    partial: PartialClone | None = None
    # Filled by `paths`: each submodule's folder, and whether its files are listed.
    submodules: dict[str, bool] = field(default_factory=dict)

    @abstractmethod
    def paths(self, only: list[str] | None = None) -> list[str]:
        """Every file, or those named, in an order that depends on the names alone."""

    @abstractmethod
    def blob(self, path: str) -> str:
        """The hash of a file that `paths` has listed."""

    def read(self, blobs: Iterable[str], limit: int = MAX_FILE_BYTES) -> Contents:
        wanted = set(blobs) - {""}
        failed: Contents = {blob: InputError(blob[1:]) for blob in wanted if blob[0] == _UNREADABLE}
        return failed | self.read_blobs(wanted - failed.keys(), limit)

    def content(self, path: str) -> bytes:
        (content,) = self.read([self.blob(path)]).values()
        if isinstance(content, InputError):
            raise InputError(content.message, path=path)
        return content

    def has_uncommitted(self, paths: list[str]) -> bool:
        """Whether one of these files differs from the commit, or another of their kind has been deleted."""
        return False

    def is_unfollowed_link(self, path: str) -> bool:
        return self.blob(path) == _BAD_LINK

    def _listing(self, options: str, only: list[str] | None = None) -> str:
        try:
            return git(self.folder, "ls-tree", options, str(self.commit), "--", *only or ())
        except GitError as error:
            raise DamagedCache(str(error)) from None


def _submodules(listing: str) -> list[str]:
    return [entry.partition("\t")[2] for entry in listing.split("\0") if entry.startswith("160000")]


@dataclass(kw_only=True)
class CommitTree(Tree):
    has_links: bool = False
    _blobs: dict[str, str] = field(default_factory=dict)

    def paths(self, only: list[str] | None = None) -> list[str]:
        listing = self._listing("-rz", only)
        self.submodules = dict.fromkeys(_submodules(listing), False)
        entries = [entry.partition("\t") for entry in listing.split("\0") if entry[7:11] == "blob"]
        self._blobs = {path: about[12:] for about, _, path in entries}
        links = {path: about[12:] for about, _, path in entries if about.startswith("120000")}
        self.has_links = bool(links)
        self._follow(links)
        if "\ufffd" in listing:
            self._blobs |= {path: _BAD_NAME for path in self._blobs if "\ufffd" in path}
        return sorted(self._blobs)

    def blob(self, path: str) -> str:
        return self._blobs[path]

    def _follow(self, links: dict[str, str]) -> None:
        targets = self.read_blobs(links.values())
        for link in links:
            path = link
            for _ in range(_MAX_LINK_DEPTH):
                if path in links and isinstance(target := targets[links[path]], bytes):
                    path = posixpath.normpath(posixpath.join(posixpath.dirname(path), os.fsdecode(target)))
            self._blobs[link] = _BAD_LINK if path in links else self._blobs.get(path, _BAD_LINK)


@dataclass(kw_only=True)
class FolderTree(Tree):
    _names: dict[str, bytes] = field(default_factory=dict)
    _blobs: dict[str, str] = field(default_factory=dict)
    _contents: Contents = field(default_factory=dict)

    def paths(self, only: list[str] | None = None) -> list[str]:
        if only is not None:
            self._names |= {path: os.path.join(os.fsencode(self.folder), path.encode()) for path in only}
            return sorted(only)

        def refuse(error: OSError) -> None:
            # Passing over a folder would make its requirements look deleted.
            raise EnvironmentFailure(f"cannot list {os.fsdecode(error.filename)}: {error.strerror}")

        root = os.path.join(os.fsencode(self.folder), b"")
        empty = set()
        for folder, subfolders, files in os.walk(root, onerror=refuse):
            below = folder[len(root) :].decode(errors="replace")
            if not subfolders and not files:
                empty.add(below)
            elif below and b".git" in (*subfolders, *files):
                self.submodules[below] = True
            is_data_directory = b"private" in subfolders and os.path.exists(folder + b"/private/format")
            subfolders[:] = [] if is_data_directory and folder != root else set(subfolders) - {b".git"}
            start = os.path.join(folder, b"")
            files += [name for name in subfolders if os.path.islink(start + name)]
            self._names |= {
                (start[len(root) :] + name).decode(errors="replace"): start + name for name in files
            }
        if empty and self.commit:
            self.submodules |= dict.fromkeys(
                sorted(empty.intersection(_submodules(self._listing("-rdz")))), False
            )
        return sorted(self._names)

    def blob(self, path: str) -> str:
        if path not in self._blobs:
            self._blobs[path] = _BAD_NAME if "\ufffd" in path else self._load(self._names[path])
        return self._blobs[path]

    def read(self, blobs: Iterable[str], limit: int = MAX_FILE_BYTES) -> Contents:
        wanted = set(blobs)
        loaded = {blob: self._contents[blob] for blob in wanted if blob in self._contents}
        return loaded | super().read(wanted - loaded.keys(), limit)

    def has_uncommitted(self, paths: list[str]) -> bool:
        if not (self.commit and paths):
            return False
        entries = (entry.partition("\t") for entry in self._listing("-rz").split("\0"))
        committed = {path: about for about, _, path in entries}
        suffixes = tuple({posixpath.splitext(path)[1] or path for path in paths})
        unlisted = (path for path in committed.keys() - self._names.keys() if path.endswith(suffixes))
        return any(not os.path.lexists(self.folder / path) for path in unlisted) or any(
            self._differs(path, committed.get(path, "")) for path in self.paths(paths)
        )

    def _differs(self, path: str, committed: str) -> bool:
        """`committed` is its mode, type and hash. A checkout may differ from them in line ends alone."""
        blob = self.blob(path)
        if committed.endswith(blob) or committed.startswith("120000"):
            return False
        content = self._contents.get(blob)
        return not isinstance(content, bytes) or not committed.endswith(
            _hash(content.replace(b"\r\n", b"\n"))
        )

    def _load(self, file: bytes) -> str:
        if os.path.islink(file):
            target = Path(os.fsdecode(os.path.realpath(file)))
            is_inside = (
                target.is_relative_to(self.folder) and ".git" not in target.relative_to(self.folder).parts
            )
            if not is_inside or not target.is_file():
                return _BAD_LINK
        try:
            # Not blocking, so that a named pipe cannot stall the build.
            with open(file, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as handle:
                size = os.fstat(handle.fileno()).st_size
                limit = reqif.MAX_BYTES if reqif.is_reqif(os.fsdecode(file)) else MAX_FILE_BYTES
                if size > limit:
                    return _UNREADABLE + too_large(limit)
                data = handle.read(size)
        except OSError as error:
            return f"{_UNREADABLE}{error.strerror}"
        blob = _hash(data)
        self._contents[blob] = data
        return blob


def _hash(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


class FileTree(FolderTree):
    """One file, as if it were alone in a folder that git does not know."""

    def __init__(self, file: Path) -> None:
        super().__init__(
            folder=file.resolve().parent, commit=None, branch=None, remote=None, read_blobs=lambda *_: {}
        )
        self._names[os.fsencode(file.name).decode(errors="replace")] = os.fsencode(file.resolve())

    def paths(self, only: list[str] | None = None) -> list[str]:
        return [name for name in self._names if only is None or name in only]


def is_reqif_file(source: str) -> bool:
    return reqif.is_reqif(source) and os.path.isfile(source)


def is_plain_folder(source: str) -> bool:
    """A folder with files to read, as opposed to a URL, a bundle or a bare repository."""
    is_bare = all(os.path.exists(os.path.join(source, name)) for name in ("HEAD", "objects", "refs"))
    return os.path.isdir(source) and not is_bare


def clone_in(cache: Path) -> Path:
    return cache / "clone.git"


def fetch(source: str, cache: Path, timeout: float, on_news: Callable[[], object] = lambda: None) -> None:
    """Brings the clone in `cache` up to date. A plain folder needs none.

    `on_news` is called once it is clear that there is something to fetch.
    """
    if os.path.isabs(source) and not os.path.exists(source):
        raise EnvironmentFailure("there is no such file or folder")
    if not is_plain_folder(source) and not is_reqif_file(source):
        update_clone(clone_in(cache), source, timeout, on_news)


@contextmanager
def open_tree(settings: RepositorySettings, cache: Path) -> Iterator[Tree]:
    source, ref = settings.source, settings.ref
    if is_reqif_file(source):
        if ref:
            raise UnknownRevision(
                f"a single file has no {ref!r}: name its repository, and the file in --pattern"
            )
        yield FileTree(Path(source))
        return
    if is_plain_folder(source):
        with _open_folder(Path(source).resolve(), settings) as tree:
            yield tree
        return
    clone = clone_in(cache)
    commit, branch = find_revision(clone, ref)
    with blob_reader(clone) as read:
        yield CommitTree(folder=clone, commit=commit, branch=branch, remote=source, read_blobs=read)


@contextmanager
def _open_folder(folder: Path, settings: RepositorySettings) -> Iterator[Tree]:
    ref = settings.ref
    commit = branch = remote = promisor = suffixes = partial = None
    prefix = ""
    if any((parent / ".git").exists() for parent in (folder, *folder.parents)):
        prefix = git(folder, "rev-parse", "--show-prefix").rstrip("\n")
        # Each of these may rightly be missing: no commit yet, a detached HEAD, no remote.
        with suppress(GitError):
            commit = resolve(folder, ref or "HEAD")
        with suppress(GitError):
            named = git(folder, "rev-parse", "--symbolic-full-name", ref or "HEAD")
            branch = named.strip().removeprefix("refs/heads/") if named.startswith("refs/heads/") else None
        with suppress(GitError):
            remote, promisor = _remotes(folder)
    if ref and not commit:
        raise UnknownRevision(f"the folder has no branch, tag or commit {ref!r}")
    if commit and promisor:
        partial = PartialClone(folder, promisor, settings.timeout)
        if isinstance(settings, RequirementSettings):
            suffixes = _read_suffixes(settings.pattern)
            partial.complete(commit, suffixes)
    with blob_reader(folder) as read:
        kind = CommitTree if ref else FolderTree
        yield kind(
            folder=folder,
            commit=commit,
            branch=branch,
            remote=remote,
            read_blobs=read,
            prefix=prefix,
            only_suffixes=suffixes,
            partial=partial,
        )


def _read_suffixes(patterns: tuple[str, ...]) -> tuple[str, ...]:
    """How the names of the files that a build reads can end."""
    endings = (re.split(r"[}*?/]", pattern)[-1].lower() for pattern in patterns)
    return tuple(sorted({*MARKDOWN_SUFFIXES, *(endings if patterns else [".yml", ".yaml", *reqif.SUFFIXES])}))


def _remotes(folder: Path) -> tuple[str | None, str | None]:
    """The URL of origin, and the name of the remote that has what a partial clone lacks."""
    listing = git(folder, "config", "-z", "--get-regexp", r"^remote\.|^extensions\.partialclone$")
    config = dict(entry.partition("\n")[::2] for entry in listing.split("\0"))
    promisors = (
        match[1]
        for key, value in config.items()
        if (match := re.fullmatch(r"remote\.(.+)\.promisor", key)) and value != "false"
    )
    return config.get("remote.origin.url"), next(promisors, config.get("extensions.partialclone"))
