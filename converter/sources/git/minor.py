"""The edits that a commit's message declares to need no translation."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from converter.sources.git.log import Commit
from converter.sources.git.process import git

_SAYING_MINOR = ("--fixed-strings", "--regexp-ignore-case", "--grep=[minor]")
_RAW = ("--raw", "--no-abbrev", "-r", "-z", "--relative", "--no-renames")


class FileEdit(NamedTuple):
    before: str  # a blob; "" where it does not matter
    after: str
    is_minor: bool


def minor_edits(folder: Path, commits: list[Commit]) -> dict[str, dict[str, list[FileEdit]]]:
    """By commit along first parents and by path, the edits that it stands for, where one of them is minor."""
    span = [commits[-1].hash, *[f"^{commits[0].parent}"] * bool(commits[0].parent)]
    minor = set(git(folder, "rev-list", *_SAYING_MINOR, *span, "--").split())
    edits = {
        commit.hash: {path: [FileEdit("", blob, True)] for path, blob in commit.written.items()}
        for commit in commits
        if commit.hash in minor
    }
    if minor - edits.keys():
        for merge, merged in _merged_commits(folder, commits, span):
            if merge.hash not in minor and not minor.isdisjoint(merged):
                edits[merge.hash] = _merged_edits(folder, merge, merged, minor)
    return edits


def _merged_commits(
    folder: Path, commits: list[Commit], span: list[str]
) -> Iterator[tuple[Commit, list[str]]]:
    """Each commit with those that it merges, oldest first, and without other merges."""
    listing = git(folder, "rev-list", "--parents", "--topo-order", "--reverse", *span, "--").splitlines()
    unmerged = {names[0]: (place, names[1:]) for place, names in enumerate(map(str.split, listing))}
    for commit in commits:
        pending, merged = unmerged.pop(commit.hash)[1], []
        for name in pending:
            if name in unmerged:
                place, parents = unmerged.pop(name)
                pending += parents
                merged += [(place, name)] * (len(parents) < 2)
        yield commit, [name for _, name in sorted(merged)]


def _merged_edits(
    folder: Path, merge: Commit, merged: list[str], minor: set[str]
) -> dict[str, list[FileEdit]]:
    """A file's edits on the branch count one by one if they lead to what the merge has, else as one."""
    by_path: dict[str, list[FileEdit]] = defaultdict(list)
    fields = iter(git(folder, "diff-tree", "--stdin", "--root", *_RAW, lines=merged).split("\0"))
    is_minor = False
    for field in fields:
        if field.startswith(":"):
            _, _, before, after, _ = field.split()
            by_path[next(fields)].append(FileEdit(before, after, is_minor))
        else:
            is_minor = field in minor
    result = {}
    for path, blob in merge.written.items():
        edits = by_path[path]
        is_chain = all(first.after == second.before for first, second in pairwise(edits))
        if edits and all(edit.is_minor for edit in edits):
            result[path] = [FileEdit("", blob, True)]
        elif any(edit.is_minor for edit in edits) and is_chain and edits[-1].after == blob:
            result[path] = edits
    return result
