"""What each commit along first parents did to the files, with moves recognised."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from converter.sources.git.process import git

# Spelt out, so that no setting of the user's changes the result.
_OPTIONS = """--first-parent --diff-merges=first-parent --reverse --root --raw --no-abbrev -z --relative
    --find-renames=75% -l2000 --no-show-signature --no-notes --no-color --no-ext-diff -O/dev/null"""
_NAMED_BY_FOLDER = ("index", "_index", "readme", "summary")


class Commit(NamedTuple):
    hash: str
    time: str
    parent: str
    written: dict[str, str]  # path → blob
    added: set[str]
    deleted: set[str]
    moved_from: dict[str, str]


def read_log(folder: Path, since: str | None, tip: str) -> Iterator[Commit]:
    """Oldest first. A merge is one change, against its first parent."""
    commits = f"{since}..{tip}" if since else tip
    fields = iter(git(folder, "log", *_OPTIONS.split(), "--format=%H %ct %P", commits, "--").split("\0"))
    commit = None
    for text in fields:
        about = text.split()
        if about and about[0][0] != ":":
            if commit:
                yield _with_moves_by_name(commit)
            commit = Commit(about[0], about[1], "".join(about[2:3]), {}, set(), set(), {})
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
        yield _with_moves_by_name(commit)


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
