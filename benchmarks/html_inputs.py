"""Forum posts and pages of tables, made from a seed."""

import random
import sqlite3
from contextlib import closing

from benchmarks.html_peers.scripts import ADDRESS

NEW_SITE = "https://community.example.com/"

_SENTENCES = [
    "The export stopped after the last update, and the log says nothing about it.",
    "Has anyone tried this with <b>two</b> monitors?",
    "Nach dem Neustart ließ sich das Fenster nicht mehr öffnen.",
    "I solved it by clearing the cache &amp; signing in again.",
    "Set <code>retries = 3</code> and it works, at least on my machine.",
    "That was <i>exactly</i> what I needed, thank you!",
]
_LABELS = ["this thread", "an <b>older</b> answer", "hier", "the manual", "my first post"]


def write_posts(folder, size, seed):
    """Writes posts.db and map.csv. Gives the number of links, and of those that the map names."""
    generator = random.Random(seed)
    counts = {"all": 0, "mapped": 0}

    def link():
        target, kind = generator.randint(1, size), generator.random()
        counts["all"] += 1
        counts["mapped"] += kind < 0.7
        href = (
            f"/viewtopic.php?t={target}" if kind < 0.3
            else f"viewtopic.php?t={target}#p{target % 9}" if kind < 0.45
            else ADDRESS.format(target) if kind < 0.7
            else f"https://docs.example.net/guide/{target}?lang=en&amp;v=2"
        )  # fmt: skip
        return f'See <a href="{href}" class="postlink">{generator.choice(_LABELS)}</a>.'

    def post():
        paragraphs = (
            " ".join([*generator.choices(_SENTENCES, k=3), link() if generator.random() < 0.7 else ""])
            for _ in range(generator.randint(1, 6))
        )
        return "\n".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)

    with closing(sqlite3.connect(folder / "posts.db")) as connection, connection:
        connection.execute("CREATE TABLE posts (id INTEGER PRIMARY KEY, body TEXT)")
        connection.executemany("INSERT INTO posts VALUES (?, ?)", ((n, post()) for n in range(1, size + 1)))
    rows = (f"{ADDRESS.format(n)},{NEW_SITE}t/{generator.getrandbits(48):x}\n" for n in range(1, size + 1))
    (folder / "map.csv").write_text("old_url,new_url\n" + "".join(rows))
    return counts["all"], counts["mapped"]


def write_table_pages(folder, count, seed):
    """Two tables a page. Gives the number of their rows."""
    generator = random.Random(seed)
    header = (
        "<tr><th rowspan=2>Place</th><th rowspan=2>Postcode</th><th colspan=2>People</th>"
        "<th rowspan=2>Note</th><tr><th>2010</th><th>2020</th></tr>"
    )

    def row():
        number = generator.randrange(10**5)
        note = "<sup class=reference><a href='#note'>[1]</a></sup>" if number % 7 == 0 else ""
        return (
            f"<tr><td><a href='/place/{number}'>Place {number}</a>{note}</td><td>{number:05}</td>"
            f"<td>{number * 3:,}</td><td>{number * 4:,}</td><td>{generator.choice(_LABELS)}</td></tr>"
        )

    folder.mkdir()
    sizes = [[generator.randint(5, 40) for _ in range(2)] for _ in range(count)]
    for number, page in enumerate(sizes):
        tables = (f"<table>{header}{''.join(row() for _ in range(rows))}</table>" for rows in page)
        (folder / f"{number}.html").write_text(f"<html><body><h1>Places</h1>{''.join(tables)}</body></html>")
    return sum(map(sum, sizes))
