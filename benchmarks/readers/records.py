"""Records in XML, JSON and CSV files; XML documents, their migration and its maps; sitemaps."""

from functools import partial
from pathlib import Path

import converter
from benchmarks.readers.pages import MAP, SITE
from benchmarks.readers.table import Table
from converter.sources.http.sitemaps import read_list


def relink(on_finding, source, **options):
    """Reads the records, and writes them back."""
    records = []
    options |= {"key": "id", "column": "body", "resources": True, "jobs": 1, "on_finding": on_finding}
    converter.relink(
        source, "input/map.csv", apply=True, journal="journal", on_record=records.append, **options
    )
    return len(records)


def paths(on_finding):
    return len(converter.extract_paths("input/a.xml", jobs=1, on_finding=on_finding))


def fields(on_finding):
    return len(list(converter.extract_fields("input/a.xml", {"a": "//theme"}, jobs=1, on_finding=on_finding)))


def migrate(on_finding, xpath="//theme"):
    options = {"map": "input/map.csv", "output": "b.xml", "jobs": 1, "on_finding": on_finding}
    converter.migrate("input/a.xml", xpath=xpath, **options)
    return Path("b.xml").read_text().count("dark") if Path("b.xml").exists() else 0


def sitemap(on_finding):
    """Not through `fetch`, which would ask for each page."""
    return len(read_list(Path("input/sitemap.xml").read_bytes(), "sitemap.xml", SITE).pages)


LINK = f"<a href='{SITE}p№'>a</a>"
ESCAPED = LINK.replace("<", "&lt;")
ITEM = f"<item><id>№</id><body>{ESCAPED}</body></item>"
XML_RECORDS = {
    "count": f"«{ITEM}\n»",
    "count in one line": f"«{ITEM}»",
    "records of one key": f"«<item><id>1</id><body>{ESCAPED}</body></item>»",
    "malformed records": "«<item><id>№</id><body>&</b></item>\n»",
    "open records": "«<item><id>№</id>»",
    "one value": f"<item><id>1</id><body>«{ESCAPED}&#xA;»</body></item>",
    "CDATA sections": f"<item><id>1</id><body>«<![CDATA[{LINK}]]>»</body></item>",
    "children": f"<item><id>1</id><body>{ESCAPED}</body>«<c№>{SITE}</c№>»</item>",
    "namespaces": f'<a «xmlns:n№="urn:№" »>«{ITEM}»</a>',
    "what lies between": f"{ITEM}«<!-- a --><b>{SITE}</b>»",
    "one comment": f"<!-- «<item> »-->{ITEM}",
    "nesting": f"«<a>»{ITEM}«</a>»",
}
OBJECT = f'{{"id": №, "body": "{LINK}"}}'
JSON_RECORDS = {
    "count": f"[«{OBJECT}, »{OBJECT}]",
    "one value": f'[{{"id": 1, "body": "«{LINK}\\n\\u00e9»"}}]',
    "members": f'[{{«"a№": "{SITE}", »"id": 1, "body": "{LINK}"}}]',
    "one number": f'[{{"id": «1», "body": "{LINK}"}}]',
    "spaces": f"[« »{OBJECT}]",
    "nesting": f'[{{"id": 1, "a": «[»«]», "body": "{LINK}"}}]',
    "JSON in a value": f'[{{"id": 1, "body": "[«\\"{SITE}p№\\", »0]"}}]',
}
CSV_RECORDS = {
    "count": f"id,body\n«№,{LINK}\n»",
    "one cell": f'id,body\n1,"«{LINK}""\n»"\n',
    "columns": f"id,body«,c№»\n1,{LINK}«,{SITE}»\n",
    "an open quote": f'id,body\n1,"«№,{LINK}\n»',
    "serialized strings": f'id,body\n1,"«a:1:{{i:0;»s:21:""{SITE}p"";«}}»"\n',
}
THEME = "<theme>light</theme>"
XML = {
    "one large file": f'«<user id="№"><name>Ann</name>{THEME}</user>\n»',
    "names": f"«<a№>b</a№>»{THEME}",
    "named settings": f'«<entry name="a№" value="b"/>»{THEME}',
    "attributes": '<theme «a№="b" »>light</theme>',
    "namespaces": f'<a «xmlns:n№="urn:№" »>«{THEME}»</a>',
    "one text": "<theme>« »light«<!-- a --> <![CDATA[ ]]>»</theme>",
    "nesting": f"«<a>»{THEME}«</a>»",
    "entities": {"a.xml": f'<!DOCTYPE p [«<!ENTITY e№ "a">»]><p>«<a>&e№;</a>{THEME}»</p>'},
}
TEXT_NODES = {"between elements": "<theme>«light<a/><!-- b --> <c/>»</theme>"}
MAPS = {
    "rows": "old,new\nlight,dark\n«a№,b№\n»",
    "a chain": "old,new\nlight,dark\n«a№,a№+\n»",
    "columns": "old,new«,c№»\nlight,dark«,a»\n",
    "one value": 'old,new\nlight,"dark«;""\n»"\n',
    "empty rows": "old,new\n«,\n»light,dark\n",
}
SITEMAPS = {
    "count": f"«<url><loc>{SITE}p№?a&b</loc></url>»",
    "one address": f"<url><loc>{SITE}«a@&»</loc></url>",
    "open CDATA": "«<![CDATA[&»",
    "nesting": "«<url>»«</url>»",
    "a plain list": {"sitemap.xml": f"«{SITE}p№\n»"},
}

THEMES = {"map.csv": "old,new\nlight,dark\n"}
TABLES = [
    Table(
        "XML records",
        partial(relink, source="input/a.xml", records="//item"),
        "a.xml",
        XML_RECORDS,
        "<p>…</p>",
        MAP,
        past_limit={"namespaces": 50_000},
    ),
    Table("JSON records", partial(relink, source="input/a.json"), "a.json", JSON_RECORDS, beside=MAP),
    Table("CSV records", partial(relink, source="input/a.csv"), "a.csv", CSV_RECORDS, beside=MAP),
    Table("XML paths", paths, "a.xml", XML, "<p>…</p>"),
    Table("XML fields", fields, "a.xml", XML, "<p>…</p>"),
    Table("XML migration", migrate, "a.xml", XML, "<p>…</p>", THEMES),
    Table(
        "XML migration in a tree",
        partial(migrate, xpath="//*/theme"),
        "a.xml",
        XML,
        "<p>…</p>",
        THEMES,
    ),
    Table("XML text nodes", partial(migrate, xpath="//text()"), "a.xml", TEXT_NODES, beside=THEMES),
    Table("maps", migrate, "map.csv", MAPS, beside={"a.xml": THEME}),
    Table("sitemaps", sitemap, "sitemap.xml", SITEMAPS, "<urlset>…</urlset>"),
]
