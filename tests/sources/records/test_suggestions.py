"""The options that are suggested for an export."""

import json

import pytest

import converter

ATOM = """<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id>
<content>&lt;p>a&lt;/p></content><link rel="edit" href="/e"/><link rel="alternate" href="https://a.example/1"/>
</entry></feed>"""
COMMENTS = """<?xml version="1.0"?><all xmlns:d="urn:d">
<post d:id="1"><author_url>https://ada.example/</author_url><message>&lt;p>a&lt;/p></message></post></all>"""
POSTS = [{"id": n, "url": f"https://a.example/{n}", "html": "<p>a</p>"} for n in range(3)]
NODES = [{"nid": [{"value": n}], "body": [{"value": "<p>a</p>"}]} for n in range(3)]


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        (
            "a.xml",
            ATOM,
            """//entry --key id --column content --url-column 'link[not(@rel) or @rel="alternate"]/@href'""",
        ),
        ("a.xml", COMMENTS, "--records //post --key @d:id --column message"),
        (
            "a.json",
            json.dumps({"db": [{"posts": POSTS}]}),
            "db.posts --key id --column html --url-column url",
        ),
        ("a.json", json.dumps(NODES).replace("<", "\\u003C"), "Try: --key nid.0.value --column body.0.value"),
        ("a.json", "[}", "with --column"),
    ],
)
def test_a_refused_export_comes_with_the_options_that_fit(tmp_path, name, text, options):
    (tmp_path / name).write_text(text)
    with pytest.raises(converter.UsageError) as refusal:
        list(converter.extract_links(tmp_path / name))
    assert str(refusal.value).endswith(options)


def test_several_values_are_no_address(tmp_path):
    (tmp_path / "a.xml").write_text(ATOM)
    findings = []
    options = {"records": "//entry", "column": "content", "url_column": "link", "on_finding": findings.append}
    list(converter.extract_links(tmp_path / "a.xml", **options))
    assert "--url-column link has several values" in findings[0].message
