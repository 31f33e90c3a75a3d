"""Markup and addresses that a browser would not be given as they are stored."""

import pytest

import converter

PAGE = (
    '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/>{}</head>'
    '<body><p>Größe: <a href="https://old.example/a">here</a></p></body></html>'
)


@pytest.fixture
def moving(tmp_path):
    (tmp_path / "map.csv").write_text("old,new\nhttps://old.example/*,https://new.example/*\n")
    return {"map": tmp_path / "map.csv", "apply": True, "journal": tmp_path / "journal"}


@pytest.mark.parametrize(
    "tag", ['<script src="a.js"/>', "<style/>", "<iframe />", "<textarea/>", "<script/>'<a href=x>'</script>"]
)
def test_a_tag_that_closes_itself_hides_nothing(tmp_path, moving, tag):
    page = tmp_path / "a.xhtml"
    page.write_text(PAGE.format(tag))
    assert [link.label for link in converter.extract_links(page)] == ["here"]
    converter.relink(page, **moving)
    assert page.read_text() == PAGE.format(tag).replace("old.example", "new.example")


def test_a_drawing_stays_a_drawing(tmp_path):
    (tmp_path / "a.xhtml").write_text(
        PAGE.format("").replace("Größe:", "<svg><title/><desc>Logo</desc></svg>See")
    )
    assert [each.text for each in converter.extract_text(tmp_path)] == ["See [here](https://old.example/a)"]


@pytest.mark.parametrize(
    ("href", "url"),
    [
        ("__GHOST_URL__/b/", "https://old.example/b/"),
        ("_static/b", "https://old.example/posts/_static/b"),
        *(
            (href, None)
            for href in ("{{site.url}}/b", "${base}/b", "__CDN_URL__/b", "@@PLUGINFILE@@/b", "[~12~]")
        ),
    ],
)
def test_a_placeholder_is_no_relative_path(tmp_path, moving, href, url):
    posts = tmp_path / "posts.csv"
    posts.write_text(f"id,body\n1,<a href='{href}'>b</a>\n")
    source = {"key": "id", "column": "body", "url_template": "https://old.example/posts/{key}"}
    assert [link.url for link in converter.extract_links(posts, **source)] == [url]
    assert [each.text for each in converter.extract_text(posts, **source)] == [f"[b]({url or href})"]
    converter.relink(posts, **source, **moving)
    assert f"href='{url.replace('old.', 'new.') if url else href}'" in posts.read_text()
