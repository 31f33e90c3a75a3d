"""/findings: what `reqs2ttl check` reports, but for the SHACL shapes."""

from collections import Counter

from pyoxigraph import Literal

from converter.graph.subjects import select
from converter.jobs.check import graph_findings
from converter.model.findings import Finding
from converter.server.messages import Request, Response
from converter.server.served_build import ServedBuild
from converter.site.paging import slice_of
from converter.site.rendering import render

_SEVERITIES = ("error", "warning", "info")


def show(build: ServedBuild, request: Request) -> Response:
    code = request.parameters().get("code", "")
    findings = build.derived(open_findings)
    page = slice_of([finding for finding in findings if finding.code == code] if code else findings, request)
    owners = {finding.path: _owner(build, finding.path) for finding in page.entries}
    return render("findings.html", build, request, page=page, owners=owners, code=code, kinds=tally(findings))


def open_findings(build: ServedBuild) -> list[Finding]:
    return sorted(graph_findings(build.snapshot), key=lambda finding: _SEVERITIES.index(finding.severity))


def tally(findings: list[Finding]) -> list[tuple[str, str, int]]:
    """Severity, code and number."""
    counts = Counter((finding.severity, finding.code) for finding in findings)
    return [(severity, code, count) for (severity, code), count in counts.items()]


def _owner(build: ServedBuild, path: str) -> str | None:
    query = f"SELECT ?unit {{ ?file rq:path {Literal(path)} . ?unit rq:hasSource ?file }} LIMIT 2"
    owners = [row[0].value for row in select(build.store, query)]
    return owners[0] if len(owners) == 1 else None  # two repositories may share a path
