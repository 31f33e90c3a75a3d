"""The WordPress commands of docs/guide-migration.md, as they stand there, on MariaDB."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.databases import PASSWORD

GUIDE = Path(__file__).parents[1] / "docs/guide-migration.md"
POST = (
    '<!-- wp:cover {"url":"SITE/wp-content/uploads/a.jpg"} -->\n'
    '<div style="background-image:url(SITE/wp-content/uploads/a.jpg)"><a href="ABOUT#us">Größe 😀</a></div>\n'
    '<!-- /wp:cover -->\n[video mp4="SITE/v.mp4"]<p>We began at https://old.example/first in 2009.</p>'
)
EXPORT = """<?xml version="1.0"?><rss xmlns:wp="urn:wp" xmlns:content="urn:content"><channel><item>
<link>https://old.example/p/</link><wp:post_id>1</wp:post_id><content:encoded><![CDATA[{}]]></content:encoded>
<wp:comment><wp:comment_content>&lt;a href="SITE/p/"&gt;p&lt;/a&gt;</wp:comment_content></wp:comment>
<wp:postmeta><wp:meta_value><![CDATA[[{{"url":"JSON\\/a.jpg"}}]]]></wp:meta_value></wp:postmeta>
</item></channel></rss>""".format(POST)  # noqa: UP032


def at(text, is_moved):
    site = "https://new.example/blog" if is_moved else "https://old.example"
    about = "https://new.example/team" if is_moved else "/about/"
    return text.replace("SITE", site).replace("JSON", site.replace("/", r"\/")).replace("ABOUT", about)


def tables(is_moved):
    logo = at("SITE/logo-ö.png", is_moved)
    widget = f'a:1:{{s:4:"logo";s:{len(logo.encode())}:"{logo}";}}'
    rows = {
        "wp_posts": (
            "post_content, post_excerpt, guid",
            [(POST, '<a href="SITE/">', "https://old.example/?p=1")],
        ),
        "wp_postmeta": ("meta_value", [(r'[{"image":{"url":"JSON\/a.jpg"}}]',), ("2020/05/a.jpg",)]),
        "wp_termmeta": ("meta_value", []),
        "wp_term_taxonomy": ("description", [("",)]),
        "wp_comments": ("comment_content, comment_author_url", [('<a href="SITE/p/">p</a>', "SITE/")]),
        "wp_users": ("user_url", [("SITE",)]),
        "wp_options": (
            "option_value",
            [("SITE",), (widget,), ("/%year%/%postname%/",), ("ada@old.example",)],
        ),
    }
    return {
        name: (columns, [tuple(at(cell, is_moved) for cell in row) for row in cells])
        for name, (columns, cells) in rows.items()
    }


def test_the_guide_moves_a_site_and_takes_it_back(mariadb, tmp_path):
    for name, (columns, rows) in tables(False).items():
        definitions = columns.replace(",", " LONGTEXT,") + " LONGTEXT"
        mariadb.run(f"CREATE TABLE {name} (ID BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY, {definitions})")
        if rows:
            mariadb.run(f"INSERT INTO {name} ({columns}) VALUES ({', '.join('?' * len(rows[0]))})", *rows)
    (tmp_path / "export.xml").write_text(at(EXPORT, False))
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "DATABASE": mariadb.url.replace(f":{PASSWORD}", ""),
        "REQS2TTL_DB_PASSWORD": PASSWORD,
    }

    def run(code):
        done = subprocess.run(
            ["bash", "-ec", code], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        names = {name: columns for name, (columns, _) in tables(False).items()}
        return {
            name: (columns, mariadb.run(f"SELECT {columns} FROM {name} ORDER BY ID"))
            for name, columns in names.items()
        }

    write_map, preview, move, undo, export = re.findall(r"(?ms)^```bash\n(.*?)^```", GUIDE.read_text())
    assert run(write_map + preview) == tables(False)
    assert run(move) == tables(True)
    [by_hand] = (tmp_path / "by-hand.txt").read_text().splitlines()
    assert "https://old.example/first,(text)" in by_hand
    assert run(undo + export) == tables(False)
    assert (tmp_path / "moved.xml").read_text() == at(EXPORT, True)
