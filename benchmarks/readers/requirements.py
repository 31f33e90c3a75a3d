"""What `build` reads from a repository: Markdown, shapes, histories, code, test reports and ReqIF."""

from pathlib import Path

import converter
from benchmarks import repository
from benchmarks.readers.table import Table


def build(on_finding):
    return _units(converter.build("input", data="data", jobs=1, check=False), on_finding)


def build_and_add(on_finding):
    build(on_finding)
    Path("input/en/requirements/search-a-loan-1.md").write_text(SHALL)
    return build(on_finding)


def build_configured(on_finding):
    return _units(converter.build(config="input/reqs2ttl.toml", data="data", jobs=1, check=False), on_finding)


def _units(report, on_finding):
    for finding in report.findings:
        on_finding(finding)
    for failure in filter(None, (source.failure for source in report.sources)):
        raise converter.InputError(failure)
    return sum(source.units for source in report.sources)


def write_commits(folder, files):
    """A file named `COMMIT:PATH` is that path in that commit. They come in the order of their names."""
    commits = {}
    for name, text in files.items():
        commit, _, path = name.partition(":")
        commits.setdefault(commit, {})[path] = text
    repository.create(
        folder, *(commits[name] for name in sorted(commits, key=lambda name: (len(name), name)))
    )


SHALL = "The pump shall stop."
FIRST = {"en/requirements/req0001.md": SHALL, "en/requirements/req0002.md": SHALL}
ROWS = "# Requirements\n\n| ID | Requirement |\n|---|---|\n"
THREE = "# Requirements\n\n" + "".join(f"- **FR-00{n}**: {SHALL}\n" for n in (1, 2, 3))
ZEILEN = ROWS + "«| FR-№ | Die Pumpe muss anhalten. |\n»"

FILES = {
    "count": {"en/requirements/req№.md": SHALL},
    "titles before the numbers": {"en/requirements/search-loan-(№)-card-№.md": SHALL},
    "IDs before the titles": {"en/REQ-№-sign-in.md": SHALL, "de/REQ-№-anmeldung.md": "Die Pumpe hält an."},
    "series": {"en/requirements/a№b-001.md": "See a№+b-001."},
    "folders": {"en/requirements/part№/req№.md": SHALL},
    "features": {"specs/№-cart/spec.md": THREE},
    "files of many": {"docs/requirements/part№.md": THREE.replace("FR-00", "FR-№")},
    "files of many with the same IDs": {"docs/requirements/part№.md": THREE},
    "chain of includes": FIRST | {"en/documents/d№.md": '{% include "d№+.md" %}'},
    "links to pages": FIRST | {"en/requirements/req№.md": "See [this](/p№/).", "en/pages/p№.md": "# Page"},
    "one ID in many files": {"en/requirements/part№/req0001.md": SHALL},
    "Doorstop documents": {"r№/.doorstop.yml": "settings:\n  digits: 3", "r№/R№X001.yml": "text: Stop."},
    "Doorstop items": {
        "r/.doorstop.yml": "settings:\n  prefix: REQ",
        "r/REQ№.yml": "text: Stop.\nlinks: [REQ№+]",
    },
}
MARKDOWN = {
    "words": "«pump »",
    "one word": "«a»",
    "spaces": "a« »b",
    "lines": "«The pump stops.\n»",
    "empty lines": "a«\n»b",
    "paragraphs": "«Stop №.\n\n»",
    "mentions in a paragraph": "«req0№ »",
    "digits in a label": "[«1»](req0002.md)",
    "links": "«[a](req№.md) »",
    "one link's target": "[a](«../a/»b.md)",
    "link definitions": "«[a№] »\n\n«[a№]: req№.md\n»",
    "open images": "«![a»",
    "open links": "«[a](»",
    "nested brackets": "«[»a«]»",
    "open emphasis": "«*a _b ~c ^d »",
    "open marks": "«==a ++b [[c {--d %%e »",
    "backticks": "«`a``b»",
    "open fences": "«```a\n»",
    "open tags": "«<a b=»",
    "nested elements": "«<span>»a«</span>»",
    "open struck elements": "«<del>a <sup>b »",
    "open comments": "«<!-- a {# b {/* c »",
    "open templates": "«{% a {{ b {{< c »",
    "open template blocks": "«{% raw %}a{% comment %}b{% if false %}»",
    "shortcodes": '«{{< note title="a" >}} »',
    "includes": '«{% include "req№.md" %}\n»',
    "call-outs": '«!!! note "a"\n    b\n\n:::tip\nc\n»',
    "entities and escapes": "«&amp;\\* &a»",
    "nested quotes": "«> »a",
    "nested lists": "«- »a",
    "table rows": "| a | b |\n|---|---|\n«| № | c |\n»",
    "table columns": "«| a »|\n«|---»|\n«| b »|\n",
    "short rows under many columns": "«| a »|\n«|---»|\n«| b |\n»",
    "conflict markers": "«<<<<<<< a\n»",
}
FRONT_MATTER = {
    "keys": "---\n«key№: a\n»---\n",
    "list": "---\nparents: [«req№, »]\n---\n",
    "one value": "---\ntitle: «pump »\n---\n",
    "one number": "---\npriority: «1»\n---\n",
    "a number with colons": "---\ntime: 1«:11»\n---\n",
    "nesting": "---\na: «[»«]»\n---\n",
    "aliases": "---\na100: &a100 [x]\n«a№+: &a№+ [*a№, *a№]\n»---\n",
    "TOML keys": "+++\n«key№ = 1\n»+++\n",
    "TOML nesting": "+++\n«a.»b = 1\n+++\n",
    "JSON nesting": '{\n"a": «[»«]»\n}\n',
    "comments before it": "«<!-- a -->\n»---\ntitle: a\n---\n",
    "variables": "---\na: b\n---\n«{{ page.a }} »",
}
SHAPES = {
    "table rows": ROWS + f"«| FR-№ | {SHALL} |\n»",
    "table columns": f"| ID | Requirement «| c№ »|\n|-|-«|-»|\n| FR-1 | {SHALL} «| a »|\n",
    "one cell": ROWS + "| FR-1 | The pump shall «stop `a\\| »|\n",
    "tables": f"«{ROWS}| FR-№ | {SHALL} |\n\n»",
    "list items": THREE + f"«- **FR-№**: {SHALL}\n»",
    "paragraphs": THREE + f"«\nFR-№ – {SHALL}\n»",
    "lines of one paragraph": THREE + f"\n«FR-№: {SHALL}\n»",
    "lines of one item": THREE + "«  - and a point\n»",
    "fields of one item": THREE + f"\nFR-9: {SHALL}\n«\n**Field №:** a\n»",
    "one ID again and again": THREE + f"«\n## Part №\n\n- **AC-1**: {SHALL}\n»",
    "children of one item": f"# Requirements\n\n## REQ-1 Stop\n\n«### REQ-1.№ Halt\n\n{SHALL}\n\n»",
    "link definitions": THREE + f"«- **FR-№**: {SHALL} [a][l№]\n»\n«[l№]: https://example.org/№\n»",
    "series": THREE + f"«- **F№R-001**: {SHALL}\n»",
    "one ID's length": THREE + f"- **FR«-A1»«.1»**: {SHALL}\n",
    "marks before an ID": THREE + f"\n«*_»« »FR-9« »«*»a {SHALL}\n",
    "an overview of the IDs": THREE + f"«- FR-№: Stop\n»\n## Details\n\n«### FR-№ Stop\n\n{SHALL}\n\n»",
    "brackets": f"«**SRS_PUMP_01_№: [** {SHALL} **]**\n\n»",
    "brackets in one line": f"«**SRS_PUMP_01_№: [** {SHALL} **]** »",
    "open brackets": THREE + f"\n«**SRS_PUMP_01_№: [** {SHALL}\n»",
    "headings": f"# Requirements\n\n«### REQ-№ Stop\n\n{SHALL}\n\n»",
    "one heading": THREE + "\n### REQ-9 a« »«#»« »b\n",
    "Kiro stories": f"«### Requirement №\n\n**User Story:** Stop.\n\n1. WHEN hot THEN {SHALL}\n\n»",
    "Kiro criteria": f"### Requirement 1\n\n**User Story:** Stop.\n\n«№. WHEN hot THEN {SHALL}\n»",
    "OpenSpec": f"«### Requirement: Stop №\n{SHALL}\n\n#### Scenario: Hot\n- **WHEN** hot\n\n»",
    "OpenFastTrace chain": f"«### Stop\n`req~stop№~1`\n\n{SHALL}\n\nCovers:\n* `req~stop№+~1`\n\n»",
    "OpenFastTrace links": f"`req~stop~1`\n\n{SHALL}\n\nCovers:\n«* `feat~a№~1`\n»\nNeeds: «impl, »",
    "OpenFastTrace without headings": f"«`req~stop№~1`\n{SHALL}\n\n»",
    "MyST": f"«```{{req}} Stop\n:id: REQ_№\n\n{SHALL}\n```\n\n»",
    "MyST options": f"```{{req}} Stop\n:id: REQ_1\n«:a№: b\n»\n{SHALL}\n```\n",
    "open MyST blocks": THREE + "\n«:::{req} Stop\n:id: REQ_№\n\n»",
}
TRANSLATIONS = {
    "rows": {"en/requirements.md": ROWS + f"«| FR-№ | {SHALL} |\n»", "de/requirements.md": ZEILEN},
    "numbers": FIRST
    | {"en/requirements/req1.md": "«Stop at № kg. »", "de/requirements/req1.md": "«Bei №1 kg. »"},
    "one number": FIRST | {"en/requirements/req1.md": "At 1«,000»", "de/requirements/req1.md": "Bei 2«.000»"},
    "links": FIRST
    | {"en/requirements/req1.md": "«[a](req№.md) »", "de/requirements/req1.md": "«`a№` req№1 »"},
    "Chinese": FIRST
    | {"en/requirements/req1.md": "«Stop. »", "zh/requirements/req1.md": "«水泵必须停止三次»"},
}
EN, DE = "en/requirements/req0001.md", "de/requirements/req0001.md"
START = {f"0:{EN}": SHALL, f"0:{DE}": "Die Pumpe muss anhalten."}
HISTORY = {
    "edits of one file": START | {f"№:{EN}": "The pump shall stop after № s."},
    "edits in both languages": START | {f"№:{EN}": "It stops after № s.", f"№+:{DE}": "Sie hält nach № s."},
    "added files": START | {"№:en/requirements/req№.md": SHALL},
    "edits of one row": {
        "0:de/requirements.md": THREE.replace(SHALL, "Die Pumpe muss anhalten."),
        "№:en/requirements.md": THREE + "- **FR-004**: It shall stop after № s.\n",
    },
    "renumbered rows": {
        "0:en/requirements.md": ROWS + "«| FR-№ | Pump № shall stop. |\n»",
        "0:de/requirements.md": ZEILEN,
        "1:en/requirements.md": ROWS + "«| FR-№+ | Pump № shall halt. |\n»",
    },
    "changed words": START | {f"0:{EN}": "«pump a№ »", f"1:{EN}": "«pump b№ »"},
    "changed repeated words": START | {f"0:{EN}": "«the pump »", f"1:{EN}": "«the the valve »"},
    "changed lines": START
    | {f"0:{EN}": "«- Stop a№.\n»", f"1:{EN}": "«- Stop b№.\n»", f"2:{DE}": "«- Halt №.\n»"},
    "one changed word": START | {f"0:{EN}": "Stop «ab».", f"1:{EN}": "Stop a«ba»c.", f"2:{DE}": "Halt «ab»."},
}
CODE = {
    "files": {"src/a№.py": "# FR-001\n"},
    "attribute files": {"src№/a.py": "# FR-001\n", "src№/.gitattributes": "b.py linguist-generated"},
    "tags": "«# FR-001\ndef test_a№(): pass\n»",
    "tags in one line": "# «FR-001, »",
    "unknown tags": "«# FR-№ [impl->dsn~a№~1]\n»",
    "ranges": "«# FR-001..150\n»",
    "one relation": "# @relation(«FR-001, »scope=file)",
    "open tags": "# FR-001\n«@relation(FR-001 [impl->a @pytest.mark.requirement( »",
    "one word": "# FR-001\n«test_a»«A1-»",
    "spaces": "# FR-001« »a\n« »b\nRequirements:« »c",
    "open declarations": '# FR-001\n«describe("a", () => { void a( »',
    "lines above a test": "«# FR-001\n@mark\n»def test_a(): pass\n",
    "features": "«# Feature: a№\n# FR-001\n»",
}
CASE = '<testcase classname="tests.test_pump" name="test_a№"/>'
PROPERTY = '<property name="requirement" value="FR-001"/>'
JUNIT = {
    "cases": '«<testcase classname="a" name="test FR-001 №"/>»',
    "tagged tests": {
        "report.xml": f"<testsuite>«{CASE}»</testsuite>",
        "spec/tests/test_pump.py": "«# FR-001\ndef test_a№(): pass\n»",
    },
    "tests of one name": {
        "report.xml": '<testsuite>«<testcase classname="tests.test_p№" name="test_a"/>»</testsuite>',
        "spec/tests/test_p№.py": "# FR-001\ndef test_a(): pass\n",
    },
    "cases under a suite's properties": f"<properties>«{PROPERTY}»</properties>«{CASE}»",
    "one name": '<testcase classname="«a.»b" name="«a(»FR-001"/>',
    "nesting": f'«<testsuite name="a">»{CASE}«</testsuite>»',
}


def _reference(role, kind, identifier):
    return f"<{role}><{kind}-REF>{identifier}</{kind}-REF></{role}>"


def _value(definition, xhtml):
    reference = _reference("DEFINITION", "ATTRIBUTE-DEFINITION-XHTML", definition)
    return (
        f"<ATTRIBUTE-VALUE-XHTML>{reference}<THE-VALUE><div>{xhtml}</div></THE-VALUE></ATTRIBUTE-VALUE-XHTML>"
    )


def _object(identifier, xhtml=SHALL, more=""):
    values = f"<VALUES>{_value('text', xhtml)}{more}</VALUES>"
    kind = _reference("TYPE", "SPEC-OBJECT-TYPE", "t")
    return f'<SPEC-OBJECT IDENTIFIER="{identifier}">{kind}{values}</SPEC-OBJECT>'


def _reqif(objects, definitions="", relations="", specifications=""):
    text = '<ATTRIBUTE-DEFINITION-XHTML IDENTIFIER="text" LONG-NAME="ReqIF.Text"/>'
    return (
        '<REQ-IF xmlns="http://www.omg.org/spec/ReqIF/20110401/reqif.xsd"><CORE-CONTENT><REQ-IF-CONTENT>'
        '<SPEC-TYPES><SPEC-OBJECT-TYPE IDENTIFIER="t" LONG-NAME="Requirement">'
        f"<SPEC-ATTRIBUTES>{text}{definitions}</SPEC-ATTRIBUTES></SPEC-OBJECT-TYPE></SPEC-TYPES>"
        f"<SPEC-OBJECTS>{objects}</SPEC-OBJECTS><SPEC-RELATIONS>{relations}</SPEC-RELATIONS>"
        f"<SPECIFICATIONS>{specifications}</SPECIFICATIONS></REQ-IF-CONTENT></CORE-CONTENT></REQ-IF>"
    )


OBJECTS = f"«{_object('o№')}\n»"
DEFINITIONS = '«<ATTRIBUTE-DEFINITION-XHTML IDENTIFIER="d№" LONG-NAME="Field №"/>»'
RELATION = _reference("SOURCE", "SPEC-OBJECT", "o100") + _reference("TARGET", "SPEC-OBJECT", "o№")
NODE = f"<SPEC-HIERARCHY>{_reference('OBJECT', 'SPEC-OBJECT', 'o№')}"
SPECIFICATION = '<SPECIFICATION LONG-NAME="s№"><CHILDREN>{}</CHILDREN></SPECIFICATION>'.format
REQIF = {
    "objects": _reqif(OBJECTS, specifications=SPECIFICATION(f"«{NODE}</SPEC-HIERARCHY>»")),
    "objects in one line": _reqif(OBJECTS.replace("\n", "")),
    "attributes of one object": _reqif(_object("o", more=f"«{_value('d№', 'a')}»"), DEFINITIONS),
    "an attribute for each object": _reqif(f"«{_object('o№', more=_value('d№', 'a'))}\n»", DEFINITIONS),
    "relations": _reqif(OBJECTS, relations=f"«<SPEC-RELATION>{RELATION}</SPEC-RELATION>»"),
    "specifications": _reqif(OBJECTS, specifications=f"«{SPECIFICATION(NODE + '</SPEC-HIERARCHY>')}»"),
    "nesting": _reqif(
        OBJECTS, specifications=SPECIFICATION(f"«{NODE}<CHILDREN>»«</CHILDREN></SPEC-HIERARCHY>»")
    ),
    "one text": _reqif(_object("o", "«pump * &amp; »")),
    "spaces": _reqif(_object("o", "<b>a« »b</b>")),
    "elements of one text": _reqif(_object("o", "«<b>a</b><br/>»")),
    "one table": _reqif(_object("o", "<table><tr>«<td>a</td>»</tr>«<tr><td>b</td></tr>»</table>")),
}

SETTINGS = '[[requirements]]\nsource = "spec"\n[[test_results]]\nsource = "report.xml"\n'
TABLES = [
    Table("files", build, "", FILES),
    Table("files, and one more", build_and_add, "", {"titles": FILES["titles before the numbers"]}),
    Table(
        "Markdown",
        build,
        "en/requirements/req0003.md",
        MARKDOWN,
        f"{SHALL}\n\n…",
        FIRST,
        past_limit={"short rows under many columns": 3000},
    ),
    Table("front matter", build, "en/requirements/req0003.md", FRONT_MATTER, f"…{SHALL}", FIRST),
    Table("shapes", build, "docs/requirements.md", SHAPES),
    Table("translations", build, "", TRANSLATIONS),
    Table("history", build, "", HISTORY, save=write_commits),
    Table("code", build, "tests/test_pump.py", CODE, beside={"requirements.md": THREE}),
    Table(
        "JUnit",
        build_configured,
        "report.xml",
        JUNIT,
        "<testsuite>…</testsuite>",
        {"spec/requirements.md": THREE, "reqs2ttl.toml": SETTINGS},
    ),
    Table("ReqIF", build, "pump.reqif", REQIF, past_limit={"one table": 30_000, "nesting": 3000}),
]
