"""A change of domain: rows with a star, and addresses outside links."""

import re
import shlex

import pytest

import converter

MOVE = "https://old.example/*,https://new.example/blog/*"


@pytest.fixture
def relinked(tmp_path):
    def run(page, rows=MOVE, header="source,target", **options):
        (tmp_path / "a.html").write_text(page)
        (tmp_path / "map.csv").write_text(f"{header}\n{rows}\n")
        records = []
        options = {"output": tmp_path / "b.html", "on_record": records.append, **options}
        run.report = converter.relink(tmp_path / "a.html", tmp_path / "map.csv", **options)
        return (tmp_path / "b.html").read_text(), records

    return run


@pytest.mark.parametrize(
    ("href", "new"),
    [
        ("https://old.example", "https://new.example/blog/"),
        ("http://WWW.old.example/Größe/%7e[1]?a=1#x", "https://new.example/blog/Größe/%7e[1]?a=1#x"),
        ("../x/", "https://new.example/blog/x/"),
        ("/docs/a", "https://docs.example/a"),
        ("/docs", "https://docs.example/"),
        ("/docsify", "https://new.example/blog/docsify"),
        ("/docs/exact/#top", "/exact#top"),
        ("/docs/v1/print/a", "/print/v1/a"),
        ("/shop/any/thing", "/closed"),
        ("/root//other.example", "/.//other.example"),
        ("https://old.example.org/a", "https://old.example.org/a"),
    ],
)
def test_the_most_exact_row_wins(relinked, href, new):
    rows = [
        MOVE,
        "https://old.example/docs/*/print/*,/print/*/*",
        "https://old.example/docs/*,https://docs.example/*",
        "https://old.example/docs/exact,/exact",
        "/shop/*,/closed",
        "/root/*,/*",
    ]
    for ordered in (rows, rows[::-1]):
        text, _ = relinked(f'<a href="{href}">x</a>', "\n".join(ordered), base_url="https://old.example/p/")
        assert text == f'<a href="{new}">x</a>'


@pytest.mark.parametrize("row", ["/a/*,/z/:splat", "/a/*,/z/$1", "/a/*/*,/z/${1}/${2}"])
def test_a_star_may_be_named_as_in_a_hosts_redirects(relinked, row):
    assert relinked('<a href="/a/b/c">', row)[0] == '<a href="/z/b/c">'


@pytest.mark.parametrize("header", ["source,target", "Source URL;Target URL", "from,to", "old,new"])
def test_the_headers_of_redirect_exports(relinked, header):
    rows = MOVE.replace(",", ";") if ";" in header else MOVE
    assert "new.example/blog/a" in relinked('<a href="//old.example/a">', rows, header)[0]


@pytest.mark.parametrize(
    ("rows", "is_chained"),
    [
        (MOVE, False),
        (f"{MOVE}\nhttps://old.example/keep/*,https://old.example/keep/*", False),
        ("https://old.example/a/*,https://old.example/b/*", False),
        ("https://old.example/*,https://old.example/blog/*", True),
        ("https://old.example/*,/blog/*", True),
        (f"{MOVE}\nhttps://new.example/blog/a,https://new.example/b", True),
        (f"{MOVE}\nhttps://older.example/a,https://old.example/a", True),
    ],
)
def test_a_move_that_a_second_run_would_repeat_is_a_chain(relinked, rows, is_chained):
    findings = []
    relinked("<p>", rows, on_finding=findings.append)
    assert [finding.code for finding in findings] == ["chained-map"] * is_chained


@pytest.mark.parametrize(
    "rows",
    [
        "https://*.old.example/,/x",
        "/a/*,/*/*",
        "/*/a/*,/$2/$1",
        "old.example/*,/a/*",
        "/a/*,new.example/*",
        f"{MOVE}\nhttp://old.example/*,/b",
    ],
)
def test_a_faulty_row_is_named(relinked, rows):
    with pytest.raises(converter.InputError, match=r"map\.csv:[23]"):
        relinked("<p>", rows)


CHANGED = [
    '<!-- wp:image {"url":"https://old.example/a.jpg","id":1} -->',
    r'<!-- wp:cover {"url":"https:\/\/old.example\/a.jpg?w=1\u0026h=2"} /-->',
    r'<!-- wp:x {"html":"\u003ca href=\u0022https://old.example/a\u0022\u003e"} -->',
    '<p style="background:url(https://old.example/a(1).jpg)">',
    '<p style="background:url(&quot;https://old.example/a.jpg&quot;)">',
    "<style>p { background: url('https://old.example/a.jpg') }</style>",
    '<img data-src="https://old.example/a" data-srcset="https://old.example/a 1x,https://old.example/b 2x">',
    r'<p data-json="{&quot;u&quot;:&quot;https:\/\/old.example\/a&quot;}">',
    '<meta property="og:image" content="https://old.example/a?b&amp;c">',
    '<script type="application/ld+json">{"url": "https://old.example/a"}</script>',
    '<p>[video mp4="https://old.example/a.mp4"] [audio https://old.example/a] [embed]https://old.example/v[/embed]',
    ".a { background: url(https://old.example/a.jpg?id=1) } .b { background: URL('https://old.example/b') }",
    'See [this](https://old.example/a) and ![that](https://old.example/b.png "That").',
    "<div>\nhttps://old.example/embedded\n</div>",
    r'[{"s":{"image":{"url":"https:\/\/old.example\/a"},"html":"<a href=\"https:\/\/old.example\/\">"}}]',
]


@pytest.mark.parametrize("page", CHANGED)
def test_addresses_outside_links_change_in_their_own_spelling(relinked, page):
    text, records = relinked(page, resources=True)
    assert text == page.replace("old.example/", "new.example/blog/").replace(
        r"old.example\/", r"new.example\/blog\/"
    )
    assert [record.status for record in records] == ["changed"] * page.count("old.example")


@pytest.mark.parametrize(
    ("page", "place"),
    [
        ("<p>We were at https://old.example/a.</p>", "(text)"),
        ("<p>We were at old.example/a</p>", "(text)"),
        ("<pre>\nhttps://old.example/a\n</pre>", "(code)"),
        ('<a href="#x">https://old.example/a</a>', "(label)"),
        ("<!-- https://old.example/a -->", "(comment)"),
        ("<script>go('https://old.example/a' + id)</script>", "(script)"),
        ("<p onclick=\"go('https://old.example/a')\">", "(onclick)"),
        ('<base href="https://old.example/a">', "(href)"),
        ('<a href="https://archive.example/2020/https://old.example/a">', "(another address)"),
        ('<a href="https://share.example/?u=https%3A%2F%2Fold.example%2Fa">', "(another address)"),
    ],
)
def test_the_rest_stays_and_is_listed(relinked, page, place):
    text, [record] = relinked(page, resources=True)
    assert text == page
    assert (record.status, record.label, record.new_href) == ("unmapped", place, "https://new.example/blog/a")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("http%3A%2F%2Fold.example%2Fa%2520b%2F", "https%3A%2F%2Fnew.example%2Fblog%2Fa%2520b%2F"),
        (
            "https%3a%2f%2fold.example%2f%C3%A9%3Fa%3D1%26b",
            "https%3a%2f%2fnew.example%2fblog%2f%C3%A9%3Fa%3D1%26b",
        ),
        ("https%3A%2F%2Fold.example%2F%E9", "https%3A%2F%2Fold.example%2F%E9"),
    ],
)
def test_a_page_builders_percent_encoded_link_stays_encoded(relinked, old, new):
    page = '[button link="url:{}|title:A%20B||"]'
    text, [record] = relinked(page.format(old), resources=True)
    assert (text, record.status) == (page.format(new), "unmapped" if old == new else "changed")


def test_a_markdown_picture_from_the_root_moves(relinked):
    text, _ = relinked("A ![cat](/img/cat.png).", resources=True, base_url="https://old.example/")
    assert text == "A ![cat](https://new.example/blog/img/cat.png)."


def test_other_hosts_and_mail_addresses_are_no_old_addresses(relinked):
    page = "<p>ada@old.example, https://cdn.old.example/a, https://old.example.org/, very-old.example</p>"
    assert [record.status for record in relinked(page, resources=True)[1]] == ["unused"]


def test_a_new_address_cannot_break_out(relinked):
    page = '<!-- wp:a {"u":"https://old.example/a"} --><p style="b:url(/a)">'
    text, _ = relinked(page, '/a,"/\'"")-->&"', resources=True, base_url="https://old.example/")
    assert (
        text
        == r'<!-- wp:a {"u":"/%27%22%29\u002d\u002d%3E\u0026"} --><p style="b:url(/%27%22%29--%3E&amp;)">'
    )


def test_without_resources_the_rest_is_counted(relinked):
    page = '<a href="https://old.example/a"><img src="https://old.example/b" data-src="https://old.example/c"></a>'
    assert relinked(page)[0].count("old.example") == relinked.report.elsewhere == 2


def test_a_title_follows_its_label(relinked):
    page = '<a href="x" title="Old">Old</a><a href="x" title="Older">Old</a>'
    text, _ = relinked(page, "Old,N & w,y", "Old,New,URL")
    assert text == '<a href="y" title="N &amp; w">N &amp; w</a><a href="y" title="Older">N &amp; w</a>'


def test_other_columns_with_old_addresses_are_named(tmp_path):
    (tmp_path / "rows.csv").write_text("body,picture\n<p>,https://old.example/a.jpg\n")
    (tmp_path / "map.csv").write_text(MOVE)
    findings = []
    converter.relink(
        tmp_path / "rows.csv", tmp_path / "map.csv", column="body", resources=True, on_finding=findings.append
    )
    assert "picture (1)" in findings[0].message


FEED = """<?xml version="1.0"?>
<feed xmlns="https://old.example/ns"><link href="https://old.example/feed"/><home>https://old.example/</home>
<entry><id>https://old.example/1</id><body>&lt;a href="https://old.example/a"></body><by>a@old.example</by>
<tag>https://old.example/t</tag><tag>x</tag><meta><value><![CDATA[{"u":"https:\\/\\/old.example\\/b"}]]></value></meta>
</entry><entry at='https://old.example/2'><body/><link href="https://old.example/2"/></entry></feed>"""
GHOST = """{"db": [{"posts": [
 {"body": "<a href='https://old.example/a'>", "seo": {"url": "https://old.example/1"}},
 {"body": "", "files": [{"url": "https://old.example/f"}], "by": "a@old.example"}
], "settings": [{"value": "https:\\/\\/old.example\\/logo"}]}]}"""


@pytest.mark.parametrize(
    ("name", "text", "records", "places"), [("a.xml", FEED, "//entry", 7), ("a.json", GHOST, "db.posts", 3)]
)
def test_the_runs_that_a_warning_names_move_the_rest_of_an_export(tmp_path, name, text, records, places):
    export, findings = tmp_path / name, []
    export.write_text(text)
    (tmp_path / "map.csv").write_text(MOVE)

    def run(journal, **options):
        options |= {"resources": True, "apply": True, "on_finding": findings.append}
        return converter.relink(export, tmp_path / "map.csv", journal=tmp_path / journal, **options)

    run("first", records=records, column="body")
    others = [shlex.split(place)[:-1] for place in findings[0].message.partition(": ")[2].split("; ")]
    assert len(others) == places
    for number, words in enumerate(others):
        findings.clear()
        named = dict(zip((word.lstrip("-") for word in words[::2]), words[1::2], strict=True))
        assert run(str(number), **{"records": records, **named}).changed == 1
    assert not findings
    moved = re.sub(r"(?<=/)old.example(\\?/)(?!ns)", r"new.example\1blog\1", text)
    assert export.read_text() == moved


def test_an_address_in_no_record_is_named(tmp_path):
    (tmp_path / "a.json").write_text('{"meta": {"site": "https://old.example"}, "posts": [{"body": "<p>"}]}')
    (tmp_path / "map.csv").write_text(MOVE)
    findings = []
    options = {"records": "posts", "column": "body", "resources": True, "on_finding": findings.append}
    converter.relink(tmp_path / "a.json", tmp_path / "map.csv", **options)
    assert findings[0].message.endswith("meta.site, which is in no record (1)")


def test_a_dash_prints_one_document_and_refuses_more(tmp_path, reqs2ttl):
    (tmp_path / "map.csv").write_text(MOVE)
    (tmp_path / "pages").mkdir()
    for name in "ab":
        (tmp_path / f"pages/{name}.html").write_text('<a href="https://old.example/é">')
    one = reqs2ttl("html", "relink", "pages/a.html", "--map", "map.csv", "--output", "-", encoding=None)
    assert one.stdout == '<a href="https://new.example/blog/é">'.encode()
    more = reqs2ttl("html", "relink", "pages", "--map", "map.csv", "--output", "-")
    assert (more.returncode, more.stdout) == (2, "")
    assert not (tmp_path / "-").exists()
