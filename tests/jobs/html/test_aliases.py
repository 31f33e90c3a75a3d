"""A post has many addresses."""

import csv

import pytest

import converter

FORUM = {
    "key": "id",
    "column": "body",
    "url_template": "https://new.example/questions/{key}",
    "url_alias": ["/questions/{key}/*", "https://old.example/q/{key}/*", "/a/{key}", "/*/{slug}.html"],
}


@pytest.fixture
def posts(tmp_path):
    def write(*rows):
        with open(tmp_path / "posts.csv", "w", newline="") as file:
            csv.writer(file).writerows([("id", "slug", "body"), *rows])
        return tmp_path / "posts.csv"

    return write


def link(href):
    return f'<a href="{href}">x</a>'


@pytest.mark.parametrize(
    ("href", "is_found"),
    [
        ("/questions/7", True),
        ("/questions/7/some-slug?noredirect=1#c9", True),
        ("http://www.old.example/questions/7/some-slug", True),
        ("//old.example/q/7/286", True),
        ("//old.example/q/7", True),
        ("/a/7?rq=1", True),
        ("/2020/05/größe.html", True),
        ("/questions/77/some-slug", False),
        ("https://old.example/users/7", False),
        ("/a/7/8", False),
    ],
)
def test_order_resolves_each_form_and_lists_the_rest(posts, href, is_found):
    source = posts(
        (1, "", link(href) + link("https://other.example/q/7/1")), (7, "gr%c3%b6%c3%9fe", link("/a/7"))
    )
    findings = []
    waves = {
        step.document: step.wave for step in converter.order(source, on_finding=findings.append, **FORUM)
    }
    assert (waves["1"] > waves["7"]) == is_found
    assert [(f.code, f.path, href in f.message) for f in findings] == [("unresolved", "1", True)] * (
        not is_found
    )


def test_a_migration_knows_the_aliases_of_earlier_runs(posts, tmp_path):
    pages = {}

    def create(post):
        pages[post.key] = post.html
        return f"/p/{post.key}"

    for row in [(7, "seven", "<p>"), (1, "one", link("//old.example/q/7/2#c") + link("/2020/seven.html"))]:
        report = converter.migrate_pages(posts(row), create, None, state=tmp_path / "state", **FORUM)
    assert (pages["1"], report.unmapped) == (link("/p/7#c") + link("/p/7"), 0)


def test_a_map_of_own_addresses_serves_the_aliases(posts, tmp_path):
    (tmp_path / "map.csv").write_text("old,new\nhttps://new.example/questions/7,/p/7\n")
    source, records = posts((1, "", link("//old.example/q/7/2#c") + link("//old.example/q/8/2"))), []
    converter.relink(source, tmp_path / "map.csv", on_record=records.append, **FORUM)
    assert [(record.status, record.new_href) for record in records] == [
        ("changed", "/p/7#c"),
        ("unmapped", None),
    ]


def test_the_graph_of_an_export_knows_aliases_and_counts_a_repeated_record_once(tmp_path, reqs2ttl):
    rows = ['<row Id="7" Body="seven"/>'] * 2 + ['<row Id="1" Body="&lt;a href=/q/7/slug#9>x&lt;/a>"/>']
    (tmp_path / "Posts.xml").write_text(f"<posts>{''.join(rows)}</posts>")
    (tmp_path / "reqs2ttl.toml").write_text(
        '[[html]]\nname = "forum"\nsource = "Posts.xml"\nrecords = "//row"\nkey = "@Id"\ncolumn = "@Body"\n'
        'url_template = "https://forum.example/questions/{key}"\nurl_alias = "/q/{key}/*"\n'
    )
    assert reqs2ttl("build").returncode == 0
    assert reqs2ttl("query", "backlinks").stdout.splitlines()[1:] == ["7,1,x"]
    assert reqs2ttl("query", "broken-links").stdout.splitlines()[1:] == []


def test_an_alias_needs_a_placeholder(posts):
    with pytest.raises(converter.UsageError, match="in braces"):
        converter.order(posts(), **FORUM | {"url_alias": "/q/*"})
