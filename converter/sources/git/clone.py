"""The bare clone that a build keeps of a remote repository."""

import shutil
from collections.abc import Callable
from pathlib import Path

from converter.model.errors import DamagedCache, EnvironmentFailure, InputError
from converter.sources.git.process import GitError, git

_GREETING_SECONDS = 60
_HEAD = "refs/remote-head"
_OWN_REPOSITORY = "--git-dir=."  # or a damaged clone would send git up to a repository around it
_CONFIG = {
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "60",
    "protocol.ext.allow": "never",
    "fetch.recurseSubmodules": "false",
    "core.logAllRefUpdates": "false",
    "core.hooksPath": "/dev/null",
    # Keeps the clone small over thousands of fetches. The build's lock makes pruning at once safe.
    "gc.auto": "500",
    "gc.autoPackLimit": "10",
    "gc.pruneExpire": "now",
    "gc.autoDetach": "false",
    "maintenance.autoDetach": "false",
}


class UnknownRevision(InputError):
    pass


def start_clone(clone: Path, like: Path) -> None:
    """A clone that borrows all that the clone `like` has, if that exists, and never writes to it."""
    refs, head = _own_refs(like) if like.exists() else ({}, None)
    if refs:
        # Another user's build may have made it. Sending objects runs nothing that its settings name.
        sender = "--upload-pack=git -c 'safe.directory=*' -c safe.bareRepository=all upload-pack"
        options = ["--quiet", "--mirror", "--shared", "--template=", sender]
        git(clone.parent, "clone", *options, str(like), str(clone), config=_CONFIG | {"safe.directory": "*"})
        git(clone, _OWN_REPOSITORY, "symbolic-ref", "HEAD", head or _HEAD, config=_CONFIG)


def _init(clone: Path, refs: dict[str, str]) -> None:
    """An empty repository that can hold hashes like those of `refs`."""
    shutil.rmtree(clone, ignore_errors=True)
    clone.mkdir(parents=True)
    hashes = "sha256" if len(next(iter(refs.values()), "")) == 64 else "sha1"
    git(clone, _OWN_REPOSITORY, "init", "--quiet", "--bare", "--template=", f"--object-format={hashes}")


def update_clone(clone: Path, url: str, timeout: float, on_news: Callable[[], object]) -> None:
    """Fetches what is new, and makes the remote's default branch the clone's HEAD."""
    if not clone.exists():
        _init(clone, {})
    known, known_head = _own_refs(clone)
    config = _CONFIG | {"remote.source.url": url}
    patience = min(timeout, _GREETING_SECONDS)
    offer = git(clone, _OWN_REPOSITORY, "ls-remote", "--symref", "source", config=config, timeout=patience)
    offered = _refs(offer)
    if not offered:
        raise InputError("the repository has no commits")
    if not known and len(next(iter(offered.values()))) == 64:
        _init(clone, offered)
    if offered != known or (clone / "shallow").exists():
        on_news()
        _fetch(clone, _HEAD in offered, config, timeout)
    default = _default_branch(offer, offered)
    head = f"refs/heads/{default}" if default else _HEAD
    if head != known_head:
        _or_damaged(clone, "symbolic-ref", "HEAD", head)


def find_revision(clone: Path, ref: str | None) -> tuple[str, str | None]:
    """The commit that `ref` names, and the branch under which to link to its files."""
    refs, head = _own_refs(clone)
    name = ref or "HEAD"
    if f"refs/heads/{name}" not in refs:
        name = name.removeprefix("origin/")
    try:
        commit = resolve(clone, name)
    except GitError as error:
        if refs.keys() & {head if name == "HEAD" else name, f"refs/heads/{name}", f"refs/tags/{name}"}:
            raise DamagedCache(str(error)) from None
        missing = f"branch, tag or commit {ref!r}" if ref else "default branch: name one with --ref"
        raise UnknownRevision(f"the repository has no {missing}") from None
    default = head.removeprefix("refs/heads/") if head and head != _HEAD else None
    return commit, name if f"refs/heads/{name}" in refs else default


def _own_refs(clone: Path) -> tuple[dict[str, str], str | None]:
    """Name → hash, and the name that HEAD stands for."""
    lines = _or_damaged(clone, "for-each-ref", "--format=%(HEAD)%(objectname)\t%(refname)").split("\n")
    head = next((line.partition("\t")[2] for line in lines if line.startswith("*")), None)
    return _refs("\n".join(line[1:] for line in lines)), head


def _or_damaged(clone: Path, *arguments: str) -> str:
    try:
        return git(clone, _OWN_REPOSITORY, *arguments)
    except GitError as error:
        raise DamagedCache(str(error)) from None


def resolve(repository: Path, name: str) -> str:
    return git(repository, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}").strip()


def _fetch(clone: Path, has_head: bool, config: dict[str, str], timeout: float) -> None:
    refspecs = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*", *([f"+HEAD:{_HEAD}"] * has_head)]
    options = ["--quiet", "--prune", "--no-tags", "--update-shallow", "--no-write-fetch-head"]
    if (clone / "shallow").exists():
        options.append("--unshallow")  # as far as the remote reaches by now
    try:
        git(clone, _OWN_REPOSITORY, "fetch", *options, "source", *refspecs, config=config, timeout=timeout)
        if not has_head:
            git(clone, _OWN_REPOSITORY, "update-ref", "-d", _HEAD)
    except EnvironmentFailure as error:
        for partial in clone.glob("objects/*/tmp_*"):  # or each try would take all the room that is left
            partial.unlink()
        if not isinstance(error, GitError):
            raise
        # The remote has just answered, so the clone is the likelier cause, such as a lock that a kill left.
        kind = EnvironmentFailure if "No space left" in str(error) else DamagedCache
        raise kind(str(error)) from None


def _refs(listing: str) -> dict[str, str]:
    pairs = (line.split("\t") for line in listing.split("\n") if line and not line.startswith("ref: "))
    return {
        _HEAD if name == "HEAD" else name: commit
        for commit, name in pairs
        if name in ("HEAD", _HEAD)
        or (name.startswith(("refs/heads/", "refs/tags/")) and not name.endswith("^{}"))
    }


def _default_branch(offer: str, refs: dict[str, str]) -> str | None:
    for line in offer.split("\n"):
        if line.startswith("ref: refs/heads/") and line.endswith("\tHEAD"):
            return line.removeprefix("ref: refs/heads/").removesuffix("\tHEAD")
    # A bundle does not say, and a bare repository's HEAD may name a branch that was never pushed.
    branches = [
        name.removeprefix("refs/heads/")
        for name, commit in refs.items()
        if name.startswith("refs/heads/") and refs.get(_HEAD, commit) == commit
    ]
    usual = [name for name in ("main", "master") if name in branches]
    return usual[0] if usual else branches[0] if len(branches) == 1 else None
