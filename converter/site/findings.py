"""/findings: what `reqs2ttl check` reports, but for the SHACL shapes."""

from collections import Counter

from converter.graph.build import Build
from converter.graph.failures import BuildFailures
from converter.graph.findings import graph_findings, settled
from converter.graph.places import place_of
from converter.model.findings import Finding
from converter.model.settings.check import CheckSettings
from converter.site.paging import slice_of
from converter.site.rendering import render
from converter.site.visit import View, Visit

_SEVERITIES = ("error", "warning", "info")


def show(build: Build, visit: Visit) -> View:
    code, severity = (visit.parameters().get(name, "") for name in ("code", "severity"))
    findings = open_findings(build)
    page = slice_of(
        [each for each in findings if code in ("", each.code) and severity in ("", each.severity)], visit
    )
    return render(
        "findings.html",
        build,
        visit,
        page=page,
        rows=[(finding, place_of(build, finding)) for finding in page.entries],
        chosen=(severity, code),
        kinds=tally(findings),
    )


def open_findings(build: Build) -> list[Finding]:
    """The gravest first, and among those what the last build could not read."""
    of_graph = build.derived(graph_findings)
    if of_run := settled(BuildFailures(build).findings, CheckSettings(**build.check_settings())):
        of_graph = list(dict.fromkeys([*of_run, *of_graph]))
    return sorted(of_graph, key=lambda finding: _SEVERITIES.index(finding.severity))


def tally(findings: list[Finding]) -> list[tuple[str, str, int]]:
    """Severity, code and number."""
    counts = Counter((finding.severity, finding.code) for finding in findings)
    return [(severity, code, count) for (severity, code), count in counts.items()]
