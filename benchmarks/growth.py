"""How time and memory of `build` grow: with requirements, commits, HTML posts and XML rows."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import converter
from benchmarks import repository
from benchmarks.build import build_times
from benchmarks.harness import REQS2TTL, arguments, measure
from benchmarks.html_inputs import write_posts
from benchmarks.xml import preferences

TABLE = 'name = "rows"\nsource = "posts.db"\ntable = "posts"\nkey = "id"\ncolumn = "body"\n'
SETTINGS = {
    "html": f'[[html]]\n{TABLE}url_template = "https://forum.example.org/viewtopic.php?t={{key}}"',
    "xml": f'[[xml]]\n{TABLE}fields = {{ theme = "/preferences/theme", color = "/preferences/color" }}',
}


def requirements(work, size, seed, commits=None):
    repository.generate(work / "remote.git", size, seed, commits)
    first, edited, added, unchanged = build_times(work, size, seed, runs=1)
    return {"first": first, "one edit": edited, "one added": added, "nothing new": unchanged}


def rows(work, size, seed, kind):
    def execute(statement, values):
        with closing(sqlite3.connect(work / "posts.db")) as database, database:
            database.executemany(statement, values)

    write_posts(work, size if kind == "html" else 0, seed)
    if kind == "xml":
        execute("INSERT INTO posts (body) VALUES (?)", ([row[-1]] for row in preferences(size, seed)))
    (work / "reqs2ttl.toml").write_text(SETTINGS[kind])
    first = measure([REQS2TTL, "build"], cwd=work)
    execute("UPDATE posts SET body = ? WHERE id = 7", [["<preferences><theme>new</theme></preferences>"]])
    edited = measure([REQS2TTL, "build"], cwd=work)
    last_run = converter.status(data=work / "reqs2ttl-data").last_run
    assert (last_run.sources[0].units, last_run.written) == (size, 1)
    return {"first": first, "one edit": edited}


def main():
    parser = arguments(__doc__, 100_000)
    parser.add_argument("--only", choices=["requirements", "commits", "html", "xml"], action="append")
    options = parser.parse_args()
    size, seed = options.size, options.seed
    series = {
        "requirements": ([200, size // 10, size], lambda work, n: requirements(work, n, seed)),
        "commits": ([size // 50, size // 5], lambda work, n: requirements(work, size // 10, seed, n)),
        "xml": ([size, 10 * size], lambda work, n: rows(work, n, seed, "xml")),
        "html": ([size, 10 * size], lambda work, n: rows(work, n, seed, "html")),
    }
    for name in options.only or series:
        counts, run = series[name]
        firsts = []
        for count in counts:
            with TemporaryDirectory() as work:
                times = run(Path(work), count)
            firsts.append(times["first"].seconds)
            shown = (f"{job} {each.seconds:.2f} s, {each.megabytes:.0f} MB" for job, each in times.items())
            print(f"{count:,} {name}: {'; '.join(shown)}", flush=True)
        print(
            f"{name}: ten times the input takes {firsts[-1] / firsts[-2]:.1f}× as long (target: at most 12); "
            f"one edit takes 1/{firsts[-1] / times['one edit'].seconds:.1f} of the first build (target: 1/20)"
        )


if __name__ == "__main__":
    main()
