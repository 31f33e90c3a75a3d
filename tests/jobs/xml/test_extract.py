import json
import plistlib

import pytest

import converter
from converter.xml.parsing import parse
from converter.xml.paths import count_paths
from converter.xml.xpath import selector

DOCUMENT = """<p xmlns="urn:p" xmlns:x="urn:x" xml:lang="de" x:id="7">
  <theme> modern </theme><tag>a</tag><tag>b</tag><x:tag>c</x:tag><empty/><div>4</div><or>2</or>
  <entry name="size" value="12"/><pair><name> font </name><value><![CDATA[ <serif> ]]></value></pair>
  <dict><key>it's</key><string>one</string><key>two</key><true/></dict>
</p>"""


@pytest.mark.parametrize(
    ("xpath", "values"),
    [
        ("/p/theme", ["modern"]),
        ("theme/text()", ["modern"]),
        ("//tag", ["a", "b"]),
        ("/p/child::tag[2]", ["b"]),
        ("/p/x:tag", ["c"]),
        ("/p/x:*", ["c"]),
        ("/p/@x:id | /p/@xml:lang", ["de", "7"]),
        ("/p/attribute::x:id", ["7"]),
        ("/p/empty", [""]),
        ("/p/none", []),
        ("string(/p/none)", []),
        ("//entry[@name='size' and @value > 1]/@value", ["12"]),
        ("//pair[normalize-space(name) = 'font']/value", ["<serif>"]),
        ("count(/p/tag)", ["2"]),
        ("div div or", ["2"]),
        ("div * or - div", ["4"]),
        ("none or or", ["true"]),
        ("concat('a/b ', theme)", ["a/b  modern"]),
    ],
)
def test_names_match_as_the_document_spells_them(xpath, values):
    assert selector(xpath, {}).values(parse(DOCUMENT)) == values


def test_a_declared_prefix_matches_by_its_uri():
    assert selector("/p/y:tag", {"y": "urn:x"}).values(parse(DOCUMENT)) == ["c"]
    assert selector("/p/x:tag", {"x": "urn:p"}).values(parse(DOCUMENT)) == ["a", "b"]


def test_each_listed_path_selects_as_many_nodes_as_it_counts():
    root = parse(DOCUMENT)
    paths = count_paths(root)
    assert {path: len(selector(path, {}).select(root)) for path in paths} == paths
    assert "/p/entry[@name='size']/@value" in paths
    assert "/p/pair[normalize-space(name)='font']/value" in paths
    assert """/p/dict/key[normalize-space()="it's"]/following-sibling::*[1]""" in paths


def test_records_have_null_a_string_or_a_list(reqs2ttl, tmp_path):
    (tmp_path / "a.xml").write_text(DOCUMENT)
    fields = ["--field", "theme=/p/theme", "--field", "tags=//tag", "--field", "lost=/p/x[@a='b']"]
    done = reqs2ttl("xml", "extract", "a.xml", *fields, "--format", "json")
    assert json.loads(done.stdout) == [
        {"document": "a.xml", "theme": "modern", "tags": ["a", "b"], "lost": None}
    ]
    assert "/p/x[@a='b']: warning no-match" in done.stderr
    assert done.returncode == 0


def test_a_malformed_file_is_named_and_the_others_are_listed(reqs2ttl, tmp_path):
    for name, text in {"a.xml": "<p><t/><t/></p>", "b.xml": "<p>\n<t>", "c.xml": "", "d.XML": "<p/>"}.items():
        (tmp_path / name).write_text(text)
    done = reqs2ttl("xml", "extract", ".")
    assert done.stdout == "path,count,documents\n/p,2,2\n/p/t,2,1\n"
    assert "b.xml:2: error unreadable: malformed XML at column" in done.stderr
    assert "NULL or empty, and skipped: 1" in done.stderr
    assert done.returncode == 1


def test_a_text_cell_is_not_decoded_again_by_its_declaration(database):
    database.run("CREATE TABLE t (id INTEGER PRIMARY KEY, x TEXT)")
    database.run("INSERT INTO t VALUES (1, ?)", ["<?xml version='1.0' encoding='ISO-8859-1'?><p>é</p>"])
    records = converter.extract_fields(database.url, {"p": "/p"}, table="t", column="x")
    assert list(records) == [{"document": "1", "p": "é"}]


@pytest.mark.parametrize(
    "start",
    [
        "<!DOCTYPE p SYSTEM '{folder}/outside.dtd'>",
        "<!DOCTYPE p [<!ENTITY % d SYSTEM '{folder}/outside.dtd'> %d;]>",
        "<!DOCTYPE p [<!ENTITY e SYSTEM '{folder}/outside.txt'>]>",
        "<!DOCTYPE p [<!ENTITY f SYSTEM '{folder}/outside.txt'><!ENTITY e '&f;'>]>",
    ],
)
def test_nothing_external_is_loaded_and_a_value_that_needs_it_is_an_error(tmp_path, start):
    (tmp_path / "outside.dtd").write_text("<!ENTITY e 'secret'>")
    (tmp_path / "outside.txt").write_text("secret")
    root = parse(start.format(folder=tmp_path).encode() + b"<p><a>1</a><b>&e;</b></p>")
    assert selector("/p/a", {}).values(root) == ["1"]
    assert selector("contains(/p, 'secret')", {}).values(root) == ["false"]
    with pytest.raises(converter.InputError, match="never loaded"):
        selector("/p/b", {}).values(root)


def test_runaway_entities_and_deep_nesting_are_refused():
    entities = "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(9))
    with pytest.raises(converter.InputError, match="amplification"):
        parse(f"<!DOCTYPE p [<!ENTITY e0 'ha'>{entities}]><p>&e9;</p>")
    with pytest.raises(converter.InputError, match="depth"):
        parse("<p>" * 300 + "</p>" * 300)


def test_the_real_files_are_read_and_migrated(real, tmp_path):
    fields = {"on": "//parameter[name='configurable']/value", "app": "//ns2:webAppName"}
    [record] = converter.extract_fields(real / "xml" / "uportal-portlet.xml", fields)
    assert (record["on"], record["app"]) == ("true", "/SimpleContentPortlet")
    profile, copy = real / "xml" / "terminal-profile.plist", tmp_path / "copy.plist"
    xpath = "//key[.='type']/following-sibling::*[1]"
    converter.migrate(profile, xpath=xpath, map={"Window Settings": "A & B"}, output=copy)
    assert copy.read_bytes() == profile.read_bytes().replace(b"Window Settings", b"A &amp; B")
    assert plistlib.loads(copy.read_bytes())["type"] == "A & B"
