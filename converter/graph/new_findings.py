"""Which findings of one build another did not have. Lines may shift and files may move in between."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple

from converter.graph.build import Build
from converter.model.findings import Finding

_LINE_NUMBER = re.compile(r"(?<=\S):\d+\b|\bline \d+")
_PLACE = re.compile(r"(?<= at )[^\"]+?:\d+\b")


class _Known(NamedTuple):
    finding: Finding
    problem: tuple[str, str]  # its code, and its message without places
    owner: str  # the ID of the requirement, part or document that it stands in


def new_findings(now: list[Finding], build: Build, before: list[Finding], earlier: Build) -> list[Finding]:
    """Each earlier finding accounts for one of today's, the closest first."""
    left, old = _known(now, _owners(build)), _known(before, _owners(earlier))
    left, old = _unpaired(left, old, lambda each: (each.finding, each.owner))
    left, old = _unpaired(left, old, lambda each: (each.problem, each.owner, each.finding.path))
    left, old = _unpaired(left, old, lambda each: (each.problem, each.owner))
    # A document that is renamed gets another ID.
    paths = set(build.column("SELECT DISTINCT ?path { ?file rq:path ?path MINUS { ?file a rq:Include } }"))
    left, _ = _unpaired(
        left, [each for each in old if each.finding.path not in paths], lambda each: each.problem
    )
    return [each.finding for each in left]


def _unpaired(
    now: list[_Known], before: list[_Known], key: Callable[[_Known], Hashable]
) -> tuple[list[_Known], list[_Known]]:
    shared = Counter(map(key, now)) & Counter(map(key, before))

    def rest(findings: list[_Known]) -> list[_Known]:
        seen: Counter[Hashable] = Counter()
        kept = []
        for each in findings:
            seen[key(each)] += 1
            if seen[key(each)] > shared[key(each)]:
                kept.append(each)
        return kept

    return rest(now), rest(before)


def _owners(build: Build) -> dict[str, dict[int, str]]:
    """By path and line, the ID of what stands there. Line 0 is for the file as a whole."""
    query = """SELECT ?path ?line ?end ?id { ?item rq:hasSource ?file ; dcterms:identifier ?id .
        ?file rq:path ?path OPTIONAL { ?file rq:line ?line ; rq:endLine ?end } }
        ORDER BY ?line DESC(?end) ?id"""
    owners: dict[str, dict[int, str]] = defaultdict(dict)
    for path, line, end_line, identifier in build.select(query):
        owners[path] |= dict.fromkeys(range(int(line or 0), int(end_line or 0) + 1), identifier)
    return owners


def _known(findings: list[Finding], owners: dict[str, dict[int, str]]) -> list[_Known]:
    known = []
    for finding in findings:
        lines = owners.get(finding.path, {})
        owner = lines.get(finding.line or 0) or lines.get(0) or finding.path
        message = _LINE_NUMBER.sub("", _PLACE.sub("", finding.message))
        known.append(_Known(finding, (finding.code, message), owner))
    return known
