"""What each commit along first parents did to the files, with moves recognised."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from converter.model.revisions import NO_TIME
from converter.sources.git.process import git

# Spelt out, so that no setting of the user's changes the result.
_OPTIONS = """--first-parent --diff-merges=first-parent --reverse --root --raw --no-abbrev -z --relative
    -l2000 --no-show-signature --no-notes --no-color --no-ext-diff
    --no-follow --encoding=UTF-8 --ignore-submodules=none -O/dev/null"""
_RENAMES = "--find-renames=75%"
_NAMED_BY_FOLDER = ("index", "_index", "readme", "summary")


class Commit(NamedTuple):
    hash: str
    time: str
    parent: str
    written: dict[str, str]  # path → blob
    added: set[str]
    deleted: set[str]
    moved_from: dict[str, str]


def commits_with_moves(
    folder: Path, since: str | None, tip: str, suffixes: tuple[str, ...] | None
) -> list[Commit]:
    """With `suffixes`, only such files move, and git reads no others: a partial clone lacks them."""
    if suffixes is None:
        return [_with_moves_by_name(commit) for commit in read_log(folder, since, tip, _RENAMES)]
    globs = tuple(f":(icase)*{suffix}" for suffix in suffixes)
    moves = {
        commit.hash: _with_moves_by_name(commit).moved_from
        for commit in read_log(folder, since, tip, _RENAMES, globs)
    }
    commits = read_log(folder, since, tip, "--no-renames")
    return [commit._replace(moved_from=moves.get(commit.hash, {})) for commit in commits]


def read_log(
    folder: Path, since: str | None, tip: str, renames: str, globs: tuple[str, ...] = ()
) -> Iterator[Commit]:
    """Oldest first. A merge is one change, against its first parent."""
    commits = f"{since}..{tip}" if since else tip
    options = [*_OPTIONS.split(), renames, "--format=%H @%ct %P"]
    fields = iter(git(folder, "--no-literal-pathspecs", "log", *options, commits, "--", *globs).split("\0"))
    commit = None
    for text in fields:
        about = text.split()
        if about and about[0][0] != ":":
            if commit:
                yield commit
            # Git prints nothing for a date before 1970, and any digits that a broken one has.
            time = about[1][1:] if re.fullmatch("@[0-9]{1,11}", about[1]) else str(NO_TIME)
            commit = Commit(about[0], time, "".join(about[2:3]), {}, set(), set(), {})
        elif about and commit:
            old_mode, new_mode, _, blob, status = about
            old_path = path = next(fields)
            if status[0] == "R":
                path = next(fields)
                commit.moved_from[path] = old_path
            # To its history, a file that becomes a symbolic link or a submodule is gone.
            is_file = new_mode.startswith("100")
            if is_file:
                commit.written[path] = blob
            if is_file and (path != old_path or not old_mode.startswith(":100")):
                commit.added.add(path)
            if path != old_path or not is_file:
                commit.deleted.add(old_path)
    if commit:
        yield commit


def _name(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0].casefold()


def _with_moves_by_name(commit: Commit) -> Commit:
    """Git misses the move of a short file whose self-link changes, and mixes up files that are alike."""
    if not commit.deleted or not commit.added:
        return commit
    gone: dict[str, list[str]] = defaultdict(list)
    for path in sorted(commit.deleted):
        gone[_name(path)].append(path)
    likeness = (
        (
            -len(set(old.casefold().split("/")) & set(new.casefold().split("/"))),
            commit.moved_from.get(new) != old,
            new,
            old,
        )
        for new in commit.added
        if _name(new) not in _NAMED_BY_FOLDER and len(gone[_name(new)]) < 200
        for old in gone[_name(new)]
    )
    moves: dict[str, str] = {}
    taken = set()
    for new, old in [pair[2:] for pair in sorted(likeness)] + list(commit.moved_from.items()):
        if new not in moves and old not in taken:
            moves[new] = old
            taken.add(old)
    return commit._replace(moved_from=moves)
