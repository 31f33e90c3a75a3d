"""The scripts that one would write without reqs2ttl. Each runs in its library's own environment."""

import csv
import json
import sqlite3
import sys
from pathlib import Path
from urllib.parse import urldefrag, urljoin, urlsplit

ADDRESS = "https://forum.example.org/viewtopic.php?t={}"
EXPORTS = {"wordpress": ("item", "wp:post_id", "content:encoded"), "stack-exchange": ("row", "@Id", "@Body")}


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


def print_links(library, posts):
    parse, anchors, text, _, _ = LIBRARIES[library]()
    writer = csv.writer(sys.stdout)
    writer.writerow(["document", "href", "url", "label"])
    for key, body in posts:
        address = ADDRESS.format(key)
        for anchor in anchors(parse(body)):
            href = anchor.get("href")
            writer.writerow([key, href, urljoin(address, href), " ".join(text(anchor).split())])


def links(library, database, limit):
    print_links(library, sqlite3.connect(database).execute("SELECT id, body FROM posts LIMIT ?", [limit]))


def export_links(kind, export):
    from lxml import etree

    def posts():
        for _, record in etree.iterparse(export, tag=EXPORTS[kind][0]):
            if kind == "wordpress":
                yield record.findtext("{*}post_id"), record.findtext("{*}encoded")
            else:
                yield record.get("Id"), record.get("Body")
            record.clear()
            while record.getprevious() is not None:
                del record.getparent()[0]

    print_links("lxml", posts())


def relinked(library, posts, link_map):
    parse, anchors, _, set_href, serialize = LIBRARIES[library]()
    with open(link_map, newline="") as file:
        new_urls = dict(csv.reader(file))
    for key, body in posts:
        tree, address, changed = parse(body), ADDRESS.format(key), False
        for anchor in anchors(tree):
            url, fragment = urldefrag(urljoin(address, anchor.get("href")))
            if url in new_urls:
                set_href(anchor, new_urls[url] + (f"#{fragment}" if fragment else ""))
                changed = True
        if changed:
            yield serialize(tree), key


def relink(library, database, limit, link_map):
    with sqlite3.connect(database) as connection:
        posts = connection.execute("SELECT id, body FROM posts LIMIT ?", [limit]).fetchall()
        for row in relinked(library, posts, link_map):
            connection.execute("UPDATE posts SET body = ? WHERE id = ?", row)


def relink_rows(database, link_map):
    import pymysql

    url = urlsplit(database)
    login = {"user": url.username, "password": url.password, "database": url.path[1:]}
    with pymysql.connect(host=url.hostname, port=url.port, **login) as connection:
        cursor = connection.cursor()
        cursor.execute("SELECT id, body FROM posts")
        for row in relinked("lxml", cursor.fetchall(), link_map):
            cursor.execute("UPDATE posts SET body = %s WHERE id = %s", row)
        connection.commit()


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
    jobs = (links, export_links, relink, relink_rows, tables, text)
    {job.__name__: job for job in jobs}[sys.argv[1]](*sys.argv[2:])
