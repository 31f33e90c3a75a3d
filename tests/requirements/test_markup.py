"""The text says what a reader of the rendered page sees."""

import random

import pytest

from converter.requirements.markup.visible import visible_markdown
from converter.requirements.shapes.whole_file import read_file


def read(markdown):
    return read_file(markdown.encode(), "en/req1.md", "req1")


UNSEEN = [
    "~~not~~",
    "~not~",
    "<del>not</del>",
    "<S>not</S>",
    "<strike>**not** [ever](req2.md)</strike>",
    '<span style="color: red; text-decoration: line-through">not</span>',
    "<span hidden>not <span>ever</span> at all</span>",
    "<span style='display:none'>not</span>",
    "<span style={{display: 'none'}}>not</span>",
    '<span class="hidden">not</span>',
    "<!-- not -->",
    "<!-- not\n\n`ever` -->",
    "{% comment %}not{% endcomment %}",
    "{%- comment -%}\nnot\n\n```\n{%- endcomment -%}",
    "{% if false %}not{% endif %}",
    "{% capture x %}not{% endcapture %}",
    "{# not #}",
    "{{/* not */}}",
    "{{< comment >}}not{{< /comment >}}",
    "{/* not */}",
    "{::comment}not{:/comment}",
    "{::comment}not{:/}",
    "%%not%%",
    "{--not--}",
    "{>>why not?<<}",
    "{del}`not`",
    ":material-check:{ .green }",
    '{{< icon name="check" >}}',
    '<Icon name="check" />',
]


@pytest.mark.parametrize("unseen", UNSEEN)
def test_struck_hidden_and_commented_text_is_no_text(unseen):
    item = read(f"A member may {unseen} renew.\n\n[Next](next.md)")
    assert item.content == "A member may renew.\nNext"
    links = [(link.href, link.line) for block in item.blocks for link in block.links]
    assert links == [("next.md", 3 + unseen.count("\n"))]


@pytest.mark.parametrize("markup", [each for each in UNSEEN if "`" not in each and "\n" not in each])
def test_in_code_markup_is_text(markup):
    assert read(f"Type `{markup}`\n```\n{markup}\n```").content == f"Type {markup}\n{markup}"


SHOWN = {
    "10<sup>3</sup> m<sup>-2</sup> of CO<sub>2</sub>": "10³ m⁻² of CO₂",
    "the 1<sup>st</sup> 2<sup>k+1</sup> T<sub>max</sub> Acme<sup>®</sup>": "the 1st 2^(k+1) T_(max) Acme®",
    "10^3^ H~2~O 10{sup}`6`": "10³ H₂O 10⁶",
    "<p>10<sup>3</sup> <del>old</del> books</p>": "10³ books",
    "A\n\n<div hidden>\n\n# B\n\n<div>C</div>\n\n</div>\n\nD": "A\nD",
    "<details>\n<summary>More</summary>\n\nText\n</details>": "More\nText",
    '<div\n  class="a">Text</div>': "Text",
    "A\n\n[//]: # (why)\n[comment]: <> (why)\n\nB": "A\nB",
    "> [!NOTE]\n> Mind\n\n> [!tip]- Title\n>\n> Text": "Mind\nTitle\nText",
    '<div markdown="1">\nMay ~~not~~ **renew**\n</div>\n*once*': "May renew\nonce",
    # Hugo
    'The {{< term text="door" >}} must close': "The door must close",
    'The {{< term "door" >}} of a {{< glossary_tooltip term_id="pod" >}}': "The door of a pod",
    'A {{< tooltip\n  id="x" text="door" >}} shuts': "A door shuts",
    '{{% alert title="Mind" a="b" %}}\nthe **gap**\n{{% /alert %}}\n{{< youtube x1 >}}': "Mind\nthe gap",
    "Use {{< badge red >}}this{{< /badge >}} or {{</* that */>}}": "Use this or {{< that >}}",
    "Run\n{{< highlight go >}}\na *b* c\n{{< /highlight >}}": "Run\na *b* c",
    '---\nmax: 3\n---\nAt most {{< param "max" >}}, or {{ page.max }}': "At most 3, or 3",
    # Jekyll, kramdown and GitBook
    '# Login ![icon](i.png){: style="height: 1em"}': "Login icon",
    "Text\n{: .note #a}\n\n* TOC\n{:toc}\n\n[a](b){:target='_blank'}\n\n*[HTML]: Markup": "Text\na",
    "Use {% raw %}{{ a }} {% if b %} `{% c %}`{% endraw %}": "Use {{ a }} {% if b %} {% c %}",
    "```\n{% raw %}{{ a }}{% endraw %}\n```": "{{ a }}",
    '{% include note.html content="Mind the gap" %}': "Mind the gap",
    '{% tabs %}\n{% tab title="Linux" %}\nRun it\n{% endtab %}\n{% endtabs %}': "Linux\nRun it",
    '{% hint style="info" %}\nMind\n{% endhint %}': "Mind",
    "| a | b |\n|-|-|\n{% if x %}\n| 1 | 2 |\n<!-- | 5 | 6 | -->\n| 3 | 4 |": "a b\n1 2\n3 4",
    # MkDocs and pandoc
    '!!! warning "Mind"\n    the gap\n\n??? note\n    More': "Mind\nthe gap\nMore",
    '=== "Linux"\n\n    Run': "Linux\nRun",
    "[Join][1]{ .button }\n\n[1]: a.md": "Join",
    "/// note | Mind\nthe gap\n///": "Mind\nthe gap",
    "# Title { #top }\n![Logo](a.png){ width=300 } [a]{.caps} ==new== ^^too^^": "Title\nLogo a new too",
    'Press ++ctrl+c++\n\n--8<-- "part.md"': "Press ctrl+c",
    "{~~ten~>twelve~~} {++new ++}{==books==}": "twelve new books",
    '::: {.callout-note title="Mind"}\nText\n:::': "Mind\nText",
    # Docusaurus and MDX
    "import {\n  A,\n} from 'a';\nexport const B = () => (\n  <b/>\n);\n\n# Title": "Title",
    '<Tabs values={[{a: 1}]}>\n<TabItem value="a" label="Linux">\nRun\n</TabItem>\n</Tabs>': "Linux\nRun",
    ":::tip[Mind]\nthe gap\n:::\n\n:::note Also\nthis\n:::": "Mind\nthe gap\nAlso\nthis",
    "A <Highlight color={x => 1}>green</Highlight> door": "A green door",
    # MyST
    "(label)=\n# Title\n\n% why\n\nThe {term}`door` {ref}`lock <l>`": "Title\nThe door lock",
    "````{admonition} Mind\n:class: tip\n\nthe **gap**\n```{toctree}\na\n```\n````": "Mind\nthe gap",
    "```{code-block} python\n:linenos:\na *b* c\n```": "a *b* c",
    ":::{figure} a.png\n:width: 3cm\nCaption\n:::": "Caption",
    # Wikis
    "[[_TOC_]]\n\nSee [[Loans]] and [[Fees|the fees]]": "See Loans and the fees",
}


@pytest.mark.parametrize(("markdown", "content"), SHOWN.items())
def test_markup_reads_as_it_is_shown(markdown, content):
    assert read(markdown).content == content


@pytest.mark.parametrize(
    "text",
    [
        "~5 s or ~10 s in ~/bin and ~/lib, see req~import~2 and dsn~a~1",
        "a == b == c, x==1 and y==2, C++ and C++, 2^8 or 2^16",
        "GET /users/{id} gives {{ name }}, {a: 1}, {x=1} or {1, 2}",
        "Wait <n> seconds for <Name> in List<String>",
        "50% or 100%% of [[1, 2], [3]]",
        "import duties from Spain",
        "Type {% to open a tag",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert read(text).content == text


@pytest.mark.parametrize(
    ("written", "href"),
    [
        ('{{< relref "req2.md" >}}', "req2.md"),
        ("{{ site.baseurl }}{% link en/req2.md %}", "/en/req2.md"),
        ("{{ '/req2/' | relative_url }}", "/req2/"),
    ],
)
def test_a_templated_address_is_a_link(written, href):
    assert [link.href for link in read(f"See [it]({written})").blocks[0].links] == [href]


@pytest.mark.parametrize(
    "front",
    [
        '{\n  "title": "Login",\n  "status": "draft",\n  "a": {\n    "b": 1\n  }\n}\n',
        '{"title": "Login", "status": "draft"}\n\n',
        "<!--\nCopyright\n-->\n\n<!-- lint off -->\n---\ntitle: Login\nstatus: draft\n---\n",
        "---\ntitle: Login\nnote: |\n  a\n  ...\n  ---\n  b\nstatus: draft\n...\n",
    ],
)
def test_front_matter_is_read_whole_in_each_form(front):
    item = read(front + "Text")
    assert (item.content, item.first("status"), item.findings) == ("Login\nText", "draft", [])


def test_broken_json_front_matter_is_a_finding_with_its_line():
    assert [finding.line for finding in read('{\n  "a": 1,\n  "b" 2\n}\nText').findings] == [3]


def test_a_raw_or_commented_include_includes_nothing(built):
    tags = '{% raw %}{% include "a.md" %}{% endraw %} {% comment %}{% include "b.md" %}{% endcomment %}'
    ask = built({"en/requirements/req1.md": f"Write {tags}", "en/book.md": "{% include_relative c.md %}"})
    assert ask("SELECT ?href { ?i a rq:Include ; rq:href ?href }") == ["c.md"]


def test_every_line_keeps_its_number_whatever_is_mixed():
    pieces = [part for text in [*UNSEEN, *SHOWN] for part in (text, text[: len(text) // 2], text[4:])]
    chance = random.Random(13)
    for _ in range(1500):
        text = "".join(chance.choice(pieces) + chance.choice(["", " ", "\n", "\n\n"]) for _ in range(4))
        assert visible_markdown(text).count("\n") == text.count("\n"), text
        read(text)


@pytest.mark.parametrize(
    ("start", "end"), [("{% comment %}", "{% endcomment %}"), ("{/*", "*/}"), ("{# ", "#}")]
)
def test_an_item_within_a_comment_is_none(built, start, end):
    items = [f"- **FR-00{n}**: The system shall do {n}." for n in range(1, 5)]
    ask = built({"requirements.md": "\n".join([*items[:2], start, items[2], end, items[3]])})
    assert ask("SELECT ?t { ?r rq:hasContent ?t } ORDER BY ?t") == [
        f"The system shall do {n}.@en" for n in (1, 2, 4)
    ]
