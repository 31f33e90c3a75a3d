"""Each file's lineage, kept between runs so that a commit is walked only once."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from converter.model.errors import DamagedCache
from converter.model.revisions import extend_lineage
from converter.sources.git.clone import resolve
from converter.sources.git.log import Commit, commits_with_moves
from converter.sources.git.minor import FileEdit, minor_edits
from converter.sources.git.process import GitError, git
from converter.sources.git.trees import Tree

_SCHEMA = """
CREATE TABLE IF NOT EXISTS walk (basis TEXT);
CREATE TABLE IF NOT EXISTS commits (step INTEGER PRIMARY KEY, hash TEXT, edited TEXT);
CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, folded TEXT, lineage TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS deleted (path TEXT, lineage TEXT, step INTEGER);
CREATE INDEX IF NOT EXISTS deleted_paths ON deleted (path);
"""


@dataclass(frozen=True)
class History:
    database: sqlite3.Connection
    folder: Path
    cache_key: str  # besides the commits, all that the lineages depend on

    def lineages(self, paths: Iterable[str] | None = None) -> dict[str, str]:
        if paths is None:
            return dict(self.database.execute("SELECT path, lineage FROM files"))
        query = "SELECT path, lineage FROM files WHERE path IN (SELECT value FROM json_each(?))"
        return dict(self.database.execute(query, [json.dumps(list(paths))]))

    def all_files(self) -> Iterable[tuple[str, str, int | None]]:
        """The path and lineage of each file that there ever was, and the step at which it was deleted."""
        return self.database.execute("SELECT path, lineage, NULL FROM files UNION ALL SELECT * FROM deleted")

    def has(self, commit: str) -> bool:
        return self._step(commit) is not None

    def step_of(self, name: str) -> int | None:
        """Where a commit or tag stands along first parents, or where it was merged."""
        with suppress(GitError):
            commit = resolve(self.folder, name)
            if (step := self._step(commit)) is not None:
                return step
            _, tip = self.database.execute("SELECT max(step), hash FROM commits").fetchone()
            later = git(self.folder, "rev-list", "--ancestry-path", f"{commit}..{tip}", "--").split()
            return min((step for step in map(self._step, later) if step is not None), default=None)
        return None

    def time_of(self, step: int) -> int:
        (commit,) = self.database.execute("SELECT hash FROM commits WHERE step = ?", [step]).fetchone()
        return int(git(self.folder, "rev-list", "-1", "--timestamp", commit, "--").split()[0])

    def edited_since(self, commit: str) -> set[str] | None:
        """The files changed after that commit; None if any came or went, or if it has left the chain."""
        step = self._step(commit)
        rows = self.database.execute("SELECT edited FROM commits WHERE step > ?", [step]).fetchall()
        if step is None or (None,) in rows:
            return None
        return {path for (edited,) in rows for path in json.loads(edited)}

    def paths_containing(self, word: str) -> list[str]:
        rows = self.database.execute("SELECT path FROM files WHERE instr(folded, ?)", [_folded(word)])
        return [path for (path,) in rows]

    def _step(self, commit: str) -> int | None:
        row = self.database.execute("SELECT step FROM commits WHERE hash = ?", [commit]).fetchone()
        return row[0] if row else None


@contextmanager
def open_history(tree: Tree, cache: Path, cache_key: str) -> Iterator[History]:
    """The history up to the tree's commit. It is walked again in full when `cache_key` changes."""
    folder, suffixes = tree.folder, tree.only_suffixes
    cache.mkdir(parents=True, exist_ok=True)
    with _as_damage(GitError), ExitStack() as stack:
        # Not around the caller's block, where an error of SQLite's may as well be the ledger's.
        with _as_damage(sqlite3.DatabaseError):
            database = stack.enter_context(closing(sqlite3.connect(cache / "history.sqlite")))
            database.executescript(_SCHEMA)
            shallow = folder / git(folder, "rev-parse", "--git-path", "shallow").strip()
            edges = shallow.read_text().split() if shallow.exists() else []
            history = History(database, folder, " ".join([cache_key, *edges, *(suffixes or ())]))
            with database:
                _catch_up(history, str(tree.commit), edges, suffixes)
        yield history


@contextmanager
def _as_damage(kind: type[Exception]) -> Iterator[None]:
    try:
        yield
    except kind as error:
        raise DamagedCache(f"the history cannot be read: {error}") from None


def _folded(path: str) -> str:
    return normalize("NFC", path).casefold()


def _catch_up(history: History, tip: str, edges: list[str], suffixes: tuple[str, ...] | None) -> None:
    database = history.database
    step, last = database.execute("SELECT max(step), hash FROM commits").fetchone()
    commits: list[Commit] = []
    if last and database.execute("SELECT basis FROM walk").fetchone() == (history.cache_key,):
        if last == tip:
            return
        with suppress(GitError):  # a force-push may have taken the last tip away
            commits = commits_with_moves(history.folder, last, tip, suffixes)
    if commits and commits[0].parent == last:
        lineages = history.lineages(
            {path for commit in commits for path in (*commit.written, *commit.deleted)}
        )
    else:
        for table in ("walk", "commits", "files", "deleted"):
            database.execute(f"DELETE FROM {table}")
        database.execute("INSERT INTO walk VALUES (?)", [history.cache_key])
        commits, lineages = commits_with_moves(history.folder, None, tip, suffixes), {}
        step = -1 if commits[0].hash in edges else 0
    minor = minor_edits(history.folder, commits)
    for number, commit in enumerate(commits, step + 1):
        gone = commit.deleted - set(commit.moved_from.values())
        rows = [(path, lineages[path], number) for path in sorted(gone) if lineages.get(path)]
        database.executemany("INSERT INTO deleted VALUES (?, ?, ?)", rows)
        lineages |= _restored(database, commit)
        _apply(commit, number, lineages, minor.get(commit.hash, {}))
        edited = None if commit.added or commit.deleted else json.dumps(list(commit.written))
        database.execute("INSERT INTO commits VALUES (?, ?, ?)", [number, commit.hash, edited])
    database.executemany(
        "DELETE FROM files WHERE path = ?", [[path] for path, kept in lineages.items() if not kept]
    )
    database.executemany(
        "INSERT OR REPLACE INTO files VALUES (?, ?, ?)",
        [(path, _folded(path), lineage) for path, lineage in sorted(lineages.items()) if lineage],
    )


def _restored(database: sqlite3.Connection, commit: Commit) -> dict[str, str]:
    """The lineages of the files that come back just as they were deleted."""
    query = "SELECT path, lineage FROM deleted WHERE path IN (SELECT value FROM json_each(?)) ORDER BY step"
    last = dict(database.execute(query, [json.dumps(list(commit.added - commit.moved_from.keys()))]))
    return {path: lineage for path, lineage in last.items() if lineage.endswith(f",{commit.written[path]} ")}


def _apply(commit: Commit, step: int, lineages: dict[str, str], minor: dict[str, list[FileEdit]]) -> None:
    inherited = {new: lineages.get(old, "") for new, old in commit.moved_from.items()}
    lineages.update(dict.fromkeys(commit.deleted, ""))
    for path, blob in commit.written.items():
        lineage = inherited.get(path) or lineages.get(path, "")
        edits = minor.get(path)
        if not edits or not lineage.endswith(f"{edits[0].before} "):
            edits = [FileEdit("", blob, False)]
        for _, after, is_minor in edits:
            if not lineage.endswith(f",{after} "):
                lineage = extend_lineage(lineage, step, commit.time, after, is_minor)
        lineages[path] = lineage
