"""`html links` on a WordPress export and a Stack Exchange dump, and `html relink` on a MariaDB table.

--size is the megabytes of each export. The table has 100 posts for each megabyte.
"""

import random
import shutil
import sqlite3
from contextlib import closing
from xml.sax.saxutils import escape

from benchmarks.harness import REQS2TTL, measure, report, run_jobs
from benchmarks.html import POSTS, count_lines, expect, script
from benchmarks.html_inputs import NEW_SITE, write_posts
from benchmarks.html_peers.scripts import ADDRESS, EXPORTS
from tests.databases import running_mariadb

MOST_MEGABYTES = 300
_DIFFERENT_POSTS = 20_000

_WORDPRESS_START = """<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:wp="http://wordpress.org/export/1.2/"><channel>
"""
_WORDPRESS_ITEM = """<item>
\t<title>Post {number}</title>
\t<link>https://blog.example.org/?p={number}</link>
\t<pubDate>Tue, 07 May 2024 19:55:38 +0000</pubDate>
\t<dc:creator><![CDATA[ada]]></dc:creator>
\t<content:encoded><![CDATA[{body}]]></content:encoded>
\t<wp:post_id>{number}</wp:post_id>
\t<wp:post_date><![CDATA[2024-05-07 19:55:38]]></wp:post_date>
\t<wp:post_name><![CDATA[post-{number}]]></wp:post_name>
\t<wp:status><![CDATA[publish]]></wp:status>
\t<wp:post_type><![CDATA[post]]></wp:post_type>
\t<category domain="category" nicename="news"><![CDATA[News]]></category>
\t<wp:postmeta><wp:meta_key><![CDATA[_edit_last]]></wp:meta_key><wp:meta_value>1</wp:meta_value></wp:postmeta>
</item>
"""
_STACK_EXCHANGE_ROW = (
    '  <row Id="{number}" PostTypeId="2" ParentId="1" CreationDate="2024-05-07T19:55:38.383" Score="4" '
    'Body="{body}" OwnerUserId="7" LastActivityDate="2024-05-07T19:55:38.383" CommentCount="0" />\r\n'
)


def write_export(path, kind, bodies, size, seed):
    """Gives the number of its links."""
    generator, number, links = random.Random(seed), 0, 0
    is_blog = kind == "wordpress"
    record = _WORDPRESS_ITEM if is_blog else _STACK_EXCHANGE_ROW
    with open(path, "w", encoding="utf-8", newline="") as file:
        written = file.write(_WORDPRESS_START if is_blog else '<?xml version="1.0"?>\r\n<posts>\r\n')
        while written < size:
            number += 1
            body = "\n".join(generator.choices(bodies, k=4 if is_blog else 1))
            links += body.count("<a ")
            body = body if is_blog else escape(body, {'"': "&quot;", "\n": "&#xA;"})
            written += file.write(record.format(number=number, body=body))
        file.write("</channel></rss>\n" if is_blog else "</posts>")
    return links


def posts_of(work):
    with closing(sqlite3.connect(work / "posts.db")) as connection:
        return connection.execute("SELECT id, body FROM posts").fetchall()


def links(work, options):
    write_posts(work, _DIFFERENT_POSTS, options.seed)
    bodies, export, output = [body for _, body in posts_of(work)], work / "export.xml", work / "links.csv"
    for kind, (record, key, column) in EXPORTS.items():
        total = write_export(export, kind, bodies, options.size * 1_000_000, options.seed)
        chosen = ["--records", f"//{record}", "--key", key, "--column", column]
        command = [REQS2TTL, "html", "links", export, *chosen, "--url-template", ADDRESS.format("{key}")]
        ours = measure(command, runs=options.runs, stdout=output)
        expect("links", count_lines(output) - 1, total)
        theirs = measure([*script("lxml"), "export_links", kind, export], stdout=output)
        expect("lxml's links", count_lines(output) - 1, total)
        report(f"links, {kind}", ours, "lxml iterparse", theirs, 2)
        print(
            f"  memory (under {MOST_MEGABYTES} MB: {'met' if ours.megabytes < MOST_MEGABYTES else 'MISSED'})"
        )


def relink(work, options):
    _, mapped = write_posts(work, options.size * 100, options.seed)
    posts, link_map = posts_of(work), work / "map.csv"
    with running_mariadb() as server:
        database = server.create_database()

        def reset():
            shutil.rmtree(work / "reqs2ttl-journals", ignore_errors=True)
            database.run("CREATE OR REPLACE TABLE posts (id INTEGER PRIMARY KEY, body LONGTEXT)")
            database.run("INSERT INTO posts VALUES (?, ?)", *posts)

        def new_links():
            return sum(body.count(NEW_SITE) for (body,) in database.run("SELECT body FROM posts"))

        command = [REQS2TTL, "html", "relink", database.url, *POSTS, "--map", link_map, "--apply", "--quiet"]
        ours = measure(command, runs=options.runs, before=reset, cwd=work)
        expect("new links", new_links(), mapped)
        theirs = measure([*script("pymysql", "lxml"), "relink_rows", database.url, link_map], before=reset)
        expect("the script's new links", new_links(), mapped)
    report("relink, MariaDB", ours, "lxml and PyMySQL, row by row in one transaction", theirs, 2)


if __name__ == "__main__":
    run_jobs(__doc__, 1000, links, relink)
