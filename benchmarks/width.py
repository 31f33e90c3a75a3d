"""Every command and Python call, on a small and a large input. benchmarks/serve.py times the pages."""

import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import repository
from benchmarks.harness import REQS2TTL, ROOT, arguments, measure
from benchmarks.html_inputs import write_posts, write_table_pages
from benchmarks.serve import running
from benchmarks.xml import preferences
from converter.graph.bundled import bundled_names

REAL = ROOT.parent / "shared/real"
POSTS = "posts.db --table posts --key id --column body"
ADDRESSES = "--url-template https://forum.example.org/viewtopic.php?t={key}"
ROWS = "rows.csv --key id --column xml"
ON_THE_GRAPH = [
    "build {source}",
    "status",
    "trace",
    "site public",
    "check --quiet",
    "diff HEAD~5 HEAD",
    *(f"export out.{ending}" for ending in ("ttl", "nt", "jsonld", "rdf", "csv", "xlsx", "reqif")),
    *(f"query {name}" + " --param text=Daten" * (name == "search") for name in bundled_names()),
    "publish {store} --graph urn:example:graph",
    "python: converter.build('{source}')",
    "python: converter.query('missing')",
    "python: converter.to_graph('{source}')",
    "init {source}",
]
ON_PAGES = [
    "html links {pages}",
    "html order {pages}",
    "html tables {tables}",
    "html text {pages} --format json",
]
ON_ROWS = [
    f"html relink {POSTS} {ADDRESSES} --map map.csv",
    f"xml extract {ROWS}",
    f"xml extract {ROWS} --field theme=/preferences/theme",
    f"xml migrate {ROWS} --xpath /preferences/theme --map themes.csv",
    f"xml migrate {ROWS} --xpath /preferences/theme --map themes.csv --apply --journal undo.journal",
    "xml undo undo.journal --apply",
    "python: list(converter.extract_links('posts.db', table='posts', key='id', column='body'))",
    "python: list(converter.extract_fields('rows.csv', dict(t='//theme'), key='id', column='xml'))",
]


def generated(work, size, seed):
    repository.generate(work / "remote.git", size, seed)
    write_posts(work, size, seed)
    write_table_pages(work / "tables", size // 10, seed)
    cells = (row[-1].replace('"', '""') for row in preferences(size, seed))
    (work / "rows.csv").write_text("id,xml\n" + "".join(f'{n},"{cell}"\n' for n, cell in enumerate(cells)))
    (work / "themes.csv").write_text("old,new\nmodern,modern1\n")
    inputs = {"source": (work / "remote.git").as_uri(), "pages": f"{POSTS} {ADDRESSES}", "tables": "tables"}
    return times(work, ON_THE_GRAPH + ON_PAGES + ON_ROWS, inputs)


def real(work):
    for name in ("wcxb-dev", "wikitables"):
        with tarfile.open(REAL / f"{name}.tar.xz") as archive:
            archive.extractall(work, filter="data")
    inputs = {"source": str(REAL / "dda-requirements.bundle"), "pages": "wcxb-dev", "tables": "wikitables"}
    return times(work, ON_THE_GRAPH + ON_PAGES, inputs)


def times(work, jobs, inputs):
    oxigraph = Path(sys.executable).with_name("oxigraph")
    with running(oxigraph, "serve", "--location", work / "published", "--bind", "127.0.0.1:PORT") as port:
        inputs = inputs | {"store": f"http://127.0.0.1:{port}/store"}
        return {job: seconds(work, job, inputs) for job in jobs}


def seconds(work, job, inputs):
    for name, value in inputs.items():
        job = job.replace(f"{{{name}}}", value)
    call = job.removeprefix("python: ")
    command = [REQS2TTL, *job.split()] if call == job else [sys.executable, "-c", f"import converter; {call}"]
    # The real repository has dangling includes, so `check` rightly fails on it.
    code = subprocess.run(command, cwd=work, capture_output=True).returncode if job.startswith("check") else 0
    return measure(command, cwd=work, exit_code=code).seconds


def main():
    options = arguments(__doc__, 10_000).parse_args()
    runs = {
        f"{size:,}": lambda work, size=size: generated(work, size, options.seed)
        for size in (200, options.size)
    }
    columns = {}
    for name, run in (runs | ({"real": real} if REAL.exists() else {})).items():
        with TemporaryDirectory() as work:
            columns[name] = run(Path(work))
    print("| Job, in seconds |", " | ".join(columns), "|")
    for job in ON_THE_GRAPH + ON_PAGES + ON_ROWS:
        cells = (f"{column[job]:.2f}" if job in column else "" for column in columns.values())
        print(f"| `{job}` |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
