import gzip
import json
import tracemalloc
from xml.sax.saxutils import escape, quoteattr

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import converter
from converter.model.documents import SourceOptions
from converter.sources.dataset.opening import source_dataset
from converter.sources.records import base

EXPORT = """<?xml version="1.0" encoding="UTF-8"?>
<!-- <item>not a record</item> -->
<rss xmlns:wp="urn:wp" xmlns:content='urn:content'><channel><link>https://old.example/</link>
<item kind="a > b"><wp:id>1</wp:id><link>https://old.example/one</link><status>publish</status>
  <content:encoded><![CDATA[Größe </item> <a href="https://old.example/a?x=1&amp;y=2">one</a>\r
]]></content:encoded><wp:meta><wp:key>theme</wp:key><wp:value>dark</wp:value></wp:meta></item>
<item><wp:id>2</wp:id><link>https://old.example/two</link><status>draft</status>
  <content:encoded>&#60;a href=&#34;https://old.example/b&#34;>tw&#246;&lt;/a&gt;</content:encoded></item>
<item><wp:id>3</wp:id><link>https://old.example/three</link><content:encoded/></item>
</channel></rss>
"""
ITEMS = {"records": "//item", "key": "wp:id", "column": "content:encoded"}
DUMP = """\ufeff<?xml version="1.0"?>\r\n<posts>\r
  <row Id="1" Body="&lt;p&gt;it's &lt;a href=&quot;https://old.example/a&quot;&gt;é&lt;/a&gt;&#xA;" />\r
  <row Body='&lt;a href="https://old.example/b">b&lt;/a>' Id='2'></row>\r
  <row Id="3" />\r\n</posts>"""
ROWS = {"records": "//row", "key": "@Id", "column": "@Body"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "export.xml").write_bytes(EXPORT.encode())
    (tmp_path / "map.csv").write_text("from,to\nhttps://old.example/*,https://new.example/blog/*\n")
    return tmp_path


def labels(source="export.xml", **options):
    return [(link.document, link.label) for link in converter.extract_links(source, **ITEMS | options)]


def moved(text):
    for path in ("a", "b"):
        text = text.replace(f"old.example/{path}", f"new.example/blog/{path}")
    return text


@pytest.mark.parametrize("block", [1, 7, 1 << 18])
def test_records_are_found_wherever_a_block_ends(monkeypatch, block):
    monkeypatch.setattr(base, "_BLOCK", block)
    assert labels() == [("1", "one"), ("2", "twö")]
    records = source_dataset(SourceOptions(source="export.xml", **ITEMS)).records()
    assert "".join(record.text for record in records) == EXPORT


@pytest.mark.parametrize(
    ("options", "found"),
    [
        ({"records": "/rss/channel/item[status='draft']"}, [("2", "twö")]),
        ({"records": "item", "key": None}, [("1", "one"), ("2", "twö")]),
        ({"records": "/rss/*/item", "key": "wp:id,STATUS"}, [("1,publish", "one"), ("2,draft", "twö")]),
        ({"key": ["wp:id", "concat(status, '!')"]}, [("1,publish!", "one"), ("2,draft!", "twö")]),
    ],
)
def test_paths_conditions_and_keys(options, found):
    assert labels(**options) == found


@pytest.mark.parametrize(("text", "options"), [(EXPORT, ITEMS), (DUMP, ROWS)], ids=["elements", "attributes"])
@pytest.mark.parametrize(
    ("name", "encoding"), [("e.xml", "utf-8"), ("e.xml.gz", "utf-8"), ("e.xml", "utf-16-le")]
)
def test_only_the_addresses_change_and_undo_restores_each_byte(folder, text, options, name, encoding):
    pack, unpack = (gzip.compress, gzip.decompress) if name.endswith(".gz") else (bytes, bytes)
    (folder / name).write_bytes(pack(text.encode(encoding)))
    converter.relink(name, "map.csv", output="copy.xml", **options)
    assert (folder / "copy.xml").read_bytes() == moved(text).encode(encoding)
    report = converter.relink(name, "map.csv", apply=True, **options)
    assert unpack((folder / name).read_bytes()) == moved(text).encode(encoding)
    assert converter.undo(report.documents.journal, apply=True).restored == 2
    assert unpack((folder / name).read_bytes()) == text.encode(encoding)


def test_undo_restores_escapes_that_the_change_removed(folder):
    text = "<r><p><b>&lt;a href='https://old.example/&#120;&#x79;'>a&lt;/a></b></p></r>"
    (folder / "e.xml").write_text(text)
    (folder / "map.csv").write_text("old,new\nhttps://old.example/xy,/n?a&b\n")
    report = converter.relink("e.xml", "map.csv", records="p", column="b", apply=True)
    assert "href='/n?a&amp;amp;b'" in (folder / "e.xml").read_text()
    converter.undo(report.documents.journal, apply=True)
    assert (folder / "e.xml").read_text() == text


TEXTS = st.text(st.sampled_from("ab <>&\"'\n\r\t]/é€"), max_size=12)


@given(
    TEXTS, TEXTS, st.sampled_from(["attribute", "text", "cdata"]), st.sampled_from(["utf-8", "iso-8859-1"])
)
def test_a_changed_value_reads_back_or_is_refused(tmp_path_factory, old, new, form, encoding):
    value = {
        "attribute": f"<r v={quoteattr(old)}/>",
        "text": f"<r><v>{escape(old)}</v></r>",
        "cdata": f"<r><v> <![CDATA[{old.replace(']', '')}]]><!-- c --></v></r>",
    }[form]
    path = tmp_path_factory.getbasetemp() / "property.xml"
    path.write_bytes(
        f'<?xml version="1.0" encoding="{encoding}"?><a>{value}</a>'.encode(encoding, "xmlcharrefreplace")
    )
    column = "@v" if form == "attribute" else "v"
    file = source_dataset(SourceOptions(source=str(path), records="r", column=column))
    try:
        text = "".join(
            file.changed(r, column, new) if r.fields is not None else r.text for r in file.records()
        )
    except converter.InputError:
        assert "]]>" in new or "\r" in old  # two pieces may join to something else
    else:
        assert etree.fromstring(text.encode(encoding)).xpath(f"string(r/{column})") == new


def test_a_record_is_a_document_for_the_xml_commands(folder, reqs2ttl):
    options = ["--records", "//item", "--key", "wp:id"]
    fields = ["--field", "status=status", "--field", "theme=wp:meta[wp:key='theme']/wp:value"]
    assert reqs2ttl("xml", "extract", "export.xml", *options, *fields, "--output", "o.csv").returncode == 0
    assert (folder / "o.csv").read_text() == "document,status,theme\n1,publish,dark\n2,draft,\n3,,\n"
    again = reqs2ttl("xml", "extract", "export.xml", *options, "--field", "s=status", "--output", "o.csv")
    assert "Add --apply" in again.stderr and "theme" in (folder / "o.csv").read_text()
    report = converter.migrate(
        "export.xml", records="//item", xpath="//wp:value", map={"dark": "<"}, apply=True
    )
    assert (folder / "export.xml").read_bytes() == EXPORT.replace(">dark<", ">&lt;<").encode()
    converter.undo(report.counts.journal, apply=True)
    assert (folder / "export.xml").read_bytes() == EXPORT.encode()


def test_a_column_with_elements_is_markup(folder):
    text = '<f xmlns="urn:f" xmlns:x="urn:x"><e><c x:t="h">See <a href="https://old.example/a">it</a></c></e></f>'
    (folder / "e.xml").write_text(text)
    converter.relink("e.xml", "map.csv", records="e", column="c", apply=True)
    assert (folder / "e.xml").read_text() == moved(text)


@pytest.mark.parametrize(("text", "options"), [(EXPORT, ITEMS), (DUMP, ROWS)], ids=["elements", "attributes"])
def test_text_goes_into_the_records_once(folder, text, options):
    (folder / "e.xml").write_bytes(text.encode())
    assert converter.save_text("e.xml", apply=True, **options).replaced >= 2
    assert converter.save_text("e.xml", apply=True, **options).replaced == 0
    second = etree.parse("e.xml").xpath("string((//processed_text | //@processed_text)[2])")
    assert second.lstrip("[").startswith(("twö", "b"))


@pytest.mark.parametrize("command", [["links"], ["text"], ["tables"], ["order", "--url-column", "link"]])
def test_each_html_command_takes_the_options(reqs2ttl, command):
    options = [part for name, value in ITEMS.items() for part in (f"--{name}", value)]
    done = reqs2ttl("html", *command, "export.xml", *options)
    assert (done.returncode, done.stdout[:8]) == (0, "document")


def test_records_that_share_a_key_are_each_changed_and_restored(folder):
    text = EXPORT.replace("<wp:id>2<", "<wp:id>1<")
    (folder / "e.xml").write_bytes(text.encode())
    findings = []
    report = converter.relink("e.xml", "map.csv", apply=True, on_finding=findings.append, **ITEMS)
    assert (folder / "e.xml").read_bytes() == moved(text).encode()
    assert [(finding.code, finding.line) for finding in findings] == [("same-key", 7)]
    assert converter.undo(report.documents.journal, apply=True).restored == 2
    assert (folder / "e.xml").read_bytes() == text.encode()


@pytest.mark.parametrize("fault", [b"\x00", b"\xff", b"<b>"])
def test_a_bad_record_fails_alone(folder, fault):
    (folder / "e.xml").write_bytes(EXPORT.encode().replace(b"publish", fault))
    findings = []
    assert labels("e.xml", on_finding=findings.append) == [("2", "twö")]
    assert [(finding.severity, finding.line) for finding in findings] == [("error", 4)]
    converter.relink("e.xml", "map.csv", apply=True, **ITEMS)
    assert (folder / "e.xml").read_bytes().count(b"new.example") == 1


@pytest.mark.parametrize("name", ["e.xml", "e.xml.gz"])
def test_a_file_that_is_cut_short_is_not_written(folder, name):
    data = (gzip.compress(EXPORT.encode()) if name.endswith(".gz") else EXPORT.encode())[:-30]
    (folder / name).write_bytes(data)
    with pytest.raises(converter.InputError, match=r"cut short|no whole gzip"):
        converter.relink(name, "map.csv", apply=True, **ITEMS)
    assert (folder / name).read_bytes() == data


def test_records_inside_records_are_named(folder):
    (folder / "e.xml").write_text("<r><c><b>x</b><c><b>&lt;a href='y'>y&lt;/a></b></c></c></r>")
    findings = []
    assert not list(converter.extract_links("e.xml", records="//c", column="b", on_finding=findings.append))
    assert "/r/c/c" in findings[0].message
    assert [link.href for link in converter.extract_links("e.xml", records="/r/c/c", column="b")] == ["y"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            dict.fromkeys(ITEMS),
            "Try: --records //item --key wp:id --column content:encoded --url-column link",
        ),
        ({"records": None}, "Try: --records //item"),
        ({"records": "//post"}, "nothing at //post. Try: --records //item"),
        ({"records": "//item[1]"}, "takes a path"),
        ({"column": None}, "with --column. There are: @kind, wp:id"),
        ({"column": "body"}, "no column 'body'. Its columns are: @kind"),
        ({"key": "../link"}, "leads out of the record"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, message):
    with pytest.raises(converter.UsageError, match=message):
        converter.relink("export.xml", "map.csv", **ITEMS | options)


def test_xhtml_is_no_export(folder):
    (folder / "page.xml").write_text('<?xml version="1.0"?><!DOCTYPE html><html><a href="x">y</a></html>')
    assert [link.href for link in converter.extract_links("page.xml")] == ["x"]


def test_a_copy_may_be_a_dataset(folder):
    converter.relink("export.xml", "map.csv", output="o.jsonl", **ITEMS)
    first = json.loads((folder / "o.jsonl").read_text().splitlines()[0])
    assert first["wp:meta"] == {"wp:key": "theme", "wp:value": "dark"}
    assert "new.example" in first["content:encoded"]


@pytest.mark.parametrize(("records", "step"), [("row", 1), ("row[@n mod 2 = 0]", 2)])
def test_records_keep_their_numbers_across_workers(folder, records, step):
    rows = (f'<row n="{n}" Body="&lt;a href={n}>"/>' for n in range(1, 7001))
    (folder / "e.xml").write_text(f"<r>{''.join(rows)}</r>")
    links = converter.extract_links("e.xml", records=records, column="@Body", jobs=2)
    assert [(int(link.document) * step, int(link.href)) for link in links] == [
        (n, n) for n in range(step, 7001, step)
    ]


def test_memory_does_not_grow_with_the_file(folder):
    (folder / "e.xml").write_text("<r>" + f'<row Body="{"word " * 2000}"/>' * 2000 + "</r>")
    tracemalloc.start()
    assert not list(converter.extract_links("e.xml", records="row", column="@Body", jobs=1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (folder / "e.xml").stat().st_size / 2


@pytest.mark.parametrize(
    "row",
    [
        "<row><t>\x01</t><b><![CDATA[<a href='/a'>x\x08y</a>]]></b></row>",
        "<row><t>&#1;</t><b>&lt;a href='/a'>x&#x8;y&lt;/a></b></row>",
    ],
)
def test_control_characters_are_read_and_kept(tmp_path, row):
    export, text = tmp_path / "a.xml", f'<?xml version="1.0"?><rows>{row}</rows>'
    export.write_text(text)
    (tmp_path / "map.csv").write_text("/a,/b")
    options = {"records": "//row", "column": "b"}
    assert [link.label for link in converter.extract_links(export, **options)] == ["x\x08y"]
    converter.relink(export, tmp_path / "map.csv", output=tmp_path / "a.csv", **options)
    assert "\x01," in (tmp_path / "a.csv").read_text()
    converter.relink(export, tmp_path / "map.csv", apply=True, journal=tmp_path / "journal", **options)
    assert export.read_text() == text.replace("'/a'", "'/b'")
