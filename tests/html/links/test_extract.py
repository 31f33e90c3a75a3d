import json
import tarfile

import pytest
from selectolax.lexbor import LexborHTMLParser

import converter
from converter.html.links.extract import links_of
from converter.model.documents import Document

PAGE = "https://forum.example.org/t/page.html"


def links(content, resources=False, charset=None):
    return links_of(Document("page.html", content, PAGE, charset), resources)


@pytest.mark.parametrize(
    ("markup", "url"),
    [
        ('<a href="../x?a=1&amp;b=2#f">', "https://forum.example.org/x?a=1&b=2#f"),
        ('<a href="x?a=1&copy=2">', "https://forum.example.org/t/x?a=1&copy=2"),
        ('<a href=" //CDN.example.org:443/ä b\n">', "https://cdn.example.org/%C3%A4%20b"),
        ('<a href="x">x</a><base href="/other/">', "https://forum.example.org/other/x"),
        ('<a href="mailto:team@example.org">', "mailto:team@example.org"),
        ('<a href="http://[broken">', None),
    ],
)
def test_a_link_resolves_as_in_a_browser(markup, url):
    assert [link.url for link in links(markup)] == [url]


@pytest.mark.parametrize(
    ("inside", "label"),
    [
        (" the\n <b>big</b>gest&nbsp;one ", "the biggest one"),
        ("<h3>Title</h3>first<br>second<script>x()</script>", "Title first second"),
        ("<img src=a.png alt='The logo'>", "The logo"),
    ],
)
def test_the_label_is_what_a_reader_sees(inside, label):
    assert [link.label for link in links(f"<a href=x>{inside}</a>")] == [label]


def test_an_anchor_left_open_over_a_paragraph_is_one_link():
    found = links("<p><a href=x>one<p>two</a><p><a href=x>again</a>")
    assert [link.label for link in found] == ["one two", "again"]


def test_comments_scripts_and_named_anchors_hold_no_links():
    assert links("<!-- <a href=a> --><script>'<a href=b>'</script><a name=c>c</a>") == []


def test_resources_are_listed_only_on_request():
    markup = "<link href=s.css><img src=a.png srcset='b.png 2x, c,d.png 3x'><video poster=p src=v></video>"
    assert links(markup) == []
    assert [link.href for link in links(markup, True)] == ["s.css", "a.png", "b.png", "c,d.png", "p", "v"]


@pytest.mark.parametrize(
    ("head", "encoding", "charset"),
    [
        ("", "utf-8", None),
        ("", "utf-8-sig", "latin1"),
        ("", "utf-16", None),
        ("", "cp1252", None),
        ("", "utf-8", "no-such-charset"),
        ("<meta charset=utf-8>", "cp1252", "iso-8859-1"),
        ("<meta charset=macintosh>", "mac_roman", None),
    ],
)
def test_every_encoding_gives_the_same_label(head, encoding, charset):
    assert links(f"{head}<a href=x>Größe</a>".encode(encoding), charset=charset)[0].label == "Größe"


def test_a_binary_file_is_refused_by_name_and_the_rest_is_listed(reqs2ttl, tmp_path):
    (tmp_path / "a.html").write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1<a href=w>")
    (tmp_path / "b.html").write_text("<a href=x>y</a>")
    done = reqs2ttl("html", "links", ".", "--base-url", "https://e.org/d", "--format", "json")
    assert done.returncode == 1
    assert "a.html: error unreadable: this is a binary file" in done.stderr
    assert json.loads(done.stdout) == [
        {"document": "b.html", "href": "x", "url": "https://e.org/d/x", "label": "y"}
    ]


def test_without_an_address_only_absolute_links_have_a_url(tmp_path):
    (tmp_path / "a.html").write_text("<a href=b.html>b</a><a href='https://e.org'>e</a>")
    assert [link.url for link in converter.extract_links(tmp_path)] == [None, "https://e.org/"]


def test_rows_resolve_against_the_base_url(sqlite):
    sqlite.run("CREATE TABLE posts (id INTEGER PRIMARY KEY, body TEXT)")
    sqlite.run("INSERT INTO posts VALUES (?, ?)", (1, None), (2, "<a href=t/5>x</a>"))
    found = converter.extract_links(sqlite.url, table="posts", column="body", base_url="https://e.org/f/")
    assert list(found) == [("2", "t/5", "https://e.org/f/t/5", "x")]


def test_a_dataset_without_a_column_and_a_relative_base_url_are_refused(tmp_path):
    (tmp_path / "posts.csv").write_text('id,body\n1,"<a href=""x"">y</a>"\n')
    with pytest.raises(converter.UsageError, match="--column"):
        converter.extract_links(tmp_path / "posts.csv")
    with pytest.raises(converter.UsageError, match="absolute"):
        converter.extract_links(tmp_path, base_url="forum.example.org")


def test_workers_give_the_records_of_a_single_process(tmp_path):
    rows = (json.dumps({"body": f"<a href={n}>post {n}</a>" * 4}) + "\n" for n in range(9000))
    (tmp_path / "posts.jsonl").write_text("".join(rows))
    alone, shared = (
        list(converter.extract_links(tmp_path / "posts.jsonl", column="body", jobs=jobs)) for jobs in (1, 2)
    )
    assert len(alone) == 36000
    assert shared == alone


def test_another_parser_finds_the_same_links_on_real_pages(real):
    with tarfile.open(real / "wcxb-dev.tar.xz") as archive:
        pages = (member for member in archive if member.name.endswith(".html"))
        for _, member in zip(range(40), pages, strict=False):
            text = archive.extractfile(member).read().decode(errors="replace").replace("<template", "<div")
            theirs = {
                anchor.attributes["href"] or ""
                for anchor in LexborHTMLParser(text).css("a[href], area[href]")
            }
            assert {link.href for link in links(text)} == theirs, member.name
