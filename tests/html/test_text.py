import json

import pytest

import converter
from converter.html.text import main_text
from converter.model.documents import Document

MENU = "<nav><a href=/>Home</a><a href=/shop>Shop</a></nav>"
PARAGRAPHS = "".join(
    f"<p>In week {n}, the team measured the river again, and <a href=/data>the figures</a> rose further.</p>"
    for n in range(12)
)
ARTICLE = (
    f"<html><body>{MENU}<div class=advert>Buy a mug</div><article><h1>The river</h1>{PARAGRAPHS}</article>"
    "<aside><p>Other stories that you may like.</p></aside><footer>Imprint</footer></body></html>"
)
POST = "<p>Größe <b>matters</b></p>"


def text(content, **options):
    return main_text(Document("a.html", content, "https://e.org/a.html"), **options)


def test_an_article_comes_without_navigation_and_adverts():
    markdown = text(ARTICLE)
    assert markdown.startswith("# The river\n\nIn week 0,")
    assert markdown.endswith("In week 11, the team measured the river again, and the figures rose further.")
    assert "[the figures](https://e.org/data)" in text(ARTICLE, links=True)


def test_a_space_in_an_element_of_its_own_still_parts_words():
    assert "measured the river" in text(ARTICLE.replace("measured ", "measured<span> </span>"))


def test_an_output_file_of_another_format_is_refused(tmp_path):
    with pytest.raises(converter.UsageError, match="jsonl"):
        converter.save_text(tmp_path, tmp_path / "texts.json")


def test_a_heading_outside_the_article_is_kept():
    page = ARTICLE.replace("<article><h1>The river</h1>", "<header><h1>The<br>river</h1></header><article>")
    assert text(page).startswith("# The river\n\nIn week 0,")


@pytest.mark.parametrize(
    ("content", "markdown"),
    [
        ("Thanks!", "Thanks!"),
        ("<div class=spoiler style='display:none'>It was the butler.</div>", "It was the butler."),
        ("one\ntwo\n\nthree &amp; four", "one  \ntwo\n\nthree & four"),
        ("One <b>bold</b>.\r\n\r\nTwo\nlines.", "One **bold**.\n\nTwo  \nlines."),
        ("<h2>T</h2>\nOne<br>\ntwo\n\n<ul>\n<li>a\n\nb</li>\n</ul>", "## T\n\nOne  \ntwo\n\n- a b"),
        ("<p>One\n\nparagraph</p>", "One paragraph"),
        ("Desk <desk@example.org>", "Desk \\<desk@example.org>"),
        ("<b>Use</b> List<String>, Set<Object>", "**Use** List\\<String>, Set\\<Object>"),
        ("if a<b and c>d, or x<y", "if a\\<b and c>d, or x\\<y"),
        ("Map<K, V> and Set<U>, then <B>bold", "Map\\<K, V> and Set\\<U>, then **bold**"),
        ("The <body> tag\n\nand <nav> too", "The \\<body> tag\n\nand \\<nav> too"),
        ("Try:\n<code>if a:\n\n  b</code>", "Try:\n\n```\nif a:\n\n  b\n```"),
        ("<object><param name=movie value=/v><embed src=/v></object>", "[/v](https://e.org/v)"),
        ("<ul><li><input type=checkbox checked> a<li><input type=checkbox> b</ul>", "- ☑ a\n- ☐ b"),
        ("One <b>bold</b>.\r\rTwo.", "One **bold**.\n\nTwo."),
        ("The <title> tag", "The \\<title> tag"),
        ("<pre><![CDATA[if (a > b)\n\n  <go/>]]></pre>", "```\nif (a > b)\n\n  <go/>\n```"),
        (
            "<ac:structured-macro ac:name='code'><ac:parameter ac:name='language'>c</ac:parameter>"
            "<ac:plain-text-body><![CDATA[a > b]]></ac:plain-text-body></ac:structured-macro>",
            "```c\na > b\n```",
        ),
        ('[code lang="py"]\nif a &lt; b[0]:\n\n  <go>\n[/code]', "```py\nif a < b[0]:\n\n  <go>\n```"),
        ("Try [CODE]a<br />  b[/CODE]", "Try\n\n```\na\n  b\n```"),
        ("Use [code] and [/code]", "Use \\[code\\] and \\[/code\\]"),
        ("<pre>[code]\na[/code]</pre>", "```\n[code]\na[/code]\n```"),
        ('[caption id="7"]<img src=/a> A <i>pump</i>[/caption]', "![](https://e.org/a)\n\nA *pump*"),
        ('[caption caption="A pump"]<img src=/a>[/caption]', "![](https://e.org/a)\n\nA pump"),
        ("<p>If <script type='math/tex'>x^2</script></p>", "If `x^2`"),
        ("<p>Hi</p><noscript>&lt;img src=pixel.gif&gt;</noscript>", "Hi"),
        ("<![CDATA[<p>All <i>wrapped</i></p>]]>", "All *wrapped*"),
        ("See<iframe src=//v.example/1 title=Talk></iframe>", "See [Talk](https://v.example/1)"),
        ("<a href=/t/1>this</a>", "[this](https://e.org/t/1)"),
        ("<aside><blockquote>Why?</blockquote></aside>So.<script>x</script>", "> Why?\n\nSo."),
        ("<p>10<sup>9</sup> &lt;b&gt; <a href='javascript:x()'>go</a>", "10⁹ \\<b> go"),
        ("<table><tr><th colspan=2>a<tr><td>1<td>2</table>", "| a |  |\n| --- | --- |\n| 1 | 2 |"),
        ("<table><tr><td>Quote:<tr><td><pre>a\n b</pre></table>", "Quote:\n\n```\na\n b\n```"),
        (f"<html><title>t</title><body>{MENU}<p>Short.</p><footer>Imprint</footer>", "Short."),
    ],
)
def test_a_short_post_is_converted_whole(content, markdown):
    assert text(content) == markdown


def test_a_long_post_loses_nothing():
    assert text(PARAGRAPHS + "<p>Bye</p>").count("](https://e.org/data)") == 12


@pytest.mark.parametrize("body", ["", MENU, "<ul><li><a href=a>One</a><li><a href=b>Two</a></ul>"])
def test_a_page_without_main_text_is_a_warning(reqs2ttl, tmp_path, body):
    (tmp_path / "a.html").write_text(f"<html><body>{body}</body></html>")
    done = reqs2ttl("html", "text", "a.html")
    assert done.returncode == 0
    assert "a.html: warning no-main-text" in done.stderr


def test_an_empty_cell_is_no_warning(reqs2ttl, tmp_path):
    (tmp_path / "posts.csv").write_text('id,body\n1,<p>Hello</p>\n2," "\n')
    done = reqs2ttl("html", "text", "posts.csv", "--key", "id", "--column", "body", "--format", "json")
    assert (done.returncode, "Hello" in done.stdout, "no-main-text" in done.stderr) == (0, True, False)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", POST),
        ("a.txt", f"\n    {POST}\n"),
        ("a.md", "Größe <b>matters</b>\n"),
        ("a.csv", f'id;body\n1;"{POST}"\n'),
        ("a.json", json.dumps({"id": "x", "posts": [{"body": POST}]})),
        ("a.xml", f"<feed><id>x</id><item><![CDATA[{POST}]]></item></feed>"),
        (
            "a.xml",
            f"<doc><id>x</id><html xmlns='http://www.w3.org/1999/xhtml'><body>{POST}</body></html></doc>",
        ),
    ],
)
def test_a_file_of_any_format_gives_a_markdown_file(tmp_path, monkeypatch, name, content):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(content)
    converter.save_text(name)
    assert (tmp_path / "a_html_body_extraction.md").read_text() == "Größe **matters**\n"


def test_faulty_files_are_named_and_the_others_converted(reqs2ttl, tmp_path):
    (tmp_path / "in").mkdir()
    files = {
        "a.doc": b"\xd0\xcf\x11\xe0",
        "b.json": b"{\n,",
        "c.xml": b"<a>",
        "d.html": b"<p>1",
        "d.htm": b"<p>2",
    }
    for name, content in files.items():
        (tmp_path / "in" / name).write_bytes(content)
    done = reqs2ttl("html", "text", "in", "--output", "out")
    assert done.returncode == 1
    assert [line.partition(": ")[0] for line in done.stderr.splitlines()[:3]] == [
        "a.doc",
        "b.json:2",
        "c.xml:1",
    ]
    assert sorted(path.read_text() for path in (tmp_path / "out").iterdir()) == ["1\n", "2\n"]


def test_a_second_run_does_not_convert_its_own_results(tmp_path):
    (tmp_path / "a.html").write_text(POST)
    assert [converter.save_text(tmp_path, tmp_path).files for _ in range(2)] == [1, 1]


def test_a_key_cannot_lead_out_of_the_folder(tmp_path):
    (tmp_path / "p.jsonl").write_text(json.dumps({"id": "../../x", "body": POST}))
    converter.save_text(tmp_path / "p.jsonl", tmp_path / "a/b/out", key="id", column="body")
    assert [path.parent.name for path in tmp_path.rglob("*.md")] == ["out"]


def test_prose_that_is_all_of_a_page_stays_whatever_its_id():
    page = '<html><body><div id="menu"><p>We are a team of designers.</p></div></body></html>'
    assert text(page) == "We are a team of designers."


def test_a_selector_keeps_the_text_of_a_text_box():
    page = Document("a.html", "<html><body><textarea>one\ntwo</textarea></body></html>")
    assert main_text(page, selector="body") == "```\none\ntwo\n```"
