import pytest

from converter.html.text import main_text
from converter.model.documents import Document
from converter.model.errors import InputError

LINKS = "".join(f"<li><a href=/{n}>Chapter {n} of the guide</a>" for n in range(12))
PROSE = "".join(
    f"<p>In step {n}, the pump is opened, and each of its seals is checked for wear before it is closed.</p>"
    for n in range(6)
)
PART = (
    f"<h1>The pump</h1>{PROSE}<section id=active-menu-items><h2>Active menu items</h2><p>Short.</p>"
    "<ol><li><p>Run:</p><pre>open\n\n  close</pre><li>Done</ol></section>"
    "<div class=note><p>Mind the valve, which may still be under pressure.</p></div>"
    "<table><tr><th>Seal<th>Size<tr><td>A<td>4</table>"
    f"<h2>See also</h2><ul><li><a href=/v>Valves</a><li><a href=/s>Seals</a></ul>"
    f"<h2>Care</h2>{PROSE.replace('step', 'year')}"
    "<h2>Limits</h2><p>None.</p>"
)
LAYOUTS = {
    "main": f"<div class=menu><ul>{LINKS}</ul></div><main>{PART}</main><footer>Imprint</footer>",
    "divs": f"<div><ul>{LINKS}</ul></div><div>{PART}</div><div class=footer>Imprint</div>",
    "table": f"<table><tr><td><ul>{LINKS}</ul><td>{PART}</table>",
    "small menu": f"<table><tr><td><a href=/>Home</a><br><a href=/a>About</a><td>{PART}</table>",
    "bare": PART,
    "Sphinx": f"<div class=body role=main>{PART}</div>"
    f"<div class=sphinxsidebar><h3>Contents</h3>{LINKS}</div>",
    "DocBook": "<meta name=generator content='DocBook XSL'><div class=navheader>Prev</div>"
    f"<div class=chapter>{PART}</div><div class=navfooter>Next</div>",
    "Texinfo": f"<meta name=Generator content=texi2any>{PART}",
    "Doxygen": "<meta name=generator content=Doxygen>"
    f"<div id=top>{LINKS}</div><div id=doc-content>{PART}</div>",
    "MediaWiki": "<div id=content class=mw-body>"
    + PART.replace("</h2>", "<span class=mw-editsection>[edit]</span></h2>")
    + f"<div class=printfooter>Retrieved</div></div><div id=mw-navigation>{LINKS}</div>",
    "Confluence": f"<ol id=breadcrumbs>{LINKS}</ol><div id=main-content class=wiki-content>{PART}</div>"
    "<div id=footer role=contentinfo>Generated</div>",
    "noscript": f"<div id=app></div><noscript>{PART}</noscript>",
}


def text(content, **options):
    return main_text(Document("a.html", content), **options)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_main_part_of_a_page_reads_as_it_does_alone(layout):
    assert text(f"<!doctype html><title>The pump</title>{LAYOUTS[layout]}", links=True) == text(PART)


def test_a_selector_names_the_main_part_outright():
    page = f"<html><nav class=x>One <b class=x>two</b></nav>{PROSE}<span class=x>Three</span>"
    assert text(page, selector=".x") == "One **two**\n\nThree"


def test_a_selector_that_matches_nothing_is_an_error():
    with pytest.raises(InputError, match="nothing matches"):
        text(PART, selector="article")


@pytest.mark.parametrize("opening", ["<div class=a>", "<font>", "<table><tr><td>"])
def test_a_deeply_nested_page_is_read(opening):
    assert "In step 5" in text(f"<html><ul>{LINKS}</ul>{opening * 600}{PROSE}")


@pytest.mark.parametrize("section", ["<section id={}>{}</section>", "<div class=section id={}>{}</div>"])
@pytest.mark.parametrize("code", ["<pre>run</pre>", "<p>Run.</p>"])
def test_sections_named_like_furniture_stay_to_the_last(section, code):
    names = ["active-menu-items", "navigation", "comments", "related", "footer"]
    sections = (section.format(name, f"<h2>On {name}</h2><p>Short.</p>{code}") for name in names)
    part = f"<h1>The pump</h1>{section.format('use', f'<h2>Use</h2>{PROSE * 3}')}{''.join(sections)}"
    page = f"<html><div class=menu><ul>{LINKS}</ul></div><div class=content>{part}</div><footer>Imprint"
    assert text(page) == text(part)


def test_the_selector_works_in_the_command_and_in_the_settings(reqs2ttl, tmp_path):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/a.html").write_text(f"<html>{PROSE}<footer>Only <b>this</b></footer>")
    assert (
        reqs2ttl("html", "text", "pages", "--selector", "footer", "--output", "-").stdout == "Only **this**\n"
    )
    assert reqs2ttl("html", "text", "pages", "--selector", "a[").returncode == 2
    for selector, expected in [("footer", "Only **this**"), ("b", "**this**")]:
        settings = f'[[html]]\nname = "site"\nsource = "pages"\nselector = "{selector}"\n'
        (tmp_path / "reqs2ttl.toml").write_text(settings)
        assert reqs2ttl("build").returncode == 0
        answer = reqs2ttl("query", "SELECT ?text { ?page rq:hasContent ?text }", "--format", "csv")
        assert answer.stdout.splitlines() == ["text", expected]


def test_loose_text_between_blocks_is_main_text():
    part = "<h1>The pump</h1>" + PROSE.replace("<p>", "").replace("</p>", "<div class=gap></div>") * 2
    page = f"<html><div class=menu><ul>{LINKS}</ul></div><div class=post>{part}</div><footer>Imprint"
    assert text(page) == text(part)


@pytest.mark.parametrize("head", ["", "<meta name=generator content=Docutils>"])
@pytest.mark.parametrize(
    "section",
    [
        "<div id=footer><h2>Page ends</h2><p>They show the page's number.</p></div>",
        "<div id=footer>A footer shows the page's number.</div><p>That is all.</p>",
    ],
)
def test_an_id_that_names_a_sections_subject_does_not_make_it_furniture(head, section):
    part = f"<h1>Printing</h1>{PROSE * 2}{section}"
    menu = "<div id=menu><h2>Menu</h2><ul><li><a href=/>All our other manuals</a></ul></div>"
    assert text(f"<html>{head}{menu}{part}<div id=footer><p>Imprint</p></div>") == text(part)


def test_a_table_with_code_stays_whole_on_a_page():
    part = f"<h1>The pump</h1>{PROSE * 2}<table><tr><th>Do<th>How<tr><td>Open<td><pre>a\n b</pre></table>"
    assert text(f"<html><div class=menu><ul>{LINKS}</ul></div><div class=post>{part}</div>") == text(part)


def test_a_heading_stays_if_any_of_its_section_does():
    part = f"<h2>The pump</h2><h3>Contents</h3><div class=toc><ul>{LINKS}</ul></div><h3>Use</h3>{PROSE * 2}"
    page = f"<html><h1>Our site</h1><div class=menu><ul>{LINKS}</ul></div><div class=content>{part}<p>{PROSE}"
    assert "## The pump" in text(page)
