"""/findings: what `reqs2ttl check` reports, but for the SHACL shapes."""

from collections import Counter

from converter.graph.build import Build
from converter.graph.findings import graph_findings
from converter.graph.lookups import owner_of_path
from converter.model.findings import Finding
from converter.site.paging import slice_of
from converter.site.rendering import render
from converter.site.visit import View, Visit

_SEVERITIES = ("error", "warning", "info")


def show(build: Build, visit: Visit) -> View:
    code = visit.parameters().get("code", "")
    findings = build.derived(open_findings)
    page = slice_of([finding for finding in findings if finding.code == code] if code else findings, visit)
    owners = {finding.path: owner_of_path(build, finding.path) for finding in page.entries}
    return render("findings.html", build, visit, page=page, owners=owners, code=code, kinds=tally(findings))


def open_findings(build: Build) -> list[Finding]:
    return sorted(graph_findings(build), key=lambda finding: _SEVERITIES.index(finding.severity))


def tally(findings: list[Finding]) -> list[tuple[str, str, int]]:
    """Severity, code and number."""
    counts = Counter((finding.severity, finding.code) for finding in findings)
    return [(severity, code, count) for (severity, code), count in counts.items()]
