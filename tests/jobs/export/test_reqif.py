import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from lxml import etree

import converter
from tests.repositories import write_files
from tests.reqif_files import requirements_in

NAMESPACES = {"r": "http://www.omg.org/spec/ReqIF/20110401/reqif.xsd", "x": "http://www.w3.org/1999/xhtml"}
PROJECT = {
    "en/REQ-001.md": """---
status: draft
priority: 3
safety: true
due: 2030-01-31
version: "7"
tags: [b, "a, c"]
Größe: 1.10
title: Größe & <price>
uid: other
2024: year
状态: 草案
owner: {name: Zoë, drive: 'C:\\users\\'}
note: |
  Two
  lines
---
The door must close, see REQ-003 and <https://example.org/a_(b)>.

`*1* <r> C:\\users\\x [a](b) # ~~c~~`
""",
    "de/REQ-001.md": "# Die Tür\n\nDie Tür muss sich schließen, wenn der Zug anfährt.\n",
    "en/REQ-002.md": "---\nparent: REQ-001\ndepends_on: [REQ-001, REQ-404]\n---\n"
    "# Lock\n\n1\\. It must lock.\n",
    "en/REQ-003.md": "---\nparent: REQ-002\n---\nIt must beep:\n\n- twice\n",
    "ja/REQ-003.md": "ドアは二回鳴らなければならない。\n",
    "en/REQ-004.md": "",
    "en/manual.md": "# Manual\n\n{% include 'REQ-002.md' %}\n",
}


def valid_reqif(data, folder):
    file = converter.export(folder / "out.reqif", data=data)
    command = [Path(sys.executable).with_name("reqif"), "validate", "--use-reqif-schema", file]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return etree.parse(file).getroot().xpath


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    home = tmp_path_factory.mktemp("project")
    write_files(home / "doors", PROJECT)
    converter.build(str(home / "doors"), pattern="{lang}/{id}.md", exclude="en/manual.md", data=home / "data")
    return home / "data"


@pytest.fixture
def strictdoc(missing_program, tmp_path):
    """Imports a file, loads the result as a project, and gives its nodes by their UID."""
    program = Path(__file__).parents[3] / ".peers/strictdoc/bin/strictdoc"
    if not program.exists():
        missing_program("StrictDoc (`make .peers/strictdoc/bin/strictdoc`)")

    def imported(file):
        for step in (
            ["convert", file, "sdoc"],
            ["export", "sdoc", "--formats=json,reqif-sdoc", "--no-parallelization"],
        ):
            done = subprocess.run([program, *step], cwd=tmp_path, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr
        documents = json.loads((tmp_path / "output/json/index.json").read_text())["DOCUMENTS"]
        return {node["UID"]: node for document in documents for node in document["NODES"]}

    return imported


def test_strictdoc_imports_ids_titles_texts_and_parents(project, strictdoc, tmp_path):
    nodes = strictdoc(converter.export(tmp_path / "out.reqif", data=project))
    assert {uid: (node.get("TITLE"), node.get("STATEMENT", "").strip()) for uid, node in nodes.items()} == {
        "REQ-001": (
            "Größe & <price>",
            "The door must close, see REQ-003 and https://example.org/a_(b).\n\n"
            "*1* <r> C:\\users\\x [a](b) # ~~c~~",
        ),
        "REQ-002": ("Lock", "1. It must lock."),
        "REQ-003": ("It must beep:", "It must beep:\n\ntwice"),
        "REQ-004": (None, ""),
    }
    parents = {uid: [each["VALUE"] for each in node.get("RELATIONS", ())] for uid, node in nodes.items()}
    assert parents == {"REQ-001": [], "REQ-002": ["REQ-001"], "REQ-003": ["REQ-002"], "REQ-004": []}
    assert (nodes["REQ-001"]["STATUS"], nodes["REQ-001"]["TEXT__DE_"][:7]) == ("draft", "Die Tür")


@pytest.mark.parametrize("name", ["out.reqif", "out.reqifz"])
def test_ids_languages_attributes_and_links_survive_a_round_trip(project, tmp_path, name):
    converter.build(str(converter.export(tmp_path / name, data=project)), data=tmp_path / "back")
    before = requirements_in(project)
    assert len(before["REQ-001"]) == 17 and before["REQ-002"]["requires"] == ["REQ-001", "REQ-404"]
    assert requirements_in(tmp_path / "back") == before
    assert zipfile.is_zipfile(tmp_path / name) == name.endswith("z")


@pytest.mark.parametrize("copy", [0, 1], ids=["ReqIF.Text", "Text (en)"])
def test_a_partners_edit_to_either_copy_of_a_text_comes_back(project, tmp_path, copy):
    file = converter.export(tmp_path / "out.reqif", data=project)
    tree = etree.parse(file)
    tree.xpath("//x:p[.='1. It must lock.']", namespaces=NAMESPACES)[copy].text = "It may lock."
    tree.write(file)
    converter.build(str(file), data=tmp_path / "back")
    assert requirements_in(tmp_path / "back")["REQ-002"]["hasContent"] == ["Lock\nIt may lock.@en"]


def test_it_holds_languages_references_and_documents(flawed, tmp_path):
    xpath = valid_reqif(flawed, tmp_path)

    def names(path):
        references = xpath(f"{path}/r:SPEC-OBJECT-REF/text()", namespaces=NAMESPACES)
        return [xpath("string(//*[@IDENTIFIER=$id]/@LONG-NAME)", id=reference) for reference in references]

    attributes = xpath("//r:SPEC-ATTRIBUTES/*/@LONG-NAME", namespaces=NAMESPACES)
    assert {"ReqIF.ForeignID", "Text (de)", "Text (en)", "status"} <= set(attributes)
    value = "//r:SPEC-OBJECT[@LONG-NAME='req0001']/*/*[*/* = //*[@LONG-NAME='Text (de)']/@IDENTIFIER]"
    assert xpath(f"{value}//x:p/text()", namespaces=NAMESPACES)[1:] == ["Akteur", "Der Kunde"]
    assert (names("//r:SOURCE"), names("//r:TARGET")) == (["req0001"], ["req0002"])
    assert names("//r:SPECIFICATION[@LONG-NAME='manual']//*") == ["req0002", "req0001", "req0003", "req0004"]
    assert sorted(names("//r:SPECIFICATION//*")) == xpath("//r:SPEC-OBJECT/@LONG-NAME", namespaces=NAMESPACES)
    assert xpath("string(//r:TITLE)", namespaces=NAMESPACES) == "repository"


def test_it_is_valid_for_awkward_texts_and_names(built, tmp_path):
    xpath = valid_reqif(built({**PROJECT, "en/1 <a>&.md": "Bell\x07\n\n`<r>&</r>`\n"}), tmp_path)
    assert {"<r>&</r>", "Bell\ufffd"} <= set(xpath("//x:p/text()", namespaces=NAMESPACES))


def test_specifications_keep_their_identifiers_which_differ_between_projects(project, built, tmp_path):
    def identifiers(data):
        tree = etree.parse(converter.export(tmp_path / "out.reqif", data=data))
        return set(tree.xpath("//r:SPECIFICATION/@IDENTIFIER", namespaces=NAMESPACES))

    first = identifiers(built({"en/req1.md": "One\n"}))
    assert first == identifiers(built({"en/req2.md": "Two\n"}))
    assert first and first.isdisjoint(identifiers(project))


def test_the_real_repository_is_valid_imports_and_comes_back(real_data, strictdoc, tmp_path):
    assert valid_reqif(real_data, tmp_path)("count(//r:SPEC-OBJECT)", namespaces=NAMESPACES) == 180
    assert len(strictdoc(tmp_path / "out.reqif")) == 180
    converter.build(str(tmp_path / "out.reqif"), data=tmp_path / "back")
    assert requirements_in(tmp_path / "back") == requirements_in(real_data)


def test_a_file_of_many_requirements_is_a_specification_in_its_order(built, tmp_path):
    rows = "".join(f"- **FR-00{number}**: It must do {number}.\n" for number in (3, 1, 2))
    tree = etree.parse(converter.export(tmp_path / "out.reqif", data=built({"requirements.md": rows})))
    names = {each.get("IDENTIFIER"): each.get("LONG-NAME") for each in tree.iter("{*}SPEC-OBJECT")}
    (specification,) = tree.iter("{*}SPECIFICATION")
    assert specification.get("LONG-NAME") == "requirements"
    assert [names[each.text] for each in specification.iter("{*}SPEC-OBJECT-REF")] == [
        "FR-003",
        "FR-001",
        "FR-002",
    ]


def test_where_a_partner_edits_both_copies_neither_edit_is_lost(project, tmp_path):
    file = converter.export(tmp_path / "out.reqif", data=project)
    file.write_text(
        file.read_text().replace("1. It must lock.", "First.", 1).replace("1. It must lock.", "Second.")
    )
    converter.build(str(file), data=tmp_path / "back")
    said = requirements_in(tmp_path / "back")["REQ-002"]
    assert (said["hasContent"], said["text_en"]) == (["Lock\nFirst.@en"], ["Lock\nSecond."])


def test_what_strictdoc_exports_again_is_read_with_its_escapes_undone(project, strictdoc, tmp_path):
    strictdoc(converter.export(tmp_path / "out.reqif", data=project))
    converter.build(str(tmp_path / "output/reqif/output.reqif"), data=tmp_path / "back")
    before, after = requirements_in(project), requirements_in(tmp_path / "back")
    for name, said in before.items():
        for key in ("hasContent", "decomposes", "requires"):
            assert after[name].get(key) == said.get(key)


def test_any_language_survives_a_round_trip(tmp_path):
    write_files(tmp_path / "in", {"zh-Hans-CN/req1.md": "门必须关闭。\n", "wuu/req1.md": "门要关脱。\n"})
    converter.build(str(tmp_path / "in"), languages=["zh-Hans-CN", "wuu"], data=tmp_path / "data")
    converter.build(
        str(converter.export(tmp_path / "out.reqif", data=tmp_path / "data")), data=tmp_path / "back"
    )
    before = requirements_in(tmp_path / "data")
    assert len(before["req1"]["hasContent"]) == 2 and requirements_in(tmp_path / "back") == before
