"""HTML: links, tables, metadata and main text, and the Word and MHTML files that `html text` reads."""

from functools import partial
from zipfile import ZipFile

import converter
from benchmarks.readers.requirements import build_configured
from benchmarks.readers.table import Table

SITE = "https://old.example/"


def links(on_finding):
    found = converter.extract_links("input", resources=True, base_url=SITE, jobs=1, on_finding=on_finding)
    return len(list(found))


def order(on_finding):
    return len(converter.order("input", base_url=SITE, jobs=1, on_finding=on_finding))


def relink(on_finding):
    records = []
    options = {"resources": True, "base_url": SITE, "jobs": 1, "on_finding": on_finding}
    converter.relink("input", "input/map.csv", output="output", on_record=records.append, **options)
    return len(records)


def tables(on_finding):
    return len(list(converter.extract_tables("input", jobs=1, on_finding=on_finding)))


def text(on_finding, source="input"):
    return sum(len(each.text) for each in converter.extract_text(source, jobs=1, on_finding=on_finding))


def write_docx(folder, files):
    schemas = "http://schemas.openxmlformats.org"
    folder.mkdir()
    with ZipFile(folder / "a.docx", "w") as archive:
        archive.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="r" '
            f'Type="{schemas}/officeDocument/2006/relationships/officeDocument" '
            'Target="word/document.xml"/></Relationships>',
        )
        for name, content in files.items():
            archive.writestr(name, content)


PAGE = "<!doctype html><html><head><title>Pump</title></head><body>…</body></html>"
SENTENCE = "The pump stops when the water is too hot, and starts again later. "
LINKS = {
    "pages": {"p№.html": '<a href="p№+.html">a</a>'},
    "count": '«<a href="/p№">a</a>»',
    "one address": '<a href="«../a/%41»">a</a>',
    "one label": '<a href="/p">«<b>a</b> »</a>',
    "attributes": '<a «a№="b" »href="/p">a</a>',
    "srcset": '<img srcset="«/p№.png 1x, »">',
    "nesting": '«<div><a href="/p№">a»',
    "open formatting": '«<p><b class="c№"><a href="/p">a</p>»',
    "open tags": '«<a href="/p <!-- »',
}
ORDER = {
    "one circle": {"p№.html": '<a href="p№+.html">a</a><a href="p100.html">b</a>'},
    "a page that links to all": {
        "p№.html": '<a href="all.html">a</a>',
        "all.html": '«<a href="p№.html">a</a>»',
    },
}
RELINK = {
    "links": '«<a href="/p№">a</a>»',
    "escapes in one link": '<a href="/p?«a=b&amp;»">a</a>',
    "addresses in one line": f"<p>«{SITE}p№ »</p>",
    "addresses without spaces": f"<p>«{SITE}»</p>",
    "addresses in one style": f'<p style="«background: url({SITE}p№.png); »">',
    "addresses in JSON": '<script type="application/json">[«"https:\\/\\/old.example\\/p№", »0]</script>',
    "block comments": f'«<!-- wp:image {{"url":"{SITE}p№.png"}} -->»',
    "open shortcodes": f'«[a src="{SITE}p№" »',
    "addresses in attributes": f'<p «data-a№="{SITE}p" »>',
    "rows of the map": {"a.html": '«<a href="/p№">a</a>»', "map.csv": f"source,target\n«{SITE}p№,/q№\n»"},
    "rows with stars": {
        "a.html": '«<a href="/p№/a">a</a>»',
        "map.csv": f"source,target\n«{SITE}p№/*,/q№/*\n»",
    },
    "rows that start with a star": {
        "a.html": '«<a href="/a/p№">a</a>»',
        "map.csv": f"source,target\n«{SITE}*/p№,https://new.example/q№/*\n»",
    },
    "sites in the map": {
        "a.html": "<p>https://s100.example/a</p>",
        "map.csv": "source,target\n«https://s№.example/a,https://new.example/№\n»",
    },
    "one link for many stars": {
        "a.html": '<a href="«/a»">a</a>',
        "map.csv": f"source,target\n{SITE}*/a/*/a/*/b,/q\n",
    },
}
ROW = "<tr><td>a</td><td>1</td></tr>"
HTML_TABLES = {
    "count": f"«<h2>a</h2><table>{ROW}{ROW}</table>»",
    "count without headings": f"«<table>{ROW}{ROW}</table>»",
    "rows": f"<table>«{ROW}»</table>",
    "columns of one name": "<table><tr>«<th>a</th>»</tr><tr>«<td>1</td>»</tr></table>",
    "header rows": f"<table><thead>«<tr><th>a№</th><th>b</th></tr>»</thead>{ROW}</table>",
    "short rows under many columns": "<table><tr>«<th>a№</th>»</tr>«<tr><td>1</td></tr>»</table>",
    "spans": '<table>«<tr><td rowspan="0">a</td></tr>»</table>',
    "one cell": f"<table>{ROW}<tr><td>«a<br>»</td><td>«1,000 »</td></tr></table>",
    "nesting": f"«<table>{ROW}<tr><td>a»",
}
JSON_LD = '<script type="application/ld+json">{"@type": "Thing", …}</script>'
METADATA = {
    "pages": {"pages/p№.html": '<title>a</title><a href="p№+.html">a</a><img src="p№.png">'},
    "meta elements": '«<meta name="keywords" content="a№"><meta property="og:a№" content="b">»',
    "keywords": '<meta name="keywords" content="«a№, »">',
    "headings and pictures": '«<h2 id="a№">a</h2><img src="p№.png" alt="a"><a href="#a№">a</a>»',
    "table rows": f"<table><tr><th>a</th><th>b</th></tr>«{ROW}»</table>",
    "table columns": "<table><tr>«<th>a</th>»</tr><tr>«<td>1</td>»</tr></table>",
    "JSON-LD blocks": "«" + JSON_LD.replace("…", '"name": "a№"') + "»",
    "JSON-LD nodes": JSON_LD.replace("…", '"hasPart": [«{"@id": "#a№", "about": {"@id": "#a№+"}}, »{}]'),
    "JSON-LD contexts": JSON_LD.replace(
        "…", '"@context": {«"a№": "b", »"c": "d"}, "c": [«{"@context": {}}, »0]'
    ),
    "JSON-LD nesting": JSON_LD.replace("…", '«"about": {»«}»'),
    "microdata items": '«<p itemscope itemtype="https://schema.org/Thing"><b itemprop="name">a№</b></p>»',
    "microdata references": '«<p itemscope itemref="a"></p>»<p id="a">«<b>a</b>»',
    "microdata nesting": '<p itemscope>«<span itemprop="about" itemscope>a»',
}
TEXT = {
    "paragraphs": f"«<p>{SENTENCE}№</p>»",
    "sections and menus": f'«<div><h2>a</h2><p>{SENTENCE}</p><ul><li><a href="/№">a</a></ul></div>»',
    "one paragraph": f"<p>«{SENTENCE}»</p>",
    "spaces": "<p><b>a« &nbsp;»b</b></p>",
    "line breaks": "<p>«a<br>»«<br>»b</p>",
    "emphasis": "<p>«<b>a</b><i>b</i><code>c</code>»</p>",
    "Markdown's marks": "<p>«*_[`&lt;\\»</p>",
    "code": "<pre>«`a\n»« »«`»</pre>",
    "list items": f"<ol>«<li>{SENTENCE}</li>»</ol>",
    "table rows": f"<table>«{ROW}»</table>",
    "short rows under many columns": "<table><tr>«<th>a№</th>»</tr>«<tr><td>1</td></tr>»</table>",
    "nesting": f"«<div><blockquote>{SENTENCE}»",
    "nested tables": f"«<table><tr><td>{SENTENCE}»",
    "one class": f'<p class="«nav-a »" style="«a: b; »">{SENTENCE}</p>',
}
POSTS = {
    "shortcodes": "«[caption]a[/caption] »",
    "open shortcodes": '«[caption a="b" [code]»',
    "bare paragraphs": f"«{SENTENCE}\n\n»",
    "open CDATA": "«<![CDATA[a <ac:link>»",
    "Confluence macros": '«<ac:structured-macro ac:name="code"><ac:plain-text-body><![CDATA[a]]>'
    "</ac:plain-text-body></ac:structured-macro>»",
    "Word's lists": '«<p class="MsoListParagraph" style="mso-list:l0 level1 lfo1">'
    '<span style="mso-list:Ignore">1.</span>a</p>»',
}
RUN = "<w:r><w:t>pump </w:t></w:r>"
CELL = f"<w:tc><w:p>{RUN}</w:p></w:tc>"
WORD = {
    "paragraphs": f"«<w:p>{RUN}</w:p>»",
    "runs": f'<w:p>«{RUN}<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>2</w:t></w:r>»</w:p>',
    "one text": "<w:p><w:r><w:t>«a * »</w:t></w:r></w:p>",
    "table rows": f"<w:tbl>«<w:tr>{CELL}{CELL}</w:tr>»</w:tbl>",
    "table columns": f"<w:tbl><w:tr>«{CELL}»</w:tr></w:tbl>",
    "nesting": f"«<w:tbl><w:tr><w:tc>»<w:p>{RUN}</w:p>«</w:tc></w:tr></w:tbl>»",
}
DOCUMENT = (
    '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
    "<w:body>…</w:body></w:document>"
)
PART = "--b\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<html><body><p>a"
MHTML = {
    "parts": f"\n{PART}\n«--b\nContent-Type: image/png\n\na\n»",
    "lines": f"\n{PART}«=C3=BC =\n»\n",
    "headers": f"«X-A№: b\n»\n{PART}\n",
    "one header": '\n--b\nContent-Type: text/html«; a№="b"»\n\n<p>a\n',
    "nesting": f'\n--b\n«Content-Type: multipart/related; boundary="c№"\n\n--c№\n»\n{PART}\n',
}
MESSAGE = 'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n…--b--\n'

MAP = {"map.csv": f"source,target\n{SITE}*,https://new.example/*\n"}
SETTINGS = {"reqs2ttl.toml": f'[[html]]\nname = "site"\nsource = "pages"\nbase_url = "{SITE}"\n'}
RAGGED = {"short rows under many columns": 30_000}
TABLES = [
    Table("links", links, "a.html", LINKS, PAGE),
    Table("order", order, "", ORDER),
    Table("relink", relink, "a.html", RELINK, PAGE, MAP),
    Table("tables", tables, "a.html", HTML_TABLES, PAGE, past_limit=RAGGED | {"spans": 40_000}),
    Table(
        "pages in a build",
        build_configured,
        "pages/a.html",
        METADATA,
        PAGE,
        SETTINGS,
        past_limit={"JSON-LD contexts": 20_000},
    ),
    Table("main text", text, "a.html", TEXT, PAGE, past_limit=RAGGED),
    Table("posts", text, "a.html", POSTS),
    Table("Word", partial(text, source="input/a.docx"), "word/document.xml", WORD, DOCUMENT, save=write_docx),
    Table("MHTML", partial(text, source="input/a.mhtml"), "a.mhtml", MHTML, MESSAGE),
]
