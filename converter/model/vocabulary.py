"""The terms that the product writes. A mistyped term fails at once; shapes/vocabulary.ttl explains each."""

from collections.abc import Mapping
from pathlib import Path

from pyoxigraph import NamedNode

_PACKAGE = Path(__file__).parents[1]
# A wheel holds them inside the package; a checkout, and so an editable install, beside it.
SHAPES = _PACKAGE / "shapes" if (_PACKAGE / "shapes").is_dir() else _PACKAGE.parent / "shapes"

PREFIXES = {
    "rq": "urn:reqs2ttl:vocab#",
    "fm": "urn:reqs2ttl:front-matter#",
    "oslc_rm": "http://open-services.net/ns/rm#",
    "dcterms": "http://purl.org/dc/terms/",
    "schema": "https://schema.org/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


def term(name: str) -> NamedNode:
    prefix, _, local = name.partition(":")
    return NamedNode(PREFIXES[prefix] + local)


def prefixed(iri: str, prefixes: Mapping[str, str] = PREFIXES) -> str | None:
    names = (f"{prefix}:{iri[len(start) :]}" for prefix, start in prefixes.items() if iri.startswith(start))
    return next(names, None)


class RDF:
    type = term("rdf:type")


class XSD:
    date = term("xsd:date")
    dateTime = term("xsd:dateTime")


class DCTERMS:
    created = term("dcterms:created")
    description = term("dcterms:description")
    hasPart = term("dcterms:hasPart")
    identifier = term("dcterms:identifier")
    modified = term("dcterms:modified")
    references = term("dcterms:references")
    relation = term("dcterms:relation")
    requires = term("dcterms:requires")
    title = term("dcterms:title")


class OSLC_RM:
    Requirement = term("oslc_rm:Requirement")
    RequirementCollection = term("oslc_rm:RequirementCollection")
    decomposes = term("oslc_rm:decomposes")
    elaborates = term("oslc_rm:elaborates")
    satisfies = term("oslc_rm:satisfies")
    uses = term("oslc_rm:uses")


# Each is written beside dcterms:references. The first lead from a child to its parent.
PARENT_LINKS = (OSLC_RM.decomposes, OSLC_RM.satisfies, OSLC_RM.elaborates)
TYPED_LINKS = (*PARENT_LINKS, DCTERMS.requires, DCTERMS.relation)


class SCHEMA:
    WebPage = term("schema:WebPage")
    additionalType = term("schema:additionalType")
    caption = term("schema:caption")
    contentUrl = term("schema:contentUrl")
    inLanguage = term("schema:inLanguage")
    url = term("schema:url")


class RQ:
    # Requirements and documents
    Current = term("rq:Current")
    Document = term("rq:Document")
    Heading = term("rq:Heading")
    Include = term("rq:Include")
    Mismatch = term("rq:Mismatch")
    Outdated = term("rq:Outdated")
    Part = term("rq:Part")
    Reference = term("rq:Reference")
    Section = term("rq:Section")
    SourceFile = term("rq:SourceFile")
    Untranslated = term("rq:Untranslated")
    changedWords = term("rq:changedWords")
    contentLanguage = term("rq:contentLanguage")
    differsFrom = term("rq:differsFrom")
    differsIn = term("rq:differsIn")
    earlierContent = term("rq:earlierContent")
    endLine = term("rq:endLine")
    hasContent = term("rq:hasContent")
    hasHeading = term("rq:hasHeading")
    hasId = term("rq:hasId")
    hasMismatch = term("rq:hasMismatch")
    hasInclude = term("rq:hasInclude")
    hasReference = term("rq:hasReference")
    hasSection = term("rq:hasSection")
    hasSource = term("rq:hasSource")
    heading = term("rq:heading")
    href = term("rq:href")
    includes = term("rq:includes")
    language = term("rq:language")
    level = term("rq:level")
    line = term("rq:line")
    lists = term("rq:lists")
    markdown = term("rq:markdown")
    laterContent = term("rq:laterContent")
    missingLanguage = term("rq:missingLanguage")
    otherIds = term("rq:otherIds")
    path = term("rq:path")
    placeholder = term("rq:placeholder")
    sourceName = term("rq:sourceName")
    text = term("rq:text")
    translationStatus = term("rq:translationStatus")
    url = term("rq:url")

    # Shared
    linksTo = term("rq:linksTo")
    position = term("rq:position")
    target = term("rq:target")

    # Pages
    Cell = term("rq:Cell")
    Link = term("rq:Link")
    Picture = term("rq:Picture")
    PictureFolder = term("rq:PictureFolder")
    Table = term("rq:Table")
    Thing = term("rq:Thing")
    address = term("rq:address")
    anchor = term("rq:anchor")
    canonicalUrl = term("rq:canonicalUrl")
    caption = term("rq:caption")
    cellLinksTo = term("rq:cellLinksTo")
    column = term("rq:column")
    declaredId = term("rq:declaredId")
    describes = term("rq:describes")
    expectedFile = term("rq:expectedFile")
    fragment = term("rq:fragment")
    hasCell = term("rq:hasCell")
    hasEmptyColumn = term("rq:hasEmptyColumn")
    hasLink = term("rq:hasLink")
    hasPicture = term("rq:hasPicture")
    hasTable = term("rq:hasTable")
    holdsFile = term("rq:holdsFile")
    internal = term("rq:internal")
    label = term("rq:label")
    number = term("rq:number")
    row = term("rq:row")
    targetPage = term("rq:targetPage")
    value = term("rq:value")

    # Tracing
    CodeFile = term("rq:CodeFile")
    Tag = term("rq:Tag")
    Test = term("rq:Test")
    TestCase = term("rq:TestCase")
    TestReport = term("rq:TestReport")
    atTest = term("rq:atTest")
    definesId = term("rq:definesId")
    definesRevision = term("rq:definesRevision")
    droppedNumber = term("rq:droppedNumber")
    fromDate = term("rq:fromDate")
    fromStep = term("rq:fromStep")
    hadSameWords = term("rq:hadSameWords")
    hadWording = term("rq:hadWording")
    hasCase = term("rq:hasCase")
    hasTag = term("rq:hasTag")
    history = term("rq:history")
    idInName = term("rq:idInName")
    linkType = term("rq:linkType")
    needs = term("rq:needs")
    newNumber = term("rq:newNumber")
    outcome = term("rq:outcome")
    requirementId = term("rq:requirementId")
    revision = term("rq:revision")
    reworded = term("rq:reworded")
    rewordedAt = term("rq:rewordedAt")
    role = term("rq:role")
    scope = term("rq:scope")
    shortId = term("rq:shortId")
    statesNumber = term("rq:statesNumber")
    testName = term("rq:testName")
    testNameGlob = term("rq:testNameGlob")
    untilDate = term("rq:untilDate")
    untilStep = term("rq:untilStep")
    wordsEditedSince = term("rq:wordsEditedSince")
    wordsToAnswer = term("rq:wordsToAnswer")

    # XML records
    Record = term("rq:Record")


def vocabulary_files() -> list[Path]:
    return sorted(SHAPES.glob("vocabulary*.ttl"))


def shape_files() -> list[Path]:
    return sorted(SHAPES.glob("*.shapes.ttl"))
