"""Stores one of everything with the reqs2ttl on the path, for later releases to open.

    python tests/released/freeze.py tests/released/VERSION.tar.xz

Formats hold absolute paths and RocksDB the host's name, so it works in /srv/example and wants a neutral host
name. An archive is never made again: a release that changes a format adds its own.
"""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing, suppress
from pathlib import Path

import converter

sys.path.append(str(Path(__file__).parents[1]))
from sites import Answer, running_site

HOME = Path("/srv/example")
FORUM = "http://forum.example.org"
INPUTS = {
    "requirements/en/requirements/req0001.md": "# Log in\n\nA user logs in with a name.\n",
    "requirements/de/requirements/req0001.md": "# Anmelden\n\nEin Benutzer meldet sich mit dem Namen an.\n",
    "requirements/en/requirements/req0002.md": "# Log out\n\nIt ends what req0001 began.\n",
    "pages/a.html": '<title>A</title><a href="b.html">B</a>',
    "pages/b.html": '<title>B</title><a href="a.html">A</a>',
    "pages/c.html": '<title>C</title><a href="a.html">A</a>',
    "links/a.html": '<a href="https://old.example.org/a">A</a>',
    "links.csv": "old_url,new_url\nhttps://old.example.org/a,https://new.example.org/a\n",
    "colors.csv": "old,new\nred,green\ngreen,blue\n",
    **{f"profiles/{name}.xml": "<p><color>red</color></p>" for name in "abc"},
    "reqs2ttl.toml": """base_iri = "https://reqs.example.org/"
requirements = { source = "requirements" }
html = { name = "pages", source = "pages", base_url = "http://forum.example.org/" }
xml = { name = "profiles", source = "profiles", fields = { color = "/p/color" } }
""",
    "leaky.toml": """base_iri = "https://reqs.example.org/"
html = { name = "news", source = "http://forum.example.org/news?accessToken=made-up-1&k=${KEY}" }
""",
}


def write_inputs():
    for name, text in INPUTS.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    git = ["git", "-C", "requirements", "-c", "user.name=Example", "-c", "user.email=author@example.org"]
    for command in ("init -q -b main --template=", "add .", "commit -q -m Begin"):
        subprocess.run(git + command.split(), check=True)
    with closing(sqlite3.connect("app.db")) as database, database:
        database.execute("CREATE TABLE users (id INTEGER PRIMARY KEY, profile TEXT)")
        database.execute("INSERT INTO users VALUES (1, '<color>red</color>'), (2, '<color>green</color>')")


def migrate_until_killed():
    def replace_once(*arguments, **options):
        os.replace = lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)
        os.rename(*arguments, **options)

    if not os.fork():
        os.replace = replace_once
        converter.migrate("profiles", xpath="//color", map="colors.csv", apply=True, journal="killed.journal")
    assert os.wait()[1] == signal.SIGKILL


def move_two_pages():
    def create(post):
        if post.key == "c.html":
            raise KeyboardInterrupt
        return f"https://new.example.org/{post.key}"

    with suppress(KeyboardInterrupt):
        converter.migrate_pages("pages", create, lambda *_: None, state="move.sqlite", base_url=f"{FORUM}/")


def use_the_network():
    with running_site() as site:
        site.otherwise = Answer(201)
        converter.publish(f"{site.url}/store", "https://reqs.example.org/graph", data="data")
        os.environ.update(http_proxy=site.url, no_proxy="", KEY="made-up-2")
        site.otherwise = Answer(body=b'<title>News</title><a href="#top">Top</a>', headers={"ETag": '"1"'})
        site.pages = {f"{FORUM}/robots.txt": Answer(404), f"{FORUM}/gone": Answer(404)}
        converter.fetch([f"{FORUM}/news", f"{FORUM}/gone"], output="staged")
        converter.build(config="leaky.toml", data="leaky")


def without_owner(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    archive = Path(sys.argv[1]).absolute()
    HOME.mkdir()
    os.chdir(HOME)
    write_inputs()
    converter.build(data="data")
    rows = {"table": "users", "column": "profile"}
    converter.migrate("app.db", xpath="/color", map="colors.csv", apply=True, journal="table.journal", **rows)
    converter.relink("links", map="links.csv", apply=True, journal="links.journal")
    migrate_until_killed()
    move_two_pages()
    use_the_network()
    with tarfile.open(archive, "x:xz") as tar:
        tar.add(".", filter=without_owner)
    shutil.rmtree(HOME)
