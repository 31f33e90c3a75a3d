"""Real git repositories for tests, and what a test wants to know of a data directory."""

import os
import subprocess
from pathlib import Path

import pyoxigraph
import rdflib

import converter
from converter.store.catalog import CATALOG_FILES

_EPOCH = 1_700_000_000


class Repository:
    """Commit n is dated n days after 2023-11-14T22:13:20Z."""

    def __init__(self, path):
        self.path = Path(path)
        self.url = self.path.as_uri()
        self._commits = 0
        self.path.mkdir(parents=True)
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *arguments):
        moment = f"{_EPOCH + 86400 * self._commits} +0200"
        identity = {"NAME": "test", "EMAIL": "test@example.org", "DATE": moment}
        environment = {
            f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in identity.items()
        }
        environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "PATH": os.environ["PATH"]}
        done = subprocess.run(
            ["git", *arguments], cwd=self.path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self, files=None):
        write_files(self.path, files or {})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", "Edit")
        self._commits += 1
        return self.git("rev-parse", "HEAD")


def write_files(folder, files):
    """Path → text, bytes, or None to delete."""
    for name, content in files.items():
        file = folder / name
        if content is None:
            file.unlink()
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def ttl_files(data):
    return {str(file.relative_to(data / "ttl")): file.read_bytes() for file in (data / "ttl").rglob("*.ttl")}


def assert_store_equals_files(data):
    """The first invariant."""
    files = b"".join(ttl_files(data).values())
    stored = pyoxigraph.Store.read_only(str((data / "store").resolve()))
    assert set(stored) == set(pyoxigraph.parse(files, pyoxigraph.RdfFormat.TURTLE))


def seen_by_readers(data):
    """The store's triples, and the catalog that lists and the search read, whose lines are in no order."""
    generation = (data / "store").resolve()
    catalog = sorted(
        zip(*((generation / name).read_bytes().split(b"\n") for name in CATALOG_FILES), strict=True)
    )
    return set(pyoxigraph.Store.read_only(str(generation))), catalog


def graph_of_files(data):
    return rdflib.Graph().parse(data=b"".join(ttl_files(data).values()), format="turtle")


def values(data, query):
    """A SELECT's rows, sorted, as strings such as "Text@en"; bare where there is one column."""

    def plain(term):
        if term is None:
            return ""
        language = getattr(term, "language", None)
        return term.value.removeprefix("http://localhost:7878/").removeprefix("urn:reqs2ttl:vocab#") + (
            f"@{language}" if language else ""
        )

    rows = [tuple(map(plain, row.values())) for row in converter.query(query, data=data)]
    return sorted(row[0] if len(row) == 1 else row for row in rows)
