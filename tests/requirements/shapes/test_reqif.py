import re
import tarfile
import zipfile
from datetime import date

import pytest

import converter
from converter.model import reqif as limits
from converter.requirements.shapes.reqif import archive as archives
from converter.requirements.shapes.reqif import excerpts
from tests.repositories import Repository, assert_store_equals_files, ttl_files, write_files
from tests.reqif_files import archive, reqif, requirements_in


def requirement(name, text="It must work.", **more):
    return {"ReqIF.ForeignID": name, "ReqIF.Text": text, **more}


OBJECTS = {
    "_b": requirement("SYS-2", "It must lock."),
    "_a": {
        **requirement("SYS-1", "<div><p>The door must close.</p></div>"),
        "ReqIF.Name": "Größe",
        "Safety Level": ["High", "Legal"],
        "Effort": 3,
        "Agreed": True,
        "Version": "7",
        "ReqIF.ForeignCreatedOn": "2030-01-31T00:00:00",
    },
    "_h": {"ReqIF.ForeignID": "SYS-0", "ReqIF.ChapterName": "Doors"},
    "_i": {"ReqIF.ChapterName": "Details"},
    "_c": requirement("SYS-3"),
}
SUPPLIER = reqif(
    OBJECTS,
    [("_c", "is derived from", "_b"), ("_c", "verifies", "_a"), ("_b", "depends on", "_gone")],
    {"Train": {"_h": {"_a": {"_i": {"_b": {}}}}, "_c": {}}},
)


@pytest.fixture
def read(tmp_path):
    """Builds one file, with these lines in its table of the settings."""

    def build(content, name="supplier.reqif", settings=""):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        (tmp_path / "s.toml").write_text(f'[[requirements]]\nsource = "{name}"\n{settings}')
        converter.build(config=tmp_path / "s.toml", data=tmp_path / "data")
        return requirements_in(tmp_path / "data")

    return build


def test_objects_become_requirements_with_attributes_and_typed_links(read):
    assert read(SUPPLIER) == {
        "SYS-1": {
            "title": ["Größe@en"],
            "hasContent": ["Größe\nThe door must close.@en"],
            "safety_level": ["High", "Legal"],
            "effort": [3],
            "agreed": [True],
            "version": ["7"],
            "foreign_created_on": [date(2030, 1, 31)],
        },
        "SYS-2": {
            "title": ["It must lock.@en"],
            "hasContent": ["It must lock.@en"],
            "decomposes": ["SYS-1"],
            "requires": ["_gone"],
            "references": ["SYS-1", "_gone"],
        },
        "SYS-3": {
            "title": ["It must work.@en"],
            "hasContent": ["It must work.@en"],
            "decomposes": ["SYS-2"],
            "verifies": ["SYS-1"],
            "references": ["SYS-1", "SYS-2"],
        },
    }


def test_the_file_is_a_document_in_the_order_of_its_hierarchy(reqs2ttl, tmp_path):
    (tmp_path / "supplier.reqif").write_text(SUPPLIER)
    done = reqs2ttl("build", "supplier.reqif")
    assert "3 requirements, 1 document" in done.stderr and "headings: 2" in done.stderr
    data = tmp_path / "reqs2ttl-data"
    query = "SELECT ?id { ?i a rq:Include ; rq:line ?n ; rq:target/dcterms:identifier ?id } ORDER BY ?n"
    assert [row["id"].value for row in converter.query(query, data=data)] == ["SYS-1", "SYS-2", "SYS-3"]
    query = "SELECT ?t ?n { ?h a rq:Heading ; rq:heading ?t ; rq:level ?n } ORDER BY ?n"
    assert [row["t"].value for row in converter.query(query, data=data)] == ["Train", "Doors", "Details"]
    query = "SELECT ?a ?z { ?r dcterms:identifier 'SYS-3' ; rq:hasSource [ rq:line ?a ; rq:endLine ?z ] }"
    (row,) = converter.query(query, data=data)
    first, _, last = SUPPLIER.split("\n")[int(row["a"].value) - 1 : int(row["z"].value)]
    assert first.startswith('<SPEC-OBJECT IDENTIFIER="_c"') and last == "</SPEC-OBJECT>"


@pytest.mark.parametrize(
    ("text", "content"),
    [
        ("<div>One<br/>two <b>w</b>ords\n  wrapped</div>", "One\ntwo words wrapped"),
        (
            "<div>Steps:<ol><li>a<ul><li>b</li></ul></li><li><p>c</p></li></ol>End</div>",
            "Steps:\na\nb\nc\nEnd",
        ),
        (
            "<div><table><tr><th>a</th></tr><tr><td><p>1</p><p>2</p></td><td>x|y</td></tr></table></div>",
            "a\n1 2 x|y",
        ),
        ('<div>May <span style="text-decoration: line-through">not </span>go<del>ne</del></div>', "May go"),
        ("<div>10<sup>3</sup> books</div>", "10³ books"),
        ("<div><pre>a *b*\n```</pre></div>", "a *b*\n```"),
        ('<div><object data="a.png">A plan</object></div>', "A plan"),
        (
            "1. *x* <b> &amp; [a](b) a_b_ \\\n# two\n- 3\n---\n> q",
            "1. *x* <b> &amp; [a](b) a_b_ \\\n# two\n- 3\n---\n> q",
        ),
        ("Send {{ name }} and {% x %} for $5", "Send {{ name }} and {% x %} for $5"),
    ],
)
def test_the_text_says_what_the_tool_shows(read, text, content):
    assert read(reqif({"_a": requirement("A-1", text)}))["A-1"]["hasContent"] == [f"{content}@en"]


def test_where_headings_have_a_type_a_chapter_name_is_a_title(read):
    objects = {
        "_h": {"@type": "Heading", "ReqIF.ChapterName": "Doors", "ReqIF.Text": "About doors."},
        "_t": {"@type": "TEXT", "ReqIF.Text": "An introduction."},
        "_a": {**requirement("A-1"), "ReqIF.ChapterName": "Close"},
        "_b": {"ReqIF.ForeignID": "A-2", "ReqIF.ChapterName": "Lock"},
        "_c": {**requirement("A-3"), "ReqIF.ForeignDeleted": True},
    }
    found = read(reqif(objects))
    assert {name: said["title"] for name, said in found.items()} == {"A-1": ["Close@en"], "A-2": ["Lock@en"]}


def test_the_settings_name_a_tools_own_attributes(read):
    content = reqif({"_a": {"Nr": "K-1", "Kurz": "Door", "EN": "It closes.", "DE": "Sie schließt."}})
    found = read(content, settings='reqif = { id = "Nr", title = "Kurz", text = "EN", text_de = "DE" }')
    assert sorted(found["K-1"]["hasContent"]) == ["Door\nIt closes.@en", "Sie schließt.@de"]
    with pytest.raises(converter.InputError, match=r"no attribute 'No'\. There are: DE, EN, Kurz, Nr"):
        read(content, settings='reqif = { id = "No" }')
    with pytest.raises(converter.UsageError, match="reqif has no key 'uid'"):
        read(content, settings='reqif = { uid = "Nr" }')


def test_without_known_names_the_identifier_and_the_longest_attribute_serve(read):
    found = read(
        reqif({name: {"By": "Kim", "Wording": "The door must close."} for name in ("_x", "_yA", "_ya")})
    )
    assert len(found) == 3
    assert (found["_x"]["hasContent"], found["_x"]["by"]) == (["The door must close.@en"], ["Kim"])


def test_numbers_that_start_anew_in_each_module_are_told_apart(read):
    objects = {"_a": requirement(1, "One."), "_b": requirement(1, "Two.")}
    assert set(read(reqif(objects, [], {"Car": {"_a": {}}, "Bus": {"_b": {}}}))) == {"Car/1", "Bus/1"}


def test_a_duplicate_id_fails_alone_and_a_repeated_object_counts_once(read, tmp_path):
    objects = {"_a": requirement("A-1"), "_b": requirement("A-1"), "_c": requirement("A-2", "One.")}
    with pytest.raises(converter.InputError, match=r"A-2 is also defined at supplier\.reqif:"):
        read(reqif({**objects, "_d": requirement("A-2", "Two.")}))
    assert set(requirements_in(tmp_path / "data")) == {"A-1"}


@pytest.mark.parametrize(
    "saved",
    [
        SUPPLIER.encode("utf-16"),
        SUPPLIER.encode("utf-8-sig"),
        SUPPLIER.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        "\n" + SUPPLIER.replace("\n", "\r\n"),
        re.sub("<(/?)(?=[A-Z])", r"<\1r:", SUPPLIER).replace("xmlns=", "xmlns:r="),
        archive({"in/A.REQIF": SUPPLIER, "__MACOSX/in/._A.REQIF": "x", "plan.png": "x"}),
    ],
    ids=["utf-16", "bom", "latin-1", "crlf", "prefix", "archive"],
)
def test_however_it_was_saved_it_says_the_same(read, saved):
    assert read(saved, "Supplier.ReqIFz") == read(SUPPLIER)


def test_a_relation_may_cross_the_files_of_an_archive(read):
    first = reqif({"_a": requirement("A-1")}, [("_a", "Child", "_b")])
    found = read(archive({"a.reqif": first, "b.reqif": reqif({"_b": requirement("B-1")})}), "s.reqifz")
    assert found["B-1"]["decomposes"] == ["A-1"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SUPPLIER[:900], r"supplier.reqif:\d+: malformed XML"),
        ("<html/>", "this is not ReqIF"),
        (reqif({"_h": OBJECTS["_h"]}), "no objects but headings"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "s.toml">]><REQ-IF>&e;</REQ-IF>', "the entity e is not read"),
        ('<!DOCTYPE a SYSTEM "s.toml"><REQ-IF>&e;</REQ-IF>', "the entity e is not read"),
        ("<REQ-IF>" + "<a>" * 300, "deeper than the limit of 256"),
        (archive({"a.txt": ""}), "holds no .reqif file"),
        (archive({"a.reqif": SUPPLIER})[:-40], "the archive is damaged"),
        (archive({"a.reqif": "<REQ-IF>\n<"}), "a.reqif:2: malformed XML"),
        (archive({"a.reqif": SUPPLIER}, zipfile.ZIP_BZIP2), "not compressed with Deflate"),
        (archive({f"{n}.reqif": "" for n in range(1001)}), "limit of 1,000"),
    ],
    ids=range(11),
)
def test_a_bad_file_is_refused_and_its_requirements_stay(read, tmp_path, content, message):
    before = read(SUPPLIER)
    with pytest.raises(converter.InputError, match=message):
        read(content)
    assert requirements_in(tmp_path / "data") == before


def test_the_deepest_text_that_is_allowed_is_read(read):
    text = "<div>" * 240 + "Deep" + "</div>" * 240
    assert read(reqif({"_a": requirement("A-1", text)}))["A-1"]["hasContent"] == ["Deep@en"]


def test_the_size_of_a_file_and_of_an_archives_xml_is_limited(read, monkeypatch):
    padded = SUPPLIER + " " * 6_000_000  # more than a Markdown file may have
    assert len(read(padded)) == 3
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    monkeypatch.setattr(archives, "MAX_BYTES", 1_000_000)
    for content in (padded, archive({"a.reqif": padded})):
        with pytest.raises(converter.InputError, match="larger than the limit of 1 MB"):
            read(content)


def test_in_git_each_version_is_parsed_once_and_each_text_has_its_history(tmp_path, monkeypatch):
    def version(english):
        texts = {"Text (en)": "The door must close.", "Text (de)": "Die Tür muss schließen."}
        objects = {f"_{n}": {"ReqIF.ForeignID": f"A-{n}", **texts} for n in range(40)}
        objects["_7"]["Text (en)"] = english
        return {"in/supplier.reqif": reqif(objects)}

    parsed, parse = [], excerpts.read_content
    monkeypatch.setattr(excerpts, "read_content", lambda data: parsed.append(data) or parse(data))
    repository, data = Repository(tmp_path / "repository"), tmp_path / "data"
    source = f"file://{tmp_path}/repository"
    repository.commit(version("The door must close."))
    converter.build(source, data=data)
    repository.commit(version("The window may stay open at night."))
    assert converter.build(source, data=data).written == 2  # the requirement and the document
    assert converter.build(source, data=data).written == 0
    assert len(parsed) <= 3
    query = "SELECT ?id { ?r dcterms:identifier ?id ; rq:hasSource/rq:translationStatus rq:Outdated }"
    assert [row["id"].value for row in converter.query(query, data=data)] == ["A-7"]
    converter.build(source, data=tmp_path / "fresh")
    assert ttl_files(tmp_path / "fresh") == ttl_files(data)
    assert_store_equals_files(data)


def test_beside_other_requirements_it_is_read_only_when_a_pattern_names_it(tmp_path):
    write_files(tmp_path / "in", {"en/req1.md": "One\n", "supplier.reqif": SUPPLIER})
    converter.build(str(tmp_path / "in"), data=tmp_path / "a")
    converter.build(str(tmp_path / "in"), pattern=["{lang}/{id}.md", "*.reqif"], data=tmp_path / "b")
    assert set(requirements_in(tmp_path / "a")) == {"req1"}
    assert set(requirements_in(tmp_path / "b")) == {"req1", "SYS-1", "SYS-2", "SYS-3"}


@pytest.mark.parametrize(
    ("tool", "count", "with_text"),
    [
        ("polarion", 58, 58),
        ("reqif-studio", 137, 137),
        ("eclipse-rmf", 44, 44),
        ("enterprise-architect", 3, 3),
        ("doors", 1, 0),
    ],
)
def test_the_exports_of_real_tools(real, read, tool, count, with_text):
    with tarfile.open(real / "reqif.tar.xz") as files:
        (name,) = (name for name in files.getnames() if name.endswith(f"{tool}.reqif"))
        found = read(files.extractfile(name).read())
    assert (len(found), sum("hasContent" in said for said in found.values())) == (count, with_text)


def test_a_text_that_names_no_language_repeats_one_or_is_in_the_default(read):
    same = reqif({"_a": requirement("A-1", "Door", **{"Text (en)": "Door", "Text_DE": "Tür"})})
    other = reqif({"_a": requirement("A-1", "Tür", **{"Object Text (English)": "Door"})})
    assert read(same) == read(other, settings='default_language = "de"')
    with pytest.raises(converter.InputError, match="two texts in en: set default_language"):
        read(other, settings='default_language = "en"')


def test_a_german_file_is_tagged_by_its_text(read):
    text = "Die Tür muss sich schließen, wenn der Zug anfährt und die Fahrgäste nicht mehr einsteigen."
    assert read(reqif({"_a": requirement("A-1", text)}))["A-1"]["hasContent"] == [f"{text}@de"]


def test_titles_without_a_text_are_requirements_where_the_type_has_titles(read):
    def titled(name, text=""):
        return {**requirement(name, text), "ReqIF.ChapterName": f"Title {name}"}

    outline = {"Set": {"_1": {"_2": {}}, "_3": {"_4": {}}}}
    unwritten = {f"_{number}": titled(f"#{number}") for number in (1, 2, 3, 4)}
    assert sorted(read(reqif(unwritten, [], outline))) == ["#1", "#2", "#3", "#4"]
    found = read(
        reqif({**unwritten, "_4": titled("#4", "It must close.")}, [("_4", "refines", "_3")], outline)
    )
    assert sorted(found) == ["#2", "#3", "#4"] and found["#4"]["elaborates"] == ["%233"]


@pytest.mark.parametrize(("pattern", "scope"), [(None, ""), ("{scope}.reqif", "system/")])
def test_a_relation_finds_its_target_in_another_file_and_follows_its_id(tmp_path, pattern, scope):
    relations = [("_b", "satisfies", "_a"), ("_b", "verifies", "_a")]
    write_files(tmp_path / "in", {"software.reqif": reqif({"_b": requirement("SW-1")}, relations)})
    for first, second in (("SYS-1", "SYS-2"), ("SYS-2", "SYS-1")):
        system = reqif({"_a": requirement(first), "_c": requirement(second)})
        write_files(tmp_path / "in", {"system.reqif": system})
        converter.build(str(tmp_path / "in"), pattern=pattern, data=tmp_path / "data")
        found = requirements_in(tmp_path / "data")
        said = found["software/SW-1" if scope else "SW-1"]
        assert said["satisfies"] == said["verifies"] == [scope + first]


def test_a_clash_of_identifiers_in_an_archive_says_that_it_is_between_files(read):
    members = {f"{name}.reqif": reqif({"_a": requirement(name)}) for name in "ab"}
    with pytest.raises(converter.InputError, match=r"b\.reqif:7: .* _a, at line 7 of an earlier file"):
        read(archive(members), "supplier.reqifz")


def test_a_relation_to_another_file_stays_within_its_version(tmp_path):
    software = reqif({"_b": requirement("SW-1")}, [("_b", "satisfies", "_a")])
    for version in ("v1", "v2"):
        write_files(
            tmp_path / "in" / version,
            {"sw.reqif": software, "sys.reqif": reqif({"_a": requirement("SYS-1")})},
        )
    converter.build(str(tmp_path / "in"), pattern="{scope}/*.reqif", data=tmp_path / "data")
    found = requirements_in(tmp_path / "data")
    assert [found[f"{each}/SW-1"]["satisfies"] for each in ("v1", "v2")] == [["v1/SYS-1"], ["v2/SYS-1"]]
