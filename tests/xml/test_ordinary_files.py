import subprocess
import sys

import pytest

import converter
from converter.model.errors import InputError
from converter.xml import migration, pieces
from converter.xml.parsing import parse
from tests.xml.test_splicing import mapped

STARTS = [
    "<?xml version='1.1' encoding='UTF-8'?>\n<p><log>&#x1b;[0m&#27;<![CDATA[&#x1b;]]></log>",
    "\r\n  <?xml version='1.0' encoding='UTF-8'?>\r\n<p>",
    "\ufeff\n<?xml version='1.1'?><p a='&#1;'>",
    '<?xml version="1.0" encoding="utf-16"?><p>',
]


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", None])
def test_what_programs_write_is_migrated_byte_for_byte(start, encoding):
    before, after = (f"{start}Łódź<t>{value}</t></p>" for value in ("grün", "żółty"))
    if encoding == "utf-16":
        before, after = before.lstrip("\ufeff"), after.lstrip("\ufeff")
    if encoding:
        before, after = before.encode(encoding), after.encode(encoding)
    assert mapped(before, old="grün", new="żółty") == after


def test_control_characters_are_read_and_mapped_as_themselves(tmp_path):
    (path := tmp_path / "build.xml").write_text(STARTS[0] + "<t>&#x1b;[31m</t></p>")
    [record] = converter.extract_fields(path, {"log": "//log", "t": "string(//t)"})
    assert (record["log"], record["t"]) == ("\x1b[0m\x1b&#x1b;", "\x1b[31m")
    converter.migrate(path, xpath="//t", map={"\x1b[31m": "\x1b[32m"}, output=tmp_path / "new.xml")
    assert (tmp_path / "new.xml").read_text() == STARTS[0] + "<t>&#27;[32m</t></p>"


@pytest.mark.parametrize(
    ("content", "cause", "line"),
    [
        ("<?xml version='1.0'?><p>&#x1b;</p>", "malformed", 1),
        ("<?xml version='1.1'?><p>&#0;</p>", "malformed", 1),
        ("\n\n<?xml version='1.0'?>\n<p></q>", "mismatch", 4),
        ("<?xml version='1.1'?><p>&#xFDEB;</p>", "noncharacters", None),
    ],
)
def test_what_is_malformed_is_still_refused_at_its_line(content, cause, line):
    with pytest.raises(InputError, match=cause) as caught:
        parse(content)
    assert caught.value.line == line


def test_the_config_files_of_a_folder_are_read_if_they_are_xml(tmp_path):
    (tmp_path / "Web.config").write_text("<c><add key='theme' value='dark'/></c>", "utf-8-sig")
    (tmp_path / "kernel.config").write_text("CONFIG_X=y")
    findings = []
    records = converter.extract_fields(tmp_path, {"theme": "//@value"}, on_finding=findings.append)
    assert (list(records), findings) == ([{"document": "Web.config", "theme": "dark"}], [])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<t/>", "<t>&lt;</t>"),
        ("<x:t xmlns:x='urn:x' a='/'\n/>", "<x:t xmlns:x='urn:x' a='/'\n>&lt;</x:t>"),
        ("<t></t>", "<t>&lt;</t>"),
        ("<t> <![CDATA[]]> </t>", "<t> <![CDATA[<]]> </t>"),
        ("<t v=''/>", "<t v='&lt;'>&lt;</t>"),
        ("<p>\n <t> </t>\n</p>", "<p>\n <t>&lt; </t>\n</p>"),
    ],
)
def test_the_empty_string_is_mapped(before, after):
    assert mapped(before, "//* | //@v", old="", new="<") == after


def test_a_value_is_mapped_to_the_empty_string():
    before = "<t v='old'> old <t><![CDATA[old]]></t></t>"
    assert mapped(before, "//t | //@v", new="") == before.replace("old", "")


@pytest.mark.parametrize(
    "rows",
    ['a,""\n"",b\n', 'old;new\n"";b\na;""""""\n', 'old,new,""\n"","",""\n"a","",""\n"","b",""\n'],
)
def test_a_map_file_spells_the_empty_string_with_two_quotes(reqs2ttl, tmp_path, rows):
    (tmp_path / "map.csv").write_text(rows)
    (tmp_path / "p.xml").write_text("<p><t>a</t><t/></p>")
    done = reqs2ttl("xml", "migrate", "p.xml", "--xpath", "//t", "--map", "map.csv", "--output", "q.xml")
    assert (tmp_path / "q.xml").read_text() == "<p><t></t><t>b</t></p>"
    assert "a → '': 1" in done.stderr and "not found" not in done.stderr


@pytest.mark.parametrize("rows", ["old,new\na,\n", '"old","new"\n"a",""\n'])
def test_a_blank_cell_erases_nothing(tmp_path, rows):
    (tmp_path / "map.csv").write_text(rows)
    (tmp_path / "p.xml").write_text("<t>a</t>")
    with pytest.raises(InputError, match="'a' has no new value"):
        converter.migrate(tmp_path / "p.xml", xpath="/t", map=tmp_path / "map.csv")


def test_a_lookup_table_tells_the_empty_string_from_null(database, tmp_path):
    database.run("CREATE TABLE prefs (id INTEGER PRIMARY KEY, body TEXT)")
    database.run("INSERT INTO prefs VALUES (1, '<t>a</t>'), (2, '<t/>')")
    database.run("CREATE TABLE lookup (was TEXT, will TEXT)")
    database.run("INSERT INTO lookup VALUES ('a', NULL), ('', 'b')")
    options = {"table": "prefs", "column": "body", "xpath": "/t", "map_table": "lookup", "apply": True}
    with pytest.raises(InputError, match="'a' has no new value"):
        converter.migrate(database.url, journal=tmp_path / "journal", **options)
    database.run("UPDATE lookup SET will = '' WHERE will IS NULL")
    converter.migrate(database.url, journal=tmp_path / "journal", **options)
    assert database.run("SELECT body FROM prefs ORDER BY id") == [("<t></t>",), ("<t>b</t>",)]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize(("xpath", "trees"), [("//u[@id]/t", 0.7), ("//a/preceding-sibling::t", 1.7)])
def test_a_large_document_takes_no_more_memory_than_its_xpath_needs(xpath, trees):
    script = """
from converter.xml.parsing import parse
from tests.xml.test_splicing import mapped
peak = lambda: int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
content = b"<p>%s</p>" % (b"<u id='1'><t>old</t>%s</u>" % (b"<b k='v'>2</b>" * 50 + b"<a/>") * 6000)
start = peak()
{}
print(peak() - start)
"""
    steps = ("parse(content)", f"assert mapped(content, {xpath!r})")
    tree, run = (int(subprocess.check_output([sys.executable, "-c", script.format(s)])) for s in steps)
    assert run < trees * tree


ROW = "<e k='x' v='old'>\r\n<t>old</t><!-- <e> --><n:t>old</n:t><k>x</k></e><e><t><![CDATA[old]]></t><t/></e>"
LONG = (
    f"\ufeff<?xml version='1.0'?><p xmlns:n='urn:n' k='é'><g>{ROW * 3}<k>x</k></g><h v='old'>{ROW}old</h></p>"
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be", None])
@pytest.mark.parametrize(
    "xpath",
    [
        *("//t", "/p/g/e/n:t/text()", "//@v", "//e[@k='x' and k]/t | /p/h", "//g[k = 'x']//t", "/p[h]//t"),
        *("//e[2]/t", "(//t)[2]", "//e[../k]/t", "//e[/p/h]/t", "//*", "//k/preceding::t", "//text()"),
    ],
)
def test_a_document_in_pieces_is_migrated_as_it_is_whole(monkeypatch, xpath, encoding):
    content = LONG.encode(encoding) if encoding else LONG
    whole = mapped(content, xpath)
    monkeypatch.setattr(migration, "PIECE_SIZE", 0)
    for size in (0, 30):
        monkeypatch.setattr(pieces, "PIECE_SIZE", size)
        assert whole and mapped(content, xpath) == whole


def test_a_fault_in_a_later_piece_is_named_at_its_own_line(monkeypatch):
    monkeypatch.setattr(migration, "PIECE_SIZE", 0)
    monkeypatch.setattr(pieces, "PIECE_SIZE", 0)
    with pytest.raises(InputError, match="mismatch") as caught:
        mapped(LONG.replace("</h>", "</x>"))
    assert caught.value.line == 5


@pytest.mark.parametrize(("declared", "encoding"), [("ISO-8859-2", "iso8859_2"), ("utf-16", "utf-8")])
def test_xhtml_is_read_and_relinked_in_the_encoding_of_its_declaration(tmp_path, declared, encoding):
    page = f"<?xml version='1.0' encoding='{declared}'?>\n<html><body><a href='/a'>Łódź</a></body></html>"
    (path := tmp_path / "a.xhtml").write_bytes(page.encode(encoding))
    assert [link.label for link in converter.extract_links(path)] == ["Łódź"]
    (tmp_path / "map.csv").write_text("Old,New,URL\nŁódź,Gdańsk,\n")
    converter.relink(path, tmp_path / "map.csv", output=tmp_path / "new.xhtml")
    assert (tmp_path / "new.xhtml").read_bytes() == page.replace("Łódź", "Gdańsk").encode(encoding)
