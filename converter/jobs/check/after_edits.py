"""A check starts from the results of an earlier one, and looks again only where they may have changed."""

from hashlib import blake2b, file_digest
from pathlib import Path

from converter.graph.build import Build
from converter.graph.bundled import bundled_query, bundled_rows, rows_with_ids
from converter.graph.changed_nodes import identifiers_changed_since, nodes_changed_since
from converter.graph.findings import LOCAL_QUERIES, Rows
from converter.jobs.check.kept import keep, load_kept
from converter.jobs.workers import Workers
from converter.jobs.workers.fingerprint import code_fingerprint
from converter.model.findings import Finding
from converter.model.vocabulary import shape_files


def shape_findings(build: Build, own_files: tuple[str, ...], workers: Workers) -> list[Finding]:
    key = _shapes_key(own_files)
    kept = load_kept(build, key)
    results = [(node, Finding(**fields)) for node, fields in kept.results] if kept else []
    # A team's shape may ask for today's date, so theirs run on an unchanged graph too.
    if not kept or kept.digest != build.digest or own_files:
        from converter.jobs.check.shacl import validate

        changed = nodes_changed_since(build, kept.digest) if kept else set()
        results = [(node, finding) for node, finding in results if node and node not in changed]
        results += validate(build.store, own_files, workers, changed if kept else None)
        keep(build, key, [(node, vars(finding)) for node, finding in results])
    return [finding for _, finding in results]


def local_rows(build: Build) -> dict[str, Rows]:
    """The answer of each query whose rows depend on one unit each."""
    texts = "".join(bundled_query(name).text for name in LOCAL_QUERIES)
    key = blake2b(texts.encode(), digest_size=16).hexdigest()
    kept = load_kept(build, key)
    if not kept:
        answers = {name: list(bundled_rows(build, name)) for name in LOCAL_QUERIES}
    elif kept.digest == build.digest:
        return dict(kept.results)
    else:
        changed = identifiers_changed_since(build, kept.digest)
        answers = {
            name: [*(row for row in rows if row["id"] not in changed), *rows_with_ids(build, name, changed)]
            for name, rows in kept.results.items()
        }
    keep(build, key, answers)
    return dict(answers)


def _shapes_key(own_files: tuple[str, ...]) -> str:
    """Of the shapes and the code that runs them. A file's path is the base of its IRIs."""
    key = blake2b(code_fingerprint("converter.jobs.check.shacl").encode(), digest_size=16)
    for path in [*shape_files(), *map(Path, own_files)]:
        key.update(bytes(path.absolute()))
        if path.is_file():
            with path.open("rb") as file:
                key.update(file_digest(file, "blake2b").digest())
    return key.hexdigest()
