"""A killed `html tables` or `xml extract` has written all its rows or none."""

import csv
import sqlite3
from contextlib import closing

import pytest

from tests.drills import kill_and_finish, run_through, shared_among

TABLES = ["html", "tables", "--column", "page", "--policy", "update"]
FIELDS = ["xml", "extract", "--column", "xml", "--field", "theme=/p/theme"]
JOBS = {
    "tables": {
        "cells.db": TABLES,
        "cells.csv": TABLES,
        "wide.jsonl": [*TABLES, "--wide"],
    },
    "extract": {
        "fields.db": [*FIELDS, "--policy", "update"],
        "fields.csv": FIELDS,
        "fields.jsonl": [*FIELDS, "--policy", "update"],
    },
}


def write_source(path, size, step):
    """Every `step`th document is edited, and keeps its number of cells."""
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "page", "xml"])
        for n in range(size):
            value = f"{'new' if step and n % step == 0 else 'old'} {n}"
            writer.writerow(
                [n, f"<table><tr><th>Theme<tr><td>{value}</table>", f"<p><theme>{value}</theme></p>"]
            )


def read_rows(path):
    if path.suffix != ".db":
        return sorted(path.read_text().splitlines())
    with closing(sqlite3.connect(path)) as database:
        table = "html_tables" if path.stem == "cells" else "xml_fields"
        return sorted(database.execute(f"SELECT * FROM {table}"))


def drill(folder, output, verb, kills):
    def command(source):
        return [*verb, source, "--key", "id", "--output", output, "--apply"]

    def read(folder):
        return {output: read_rows(folder / output)}

    folder.mkdir()
    write_source(folder / "old.csv", 1000, None)
    write_source(folder / "new.csv", 1200, 3)
    write_source(folder / "reverted.csv", 1200, None)
    run_through(*command("old.csv"), cwd=folder)
    kill_and_finish(folder, command("new.csv"), read, kills, instead=command("reverted.csv"))


BOTH = pytest.mark.parametrize("jobs", JOBS.values(), ids=JOBS)


@BOTH
def test_a_killed_run_is_finished_by_the_next(tmp_path, jobs):
    output = next(name for name in jobs if name.endswith(".csv"))
    drill(tmp_path / "rows", output, jobs[output], 1)


@BOTH
@pytest.mark.drill
def test_kills_at_random_moments(tmp_path, jobs):
    for output, kills in shared_among(jobs):
        drill(tmp_path / output, output, jobs[output], kills)
