"""Where two revisions part."""

from pathlib import Path

from converter.model.errors import UsageError
from converter.sources.git.clone import UnknownRevision, resolve
from converter.sources.git.process import GitError, git

_FETCH_ALL = "the clone is shallow: fetch the whole history (`fetch-depth: 0` or `GIT_DEPTH: 0` in CI)"


def merge_base(repository: Path, first: str, second: str) -> str:
    commits = [_commit(repository, name) for name in (first, second)]
    try:
        return git(repository, "merge-base", *commits).strip()
    except GitError:
        raise UsageError(f"{first} and {second} have no commit in common{_advice(repository)}") from None


def is_ancestor(repository: Path, name: str, commit: str) -> bool:
    try:
        git(repository, "merge-base", "--is-ancestor", resolve(repository, name), commit)
    except GitError:
        return False
    return True


def _commit(repository: Path, name: str) -> str:
    """A checkout in CI has only origin/main, and a build's own clone only main."""
    for spelling in (name, name.removeprefix("origin/"), f"origin/{name}"):
        try:
            return resolve(repository, spelling)
        except GitError:
            continue
    raise UnknownRevision(f"the repository has no branch, tag or commit {name!r}{_advice(repository)}")


def _advice(repository: Path) -> str:
    try:
        is_shallow = git(repository, "rev-parse", "--is-shallow-repository").strip() == "true"
    except GitError:  # a folder outside git
        return ""
    return f"; {_FETCH_ALL}" if is_shallow else ""
