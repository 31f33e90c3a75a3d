"""The scripts that one would write without reqs2ttl. Each runs in its library's own environment."""

import csv
import json
import sqlite3
import sys
from pathlib import Path
from urllib.parse import urldefrag, urljoin

ADDRESS = "https://forum.example.org/viewtopic.php?t={}"


def with_soup():
    from bs4 import BeautifulSoup

    return (
        lambda body: BeautifulSoup(body, "html.parser"),
        lambda tree: tree.find_all("a", href=True),
        lambda anchor: anchor.get_text(),
        lambda anchor, href: anchor.attrs.update(href=href),
        str,
    )


def with_lxml():
    from lxml import html

    return (
        html.fromstring,
        lambda tree: tree.iterfind(".//a[@href]"),
        lambda anchor: anchor.text_content(),
        lambda anchor, href: anchor.set("href", href),
        lambda tree: html.tostring(tree, encoding="unicode"),
    )


def links(library, database, limit):
    parse, anchors, text, _, _ = LIBRARIES[library]()
    writer = csv.writer(sys.stdout)
    writer.writerow(["document", "href", "url", "label"])
    for key, body in sqlite3.connect(database).execute("SELECT id, body FROM posts LIMIT ?", [limit]):
        address = ADDRESS.format(key)
        for anchor in anchors(parse(body)):
            href = anchor.get("href")
            writer.writerow([key, href, urljoin(address, href), " ".join(text(anchor).split())])


def relink(library, database, limit, link_map):
    parse, anchors, _, set_href, serialize = LIBRARIES[library]()
    with open(link_map, newline="") as file:
        new_urls = dict(csv.reader(file))
    with sqlite3.connect(database) as connection:
        for key, body in connection.execute("SELECT id, body FROM posts LIMIT ?", [limit]).fetchall():
            tree, address, changed = parse(body), ADDRESS.format(key), False
            for anchor in anchors(tree):
                url, fragment = urldefrag(urljoin(address, anchor.get("href")))
                if url in new_urls:
                    set_href(anchor, new_urls[url] + (f"#{fragment}" if fragment else ""))
                    changed = True
            if changed:
                connection.execute("UPDATE posts SET body = ? WHERE id = ?", [serialize(tree), key])


def tables(folder):
    import pandas

    for path in sorted(Path(folder).glob("*.html")):
        for table in pandas.read_html(path, encoding="utf-8"):
            print(json.dumps({"columns": list(map(str, table.columns)), "rows": table.to_numpy().tolist()}))


def text(folder, output):
    from trafilatura import extract

    for path in sorted(Path(folder).glob("*.html")):
        Path(output, f"{path.stem}_html_body_extraction.md").write_text(extract(path.read_bytes()) or "")


LIBRARIES = {"beautifulsoup4": with_soup, "lxml": with_lxml}

if __name__ == "__main__":
    {"links": links, "relink": relink, "tables": tables, "text": text}[sys.argv[1]](*sys.argv[2:])
