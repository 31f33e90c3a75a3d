"""`check --since`: the same sources, built aside as they were where the change began."""

import re
from pathlib import Path
from typing import Any

from converter.graph.baseline import baseline
from converter.graph.build import Build
from converter.jobs.build.accepted import accepted_within
from converter.jobs.build.context import BuildOptions
from converter.jobs.build.run import run_build
from converter.jobs.build.settings import settings_from
from converter.jobs.workers import Workers
from converter.model.errors import UsageError
from converter.sources.git.ancestry import is_ancestor, merge_base
from converter.sources.git.clone import UnknownRevision, start_clone
from converter.sources.git.trees import clone_in, is_plain_folder
from converter.store.directory import DataDirectory

Table = dict[str, Any]


class EarlierSources:
    """Each git source at the merge base of `ref` and the commit that was built. One without `ref` stays."""

    def __init__(self, build: Build, ref: str, scratch: Path) -> None:
        self._build, self._ref, self._scratch = build, ref, scratch
        self._commits = {(each.source, each.name): each.commit for each in baseline(build)}
        self._unknown: list[str] = []
        tables = {"requirements": build.requirement_settings(), "code": build.code_settings()}
        self._clones: dict[str, Path] = {}
        self._tables = {kind: [self._earlier(table) for table in tables[kind]] for kind in tables}
        if len(self._unknown) == sum(map(len, tables.values())):
            raise UsageError("\n".join(self._unknown) or "--since needs a [[requirements]] source in git")

    def build(self, workers: Workers) -> DataDirectory:
        directory = DataDirectory(self._scratch / "data")
        settings = settings_from({"base_iri": self._build.base_iri, **self._tables}, "the last build", Path())
        run_build(settings, directory, BuildOptions(workers))
        return directory

    def _earlier(self, table: Table) -> Table:
        source, name = table["source"], table.get("name", "")
        commit = self._commits.get((source, name)) or table.get("ref", "HEAD")
        repository = Path(source)
        clone = clone_in(self._build.directory.cache(name or source))
        if not is_plain_folder(source) and clone.exists():
            # What the build fetched serves, so that `check` needs neither the network nor a password.
            repository = self._copy(source, clone)
            address = {"address": source} if re.match(r"\w+://|[\w.-]+@", source) else {}
            table = address | table | {"source": str(repository), "ref": commit}
        try:
            base = merge_base(repository, self._ref, commit)
        except UnknownRevision as error:
            self._unknown.append(f"{name or source}: {error}")
            return table
        if accepted := table.get("accepted"):
            table = table | {
                "accepted": accepted_within(accepted, lambda at: is_ancestor(repository, at, base))
            }
        return table | {"ref": base}

    def _copy(self, source: str, clone: Path) -> Path:
        if source not in self._clones:
            self._clones[source] = self._scratch / f"{len(self._clones)}.git"
            start_clone(self._clones[source], like=clone)
        return self._clones[source]
