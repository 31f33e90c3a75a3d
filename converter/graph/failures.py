"""What the last build could not read. The graph still has what an earlier one made of it."""

from converter.graph.build import Build
from converter.graph.findings import findings_of_run
from converter.graph.places import source_of
from converter.graph.subjects import Subject
from converter.model.findings import Finding, source_named
from converter.model.vocabulary import RQ


class BuildFailures:
    """For one request: the next build may fail in another way, and leave the same graph."""

    def __init__(self, build: Build) -> None:
        last = build.last_build()
        self.findings = list(findings_of_run(last))
        self._by_path: dict[str, list[Finding]] = {}
        for finding in self.findings:
            self._by_path.setdefault(finding.path, []).append(finding)
        sources = last.report.sources if last else []
        failed = (each for each in sources if each.failure and each.kind == "requirements")
        self._sources = {each.name or "": each.source for each in failed}

    def of(self, owner: Subject, file: Subject) -> list[Finding]:
        """The errors for which a file's text may be an earlier one: its own, and its source's."""
        if not self._by_path:
            return []
        source = source_of(owner)
        own = self._by_path.get(file.value(RQ.path), [])
        of_source = self._by_path.get(self._sources[source], []) if source in self._sources else []
        return [finding for finding in own if source_named(finding.message) in (None, source)] + of_source
