import json
import os

import pytest

from converter import InputError, UsageError
from converter.model.documents import MAX_DOCUMENT_BYTES, SourceOptions
from converter.sources.resolve import resolve_source


def read(path, **options):
    return list(resolve_source(SourceOptions(source=str(path), **options)).documents((".html",)))


def test_a_folder_gives_its_visible_files_in_order_with_their_addresses(tmp_path):
    for name in ["b.HTML", "a/ü x.html", ".git/c.html", "._b.html", "image.png"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    assert [page[:3] for page in read(tmp_path, base_url="http://h/site")] == [
        ("a/ü x.html", "a/ü x.html".encode(), "http://h/site/a/%C3%BC%20x.html"),
        ("b.HTML", b"b.HTML", "http://h/site/b.HTML"),
    ]


def test_symbolic_links_and_huge_files_are_named_and_not_read(tmp_path):
    (tmp_path / "link.html").symlink_to(__file__)
    (tmp_path / "huge.html").touch()
    os.truncate(tmp_path / "huge.html", MAX_DOCUMENT_BYTES + 1)
    assert [(item.path, item.code) for item in read(tmp_path)] == [
        ("huge.html", "unreadable"),
        ("link.html", "outside-link"),
    ]


@pytest.mark.parametrize("base_url", ["http://h/d", "http://h/d/", "http://h/d/a.html"])
def test_a_single_files_address(tmp_path, base_url):
    (tmp_path / "a.html").touch()
    assert read(tmp_path / "a.html", base_url=base_url)[0].url == "http://h/d/a.html"


@pytest.mark.parametrize("options", [{"where": "1"}, {"table": "t"}, {"key": "id"}, {}])
def test_options_that_would_be_ignored_are_refused(tmp_path, options):
    (tmp_path / "rows.csv").write_text("id,body\n")
    with pytest.raises(UsageError):
        read(tmp_path / "rows.csv", **options)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('id,body,url\n01,"<p>ü;,\n""",/a\n', "utf-8"),
        ('\ufeff"ID";Body ;url;\r\n\r\n01;"<p>ü;,\n""";/a;\r\n;;;\r\n', "utf-8"),
        ('sep=;\rPosts, exported\r\rid;body;url\r01;"<p>ü;,\n""";/a', "cp1252"),
        ('\ufeffid\tbody\turl\r\n01\t"<p>ü;,\n"""\t/a\r\n', "utf-16-le"),
        ('\ufeffid,body,url\n01,"<p>ü;,\n""",/a\n', "utf-16-be"),
        ("id,body,url\n" + ",,\n" * 30_000 + '01,"<p>ü;,\n""",/a\n', "cp1252"),
    ],
    ids=range(6),
)
def test_a_dataset_is_read_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "rows.csv").write_bytes(text.encode(encoding))
    [row] = read(tmp_path / "rows.csv", key="id", column="body", url_column="url", base_url="http://h/")
    assert row[:3] == ("01", '<p>ü;,\n"', "http://h/a")


def test_a_faulty_row_is_named_by_its_line_and_the_rest_is_read(tmp_path):
    lines = [
        '{"id": 1, "body": "a"}',
        "{",
        "",
        "[]",
        '{"body": "b"}',
        json.dumps({"id": 2, "body": "\ud83d"}),
        '{"id": 3}',
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(lines))
    first, *faults, last = read(tmp_path / "rows.jsonl", key="id", column="body")
    assert (first[:2], [fault.line for fault in faults], last[:2]) == (("1", "a"), [2, 4, 5, 6], ("3", None))
    (tmp_path / "rows.csv").write_text("id,body\n1,a, b\n2,c\n")
    fault, row = read(tmp_path / "rows.csv", column="body")
    assert (fault.line, row[:2]) == (2, ("2", "c"))


def test_an_unpaired_quote_is_an_error_with_its_line(tmp_path):
    (tmp_path / "rows.csv").write_text('id,body\n1,a\n2,"b\n3,c\n')
    with pytest.raises(InputError, match=r"rows\.csv:3: .*quote"):
        read(tmp_path / "rows.csv", column="body")
