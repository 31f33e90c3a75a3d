"""`html links`, `relink` and `tables` beside BeautifulSoup, lxml and pandas."""

import json
import re
import shutil
import sqlite3
from contextlib import closing

from benchmarks.harness import REQS2TTL, Measurement, measure, peer, report, run_jobs
from benchmarks.html_inputs import NEW_SITE, write_posts, write_table_pages
from benchmarks.html_peers import scripts

FULL_SIZE = 300_000
POSTS = ["--table", "posts", "--column", "body", "--url-template", scripts.ADDRESS.format("{key}")]
# BeautifulSoup would take minutes, so it gets a tenth of the posts and its time is multiplied.
PEERS = [("lxml", 1, 2), ("beautifulsoup4", 10, 10)]  # library, divisor, target


def script(*requirements):
    return [peer(re.split(r"\W", requirements[0])[0], *requirements) / "python", scripts.__file__]


def expect(what, found, wanted):
    if found != wanted:
        raise SystemExit(f"{what}: {found:,}, not {wanted:,}")


def count_lines(path):
    with open(path, "rb") as file:
        return sum(1 for _ in file)


def count_in_posts(database, text, limit):
    with closing(sqlite3.connect(database)) as connection:
        return sum(
            body.count(text) for (body,) in connection.execute("SELECT body FROM posts LIMIT ?", [limit])
        )


def compare(job, ours, library, divisor, target, theirs):
    name = library if divisor == 1 else f"{library} ({divisor} times its time for 1/{divisor} of the posts)"
    report(job, ours, name, Measurement(theirs.seconds * divisor, theirs.megabytes), target)


def links(work, options):
    total, _ = write_posts(work, options.size, options.seed)
    database, output = work / "posts.db", work / "links.csv"
    ours = measure([REQS2TTL, "html", "links", database, *POSTS], runs=options.runs, stdout=output)
    expect("links", count_lines(output) - 1, total)
    for library, divisor, target in PEERS:
        limit = options.size // divisor
        theirs = measure([*script(library), "links", library, database, limit], stdout=output)
        expect(f"{library}'s links", count_lines(output) - 1, count_in_posts(database, "<a ", limit))
        compare("links", ours, library, divisor, target, theirs)


def relink(work, options):
    _, mapped = write_posts(work, options.size, options.seed)
    copy, link_map = work / "copy.db", work / "map.csv"

    def reset():
        shutil.rmtree(work / "reqs2ttl-journals", ignore_errors=True)
        shutil.copy(work / "posts.db", copy)

    # Quiet, since the peers list no changes. They keep no journal either.
    command = [REQS2TTL, "html", "relink", copy, *POSTS, "--map", link_map, "--apply", "--quiet"]
    ours = measure(command, runs=options.runs, before=reset, cwd=work)
    expect("new links", count_in_posts(copy, NEW_SITE, options.size), mapped)
    for library, divisor, target in PEERS:
        limit = options.size // divisor
        theirs = measure([*script(library), "relink", library, copy, limit, link_map], before=reset)
        expect(f"old links after {library}", count_in_posts(copy, "viewtopic", limit), 0)
        compare("relink", ours, library, divisor, target, theirs)


def tables(work, options):
    pages, output = work / "pages", work / "tables.json"
    rows = write_table_pages(pages, max(options.size // 100, 1), options.seed)
    ours = measure([REQS2TTL, "html", "tables", pages, "--format", "json"], runs=options.runs, stdout=output)
    expect("rows", sum(len(table["rows"]) for table in json.loads(output.read_text())), rows)
    theirs = measure([*script("pandas", "lxml"), "tables", pages], stdout=output)
    expect(
        "pandas' rows", sum(len(json.loads(line)["rows"]) for line in output.read_text().splitlines()), rows
    )
    report("tables", ours, "pandas.read_html", theirs, 5)


if __name__ == "__main__":
    run_jobs(__doc__, FULL_SIZE, links, relink, tables)
