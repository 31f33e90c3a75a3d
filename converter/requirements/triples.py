"""The last stage: a requirement or document → its triples."""

import time
from bisect import bisect
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from unicodedata import normalize

from pyoxigraph import Literal, NamedNode

from converter.model.iris import escape, url_node
from converter.model.text import one_line
from converter.model.units import Description, Statement
from converter.model.vocabulary import DCTERMS, OSLC_RM, PREFIXES, RDF, RQ, XSD
from converter.requirements.conventions import Conventions
from converter.requirements.front_matter import Properties
from converter.requirements.identifiers import number_of
from converter.requirements.merge import Requirement, Translation, text_per_language
from converter.requirements.relations import link_type, needs_of, stated_revision
from converter.requirements.targets import Target, include_targets, link_targets
from converter.requirements.translations.rewording import ChildPeriod
from converter.requirements.translations.triples import status_subjects

Fact = tuple[NamedNode, NamedNode | Literal]
# Subject → what is said of it, in the order of the file.
Subjects = dict[NamedNode, list[Fact]]


def triples_of(requirement: Requirement, conventions: Conventions) -> Description:
    identifier, is_document = requirement.identifier, requirement.is_document
    iri = (conventions.document_iri if is_document else conventions.requirement_iri)(identifier)
    stem, owner = iri.partition("#")[0] + "#", NamedNode(iri)
    kind = RQ.Document if is_document else OSLC_RM.Requirement
    subjects: Subjects = {owner: [(RDF.type, kind), (DCTERMS.identifier, Literal(identifier))]}
    if conventions.source_name:
        subjects[owner].append((RQ.sourceName, Literal(conventions.source_name)))
    if not is_document:
        subjects[owner].append((RQ.hasId, Literal(number_of(identifier))))
        if "/" in identifier:
            subjects[owner].append((RQ.shortId, Literal(identifier.rpartition("/")[2])))
    for name, part in {"": requirement, **requirement.parts}.items():
        subject, prefix = owner, stem
        if name:
            subject = NamedNode(f"{stem}part/{escape(name)}")
            prefix = subject.value + "/"
            subjects[owner].append((DCTERMS.hasPart, subject))
            subjects[subject] = [(RDF.type, RQ.Part), (DCTERMS.identifier, Literal(part.identifier))]
        subjects[subject] += [(RQ.missingLanguage, Literal(tag)) for tag in part.missing_languages]
        _add_texts(subjects, subject, prefix, part.translations, is_document, conventions)
        for translation in part.translations:
            source = NamedNode(prefix + translation.file.language)
            subjects[subject].append((RQ.hasSource, source))
            subjects[source] = _source_facts(translation, conventions)
            if not is_document:
                for node, said in status_subjects(source, translation, part).items():
                    subjects.setdefault(node, []).extend(said)
            if translation.rewording or translation.as_child:
                _add_rewording(subjects, source, translation, conventions)
            if translation.file.listing:
                _add_listing(subjects, owner, source, translation, conventions)
            if "{%" in translation.item.markdown:
                _add_includes(subjects, owner, source, translation, is_document, conventions)
            _add_links(subjects, owner, source, translation, is_document, conventions)
    return Description(iri, _in_order(subjects, owner), requirement.findings)


def _in_order(subjects: Subjects, owner: NamedNode) -> list[Statement]:
    # What the owner's files say of it comes mixed and repeated; Turtle reads better grouped.
    grouped: dict[NamedNode, dict[NamedNode | Literal, None]] = {}
    for predicate, value in subjects[owner]:
        grouped.setdefault(predicate, {})[value] = None
    subjects[owner] = [(predicate, value) for predicate, values in grouped.items() for value in values]
    return [(subject, predicate, value) for subject, said in subjects.items() for predicate, value in said]


def _add_texts(
    subjects: Subjects,
    subject: NamedNode,
    prefix: str,
    translations: list[Translation],
    is_document: bool,
    conventions: Conventions,
) -> None:
    said, chosen = subjects[subject], text_per_language(translations)
    said += [(DCTERMS.title, Literal(each.item.title, language=each.language)) for each in chosen]
    if is_document:
        return
    said += [(RQ.hasContent, Literal(each.item.content, language=each.language)) for each in chosen]
    for each in chosen:
        for position, section in enumerate(each.item.sections(), 1):
            node = NamedNode(f"{prefix}{each.file.language}/section{position}")
            said.append((RQ.hasSection, node))
            subjects[node] = [
                (RDF.type, RQ.Section),
                (RQ.position, Literal(position)),
                (RQ.heading, Literal(section.heading, language=each.language)),
                (RQ.text, Literal(section.text, language=each.language)),
            ]
    # Where the files' front matter differs, the leading language has the say, key by key.
    leading = conventions.source_language or conventions.default_language
    properties: Properties = {}
    for each in sorted(translations, key=lambda each: each.file.language != leading):
        properties = each.item.attributes | properties
    said += _property_facts(properties)
    identifier = translations[0].item.id if translations else ""
    if not prefix.endswith("/") and (properties or conventions.needs):  # a part has no needs of its own
        said += [(RQ.needs, Literal(role)) for role in needs_of(identifier, properties, conventions.needs)]
        if (revision := stated_revision(identifier, properties)) is not None:
            said.append((RQ.revision, Literal(revision)))


def _source_facts(translation: Translation, conventions: Conventions) -> list[Fact]:
    file, item, versions = translation.file, translation.item, translation.versions
    said: list[Fact] = [
        (RDF.type, RQ.SourceFile),
        (RQ.language, Literal(file.language)),
        (RQ.path, Literal(normalize("NFC", file.path))),
    ]
    if (url := conventions.address.url_of(file.path)) and (node := url_node(url)):
        said.append((RQ.url, node))
    if not file.blob:
        return said
    if item.end_line:
        said += [(RQ.line, Literal(item.line)), (RQ.endLine, Literal(item.end_line))]
    said.append((RQ.markdown, Literal(item.markdown)))
    if versions[0].is_dated:
        said.append((DCTERMS.created, _date_time(versions[0].time)))
    if versions[-1].is_dated:
        said.append((DCTERMS.modified, _date_time(versions[-1].time)))
    return said + _property_facts(item.attributes)


@lru_cache(maxsize=4096)
def _date_time(seconds: int) -> Literal:
    return Literal(time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds)), datatype=XSD.dateTime)


@lru_cache(maxsize=1024)
def _property(key: str) -> NamedNode:
    return NamedNode(PREFIXES["fm"] + escape(key))


def _property_facts(properties: Properties) -> list[Fact]:
    if not properties:
        return []
    statements = (
        (
            _property(key),
            Literal(value.isoformat(), datatype=XSD.date) if isinstance(value, date) else Literal(value),
        )
        for key, values in sorted(properties.items())
        for value in values
    )
    return list(dict.fromkeys(statements))


def _add_rewording(
    subjects: Subjects, source: NamedNode, translation: Translation, conventions: Conventions
) -> None:
    said = subjects[source]
    said += [(RQ.history, Literal(conventions.history))] if conventions.history else []
    if child := translation.as_child:
        _add_numbered(subjects, source, RQ.hadWording, "wording", map(_period_facts, child.periods))
        if len(child.periods) > 1:
            said += [(RQ.statesNumber, Literal(number)) for number in sorted(child.numbers)]
    if translation.rewording:
        version, same_before, demand = translation.rewording
        said.append((RQ.rewordedAt, Literal(version.step)))
        said += [(RQ.reworded, _date_time(version.time))] if version.is_dated else []
        said.append((RQ.wordsToAnswer, Literal(demand.words)))
        said += [(RQ.droppedNumber, Literal(number)) for number in sorted(demand.dropped_numbers)]
        said += [(RQ.newNumber, Literal(number)) for number in sorted(demand.new_numbers)]
        periods: list[list[Fact]] = [
            [(RQ.fromStep, Literal(first)), (RQ.untilStep, Literal(end))] for first, end in same_before
        ]
        _add_numbered(subjects, source, RQ.hadSameWords, "period", periods)


def _period_facts(period: ChildPeriod) -> list[Fact]:
    said: list[Fact] = [(RQ.wordsEditedSince, Literal(period.words_since))]
    for version, at_step, at_date in (
        (period.start, RQ.fromStep, RQ.fromDate),
        (period.end, RQ.untilStep, RQ.untilDate),
    ):
        said += [(at_step, Literal(version.step))] if version else []
        said += [(at_date, _date_time(version.time))] if version and version.is_dated else []
    return said


def _add_links(
    subjects: Subjects,
    owner: NamedNode,
    source: NamedNode,
    translation: Translation,
    is_document: bool,
    conventions: Conventions,
) -> None:
    references: dict[tuple[NamedNode, int], list[Fact]] = {}
    for target in link_targets(translation.item, translation.file.path, conventions):
        if target.requirement:
            node = NamedNode((target.holder or conventions).requirement_iri(target.requirement))
            if node != owner:
                said = references.setdefault(
                    (node, target.line), _place(RQ.Reference, target, (RQ.target, node))
                )
                if not is_document and (typed := link_type(target.kind)) and (RQ.linkType, typed) not in said:
                    subjects[owner].append((typed, node))
                    said.append((RQ.linkType, typed))
                    said += [] if target.revision is None else [(RQ.revision, Literal(target.revision))]
        elif target.url and (url := url_node(target.url)):
            subjects[owner].append((RQ.linksTo, url))
    if not is_document:
        subjects[owner] += [(DCTERMS.references, node) for node, _ in references]
    _add_numbered(subjects, source, RQ.hasReference, "reference", references.values())


def _add_listing(
    subjects: Subjects,
    owner: NamedNode,
    source: NamedNode,
    translation: Translation,
    conventions: Conventions,
) -> None:
    """A file of many requirements uses them, each under the last heading above it."""
    assert translation.file.listing
    entries, other_ids, outline = translation.file.listing
    blocks = [block for block in translation.item.blocks if block.rank and block.text.strip()]
    headings: list[list[Fact]] = [
        [
            (RDF.type, RQ.Heading),
            (RQ.heading, Literal(one_line(block.text), language=translation.language)),
            (RQ.level, Literal(block.rank)),
            (RQ.line, Literal(block.line)),
        ]
        for block in blocks
    ]
    subjects[owner].append((RDF.type, OSLC_RM.RequirementCollection))
    for entry in entries:
        node = NamedNode(conventions.requirement_iri(entry.identifier))
        subjects[owner].append((OSLC_RM.uses, node))
        if above := bisect(blocks, entry.line, key=lambda block: block.line):
            headings[above - 1].append((RQ.lists, node))
    subjects[source] += [(RQ.otherIds, Literal(other_ids))] if other_ids else []
    _add_numbered(subjects, source, RQ.hasHeading, "heading", (list(dict.fromkeys(h)) for h in headings))
    # The order of an outline is not that of the items' own lines.
    places = (
        _place(RQ.Include, Target(name, line), (RQ.target, NamedNode(conventions.requirement_iri(name))))
        for name, line, _ in (entries if outline else ())
    )
    _add_numbered(subjects, source, RQ.hasInclude, "include", places)


def _add_includes(
    subjects: Subjects,
    owner: NamedNode,
    source: NamedNode,
    translation: Translation,
    is_document: bool,
    conventions: Conventions,
) -> None:
    places = []
    for target in include_targets(translation.item, translation.file.path, conventions):
        if target.path is None:
            places.append(_place(RQ.Include, target))
            if url := url_node(target.url or ""):
                subjects[owner].append((RQ.includes, url))
            continue
        if not target.requirement:
            holder = target.holder or conventions
            node = NamedNode(holder.document_iri(holder.document_place(target.path)[0]))
            subjects[owner].append((RQ.includes, node))
        elif (
            node := NamedNode((target.holder or conventions).requirement_iri(target.requirement))
        ) and is_document:
            subjects[owner] += [(RDF.type, OSLC_RM.RequirementCollection), (OSLC_RM.uses, node)]
        elif node != owner:
            subjects[owner].append((DCTERMS.references, node))
        places.append(_place(RQ.Include, target, (RQ.target, node), (RQ.path, Literal(target.path))))
    _add_numbered(subjects, source, RQ.hasInclude, "include", places)


def _place(kind: NamedNode, target: Target, *more: Fact) -> list[Fact]:
    return [(RDF.type, kind), (RQ.line, Literal(target.line)), (RQ.href, Literal(target.href)), *more]


def _add_numbered(
    subjects: Subjects, source: NamedNode, predicate: NamedNode, word: str, nodes: Iterable[list[Fact]]
) -> None:
    for number, said in enumerate(nodes, 1):
        node = NamedNode(f"{source.value}/{word}{number}")
        subjects[source].append((predicate, node))
        subjects[node] = said
