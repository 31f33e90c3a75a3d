"""The Markdown is true to the page, as markdown-it-py renders it back and another parser reads both."""

import random
from html import escape
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from converter.html.markdown.page import to_markdown
from converter.html.tree import parse_text

RENDERER = MarkdownIt().enable(["table", "strikethrough"])
SIGNS = r"* ** _ __ ` ``` ~ ~~ # ## - + --- === 1. 2) > | :-: \ [ ] ( ) ! [a]: <b> <a@b.c> < & &amp; . : ： €"
WORDS = [
    *["word", "Größe", "注意", "a_b", "1", "x"] * 4,
    *SIGNS.split(),
    *[" ", " ", "\n", "\xa0"] * 5,
]
URLS = ["https://e.org/a", "/a b", "a(b", "?a=1&amp;copy;", "a|b", "a_*b*"]
INLINE = ["b", "i", "del", "strong", "em", "code", "span", "a"]
MARKS = {"b": "b", "strong": "b", "i": "i", "em": "i", "del": "s", "s": "s"}
STRUCTURE = {"h1", "h2", "h3", "ul", "ol", "li", "blockquote", "pre", "table", "tr", "td"}


def markdown(html, links=True):
    return to_markdown(parse_text(html).select_one("body"), None, links)


def some(make, rng, *arguments):
    return "".join(make(rng, *arguments) for _ in range(rng.randint(1, 4)))


def text(rng):
    return escape(rng.choice(WORDS))


def inline(rng, tags=INLINE):
    if rng.random() < 0.6 or len(tags) < 5:
        return some(text, rng) if rng.random() < 0.95 else "<br>"
    tag = rng.choice(tags)
    address = f' href="{escape(rng.choice(URLS))}"' * (tag == "a")
    return f"<{tag}{address}>{some(inline, rng, [other for other in tags if other != tag])}</{tag}>"


def block(rng, depth=0):
    tag = rng.choice(["p", "p", "div", "h2", "pre", "table", *["ul", "ol", "blockquote"] * (depth < 2)])
    if tag == "pre":
        content = f"<code>{some(text, rng)}\n\n  {some(text, rng)}x</code>"
    elif tag == "table":
        cells = (f"<tr><td>x{inline(rng)}" + f"<td>{inline(rng)}" * rng.randint(0, 2) for _ in range(2))
        content = f"<tr><th>h{''.join(cells)}"
    elif tag in ("ul", "ol"):
        content = some(lambda _: f"<li>{some(block, rng, depth + 1)}</li>", rng)
    else:
        content = some(block, rng, depth + 1) if tag == "blockquote" else some(inline, rng)
    return f"<{tag}>{content}</{tag}>"


def seen(html):
    """Each visible character with the blocks, code and link around it; its emphasis; and the words."""
    characters, emphasis, words = [], [], []

    def walk(node, path, marks, link, is_code):
        for child in node.iter(include_text=True):
            tag = "td" if child.tag == "th" else child.tag
            if tag == "-text":
                visible = [c for c in child.text() if "pre" in path or not c.isspace()]
                characters.extend((c, path, link, is_code) for c in visible)
                emphasis.extend(marks for _ in visible)
                words.append(child.text())
                continue
            gap = "" if tag in INLINE or tag in MARKS else " "
            words.append(gap)
            if tag == "pre":
                characters.append((child.text().strip("\n"), path))
                emphasis.append(marks)
            else:
                inner = marks | {MARKS[tag]} if tag in MARKS else marks
                url = unquote(child.attributes["href"]) if tag == "a" else link
                walk(child, path + (tag,) * (tag in STRUCTURE), inner, url, is_code or tag == "code")
            words.append(gap)

    walk(LexborHTMLParser(html).body, (), frozenset(), None, False)
    return characters, emphasis, "".join(words).split()


@pytest.mark.parametrize("seed", range(4))
def test_random_pages_render_back_to_their_text_and_structure(seed, pages=150):
    rng = random.Random(seed)
    for _ in range(pages):
        html = some(block, rng)
        written = markdown(html)
        tokens = [part for token in RENDERER.parse(written) for part in [token, *(token.children or ())]]
        assert not [token for token in tokens if token.type.startswith("html")], html
        (characters, emphasis, words), back = seen(html), seen(RENDERER.render(written))
        assert (back[0], back[2]) == (characters, words), html
        assert all(found <= true for found, true in zip(back[1], emphasis, strict=True)), html


def test_two_kinds_of_emphasis_on_whole_words_are_kept_exactly():
    rng = random.Random(1)

    def phrase(rng, tags):
        if not tags or rng.random() < 0.5:
            return rng.choice(["word ", "end. ", "(so) ", "注意 "])
        tag = rng.choice(tags)
        return f"<{tag}>{some(phrase, rng, [other for other in tags if other != tag])}</{tag}>"

    for _ in range(300):
        html = some(phrase, rng, rng.sample(["b", "i", "del"], 2))
        assert seen(RENDERER.render(markdown(html))) == seen(html), html


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<b>Note:</b>text and un<i>believ</i>able", "**Note**:text and un*believ*able"),
        ("<b>see <a href=x>this</a> page</b>", "**see [this](x) page**"),
        ("10<sup>-9</sup> H<sub>2</sub>O e<sup>x+y</sup> 1<sup>st</sup>", "10⁻⁹ H₂O e^(x+y) 1st"),
        ("<table><tr><td>a<tr><td>1<td>2</table>", "| a |  |\n| --- | --- |\n| 1 | 2 |"),
        ("<table><caption>C</caption><tr><th>a<tr><td>1<br>2</table>", "C\n\n| a |\n| --- |\n| 1 2 |"),
        ("<table><tr><th>a<tr><td><img src=y.png></table>", "| a |\n| --- |\n| ![](y.png) |"),
        ("<table><tr><th colspan=3>a b<tr><td>1<td>2</table>", "| a b |  |\n| --- | --- |\n| 1 | 2 |"),
        (
            "<table><tr><th>a<th>b<tr><td><pre>x | y</pre><td><blockquote><p>One <p>two</blockquote></table>",
            "| a | b |\n| --- | --- |\n| `x \\| y` | “One two” |",
        ),
        (
            "<table><tr><th>a<th>b<tr><td>1<td>So:<pre class=lang-sh>x\n\n y</pre></table>",
            "| a | b |\n| --- | --- |\n| 1 | So: (code 1) |\n\n(code 1)\n\n```sh\nx\n\n y\n```",
        ),
        ("<pre data-syntaxhighlighter-params='brush: java; gutter: false'>x</pre>", "```java\nx\n```"),
        ("<table><tr><td><h1>T</h1>a<td><p>b</table>", "# T\n\na\n\nb"),
        (
            "<ol start=9><li>a<pre class=language-sh>x\n\ny</pre></ol>",
            "9. a\n\n   ```sh\n   x\n\n   y\n   ```",
        ),
        ("<ul><li>a<ul><li>b</ul></ul><ul><li>c</ul>", "- a\n  - b\n\n+ c"),
        ("<a href=x><h2>a</h2></a><center>b</center>c<hr>", "## [a](x)\n\nb\n\nc\n\n***"),
        ("<pre><div>a</div><div>b<br>c</div></pre>", "```\na\nb\nc\n```"),
        ("<video><source src=a.mp4>Cannot play</video>", "[a.mp4](a.mp4)"),
        ("<img src='data:image/png;base64,AA' alt=Logo> <a href=' javascript:x()'>go</a>", "Logo go"),
        ("<math alttext='x^2'><mi>x</mi><mn>2</mn></math>", "`x^2`"),
    ],
)
def test_what_markdown_has_no_form_for(html, expected):
    assert markdown(html) == expected


@pytest.mark.parametrize("opening", ["<ul><li>x ", "<blockquote>x ", "<font>x ", "<table><tr><td>x "])
def test_deep_nesting_loses_no_text(opening):
    assert RENDERER.render(markdown(opening * 600)).count("x") == 600
