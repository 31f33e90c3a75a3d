"""A file of code, or a report of test results → its triples. No line of code is among them."""

from collections.abc import Iterable
from unicodedata import normalize

from pyoxigraph import Literal, NamedNode

from converter.code.declarations import Declaration, declarations, package_of, reported_names, tests_at
from converter.code.files import FileTraits
from converter.code.forms import TEST, tag_forms
from converter.code.junit import ReportedCase
from converter.code.rules import TagRules
from converter.code.tags import CodeTag, find_tags, split_id, with_plain_line_ends
from converter.model.iris import escape, line_url, url_node
from converter.model.units import Description, Statement
from converter.model.vocabulary import RDF, RQ


def describe_code(
    rules: TagRules, path: str, url: str | None, text: str, traits: FileTraits
) -> Description | None:
    tags = find_tags(path, text, tag_forms(rules.ids, rules.templates), traits)
    if not tags:
        return None
    file, triples = _file(rules, RQ.CodeFile, path)
    page = url_node(url) if url else None
    triples += [(file, RQ.url, page)] if page else []
    nodes = [NamedNode(f"{file.value}#tag{number}") for number in range(1, len(tags) + 1)]
    triples += [(file, RQ.hasTag, node) for node in nodes]
    declared = declarations(with_plain_line_ends(text)) if rules.names_tests else []
    tests: dict[NamedNode, Declaration] = {}
    for node, tag in zip(nodes, tags, strict=True):
        triples += _tag_triples(node, tag)
        if page:
            triples.append((node, RQ.url, NamedNode(line_url(page.value, tag.line))))
        for test in tests_at(tag.line, declared):
            tests[test_node := NamedNode(f"{file.value}#test{test.line}")] = test
            triples.append((node, RQ.atTest, test_node))
    package = package_of(text) if tests else ""
    for node, test in tests.items():
        triples += [(node, RDF.type, RQ.Test), (node, RQ.line, Literal(test.line))]
        for name in reported_names(test, path, package):
            triples.append((node, RQ.testNameGlob if "*" in name else RQ.testName, Literal(name)))
    return Description(file.value, triples)


def describe_report(rules: TagRules, path: str, cases: Iterable[ReportedCase]) -> Description:
    report, triples = _file(rules, RQ.TestReport, path)
    nodes = {NamedNode(f"{report.value}#case{number}"): case for number, case in enumerate(cases, 1)}
    triples += [(report, RQ.hasCase, node) for node in nodes]
    for node, case in nodes.items():
        triples += [
            (node, RDF.type, RQ.TestCase),
            (node, RQ.label, Literal(case.title)),
            (node, RQ.line, Literal(case.line)),
            (node, RQ.testName, Literal(case.name)),
            (node, RQ.outcome, Literal(case.outcome)),
        ]
        in_title = [name for name in rules.ids.in_name(case.title) if name not in case.requirements]
        triples += [(node, RQ.idInName, Literal(name)) for name in dict.fromkeys(in_title)]
        tags = {NamedNode(f"{node.value}/tag{n}"): written for n, written in enumerate(case.requirements, 1)}
        triples += [(node, RQ.hasTag, tag) for tag in tags]
        for tag, written in tags.items():
            scope, name, revision = split_id(written)
            triples += _tag_triples(tag, CodeTag(case.line, name, scope, TEST, revision))
    return Description(report.value, triples)


def _file(rules: TagRules, kind: NamedNode, path: str) -> tuple[NamedNode, list[Statement]]:
    node = NamedNode(rules.iri + escape(path, keep="/"))
    triples: list[Statement] = [(node, RDF.type, kind), (node, RQ.path, Literal(normalize("NFC", path)))]
    if rules.source_name:
        triples.append((node, RQ.sourceName, Literal(rules.source_name)))
    return node, triples


def _tag_triples(node: NamedNode, tag: CodeTag) -> list[Statement]:
    triples: list[Statement] = [
        (node, RDF.type, RQ.Tag),
        (node, RQ.line, Literal(tag.line)),
        (node, RQ.role, Literal(tag.role)),
        (node, RQ.requirementId, Literal(normalize("NFC", tag.identifier))),
    ]
    if tag.scope:
        triples.append((node, RQ.scope, Literal(tag.scope)))
    if tag.revision is not None:
        triples.append((node, RQ.revision, Literal(tag.revision)))
    if tag.defines:
        triples.append((node, RQ.definesId, Literal(tag.defines.identifier)))
        triples.append((node, RQ.definesRevision, Literal(tag.defines.revision)))
        triples += [(node, RQ.needs, Literal(role)) for role in tag.defines.needs]
    return triples
