"""Jobs beside the least that they could cost: what follows one edit, and `converter.to_graph`.

--size is the number of rows. There are a hundredth as many requirements.
"""

import json
import os
import shutil
import sys
import time
from itertools import count
from typing import NamedTuple

import rdflib

import converter
from benchmarks.harness import REQS2TTL, measure, run_jobs
from benchmarks.html_inputs import write_posts
from benchmarks.repository import generate, push
from benchmarks.xml import FIELDS, fill
from tests.databases import Sql

ROWS_A_REQUIREMENT = 100


class Cost(NamedTuple):
    seconds: float
    cpu: float  # with that of the workers

    def __str__(self):
        return f"{self.seconds:.2f} s ({self.cpu:.2f} CPU)"


def cost(work, runs=1, before=lambda: None):
    """The median run's."""
    costs = []
    for _ in range(runs):
        before()
        start, cpu = time.perf_counter(), sum(os.times()[:4])
        work()
        costs.append(Cost(time.perf_counter() - start, sum(os.times()[:4]) - cpu))
    return sorted(costs)[runs // 2]


def report_share(job, part, whole_name, whole, target):
    ratio = whole.seconds / part.seconds
    print(
        f"{job}: {part}; {whole_name} {whole}; 1/{ratio:.1f}, and 1/{whole.cpu / part.cpu:.1f} of the CPU "
        f"(target 1/{target}: {'met' if ratio >= target else 'MISSED'})",
        flush=True,
    )


def check(work, options):
    size, edits = options.size // ROWS_A_REQUIREMENT, count(1)
    generate(work / "repository.git", size, options.seed)
    settings = '[[requirements]]\nsource = "repository.git"\n'
    (work / "reqs2ttl.toml").write_text(settings)

    def edit():
        name = f"req{next(edits):06}"
        push(work / "repository.git", {f"en/requirements/{name}.md": f"The system does {name} twice.\n"})

    def build():
        measure([REQS2TTL, "build"], cwd=work)

    def run_check(output="kept.json"):
        measure([REQS2TTL, "check", "--format", "json"], cwd=work, stdout=work / output)

    def forget():
        shutil.rmtree(work / "reqs2ttl-data/private/checked")

    build()
    run_check()
    after_edit = cost(run_check, options.runs, before=lambda: (edit(), build()))
    full = cost(lambda: run_check("full.json"), before=forget)
    if (work / "kept.json").read_bytes() != (work / "full.json").read_bytes():
        sys.exit("the findings after an edit are not those of a full check")
    report_share(f"check after one edit, {size:,} requirements", after_edit, "a full check", full, 10)

    plain = cost(build, options.runs, before=edit)
    (work / "reqs2ttl.toml").write_text(settings + "[check]\ngate = true\n")
    gated = cost(build, options.runs, before=edit)
    gate = Cost(max(gated.seconds - plain.seconds, 0.01), max(gated.cpu - plain.cpu, 0.01))
    report_share("what the gate adds to that edit's build", gate, "a full check", full, 10)


def to_graph(work, options):
    size, graphs = options.size // ROWS_A_REQUIREMENT, []
    generate(work / "repository.git", size, options.seed)
    conversion = cost(lambda: converter.build(work / "repository.git", data=work / "data"))
    ours = cost(lambda: graphs.append(converter.to_graph(work / "repository.git")))
    triples, bare = list(graphs.pop()), rdflib.Graph()
    adding = cost(lambda: [bare.add(triple) for triple in triples])
    (row,) = converter.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }", data=work / "data")
    if int(row["n"].value) != len(bare):
        sys.exit("to_graph and build give different numbers of triples")
    ratio, cpu_ratio = (
        (mine - built) / add for mine, built, add in zip(ours, conversion, adding, strict=True)
    )
    print(
        f"to_graph, {size:,} requirements: {ours}; their build {conversion}; rdflib's adding {adding}; "
        f"beyond the build {ratio:.2f} times the adding, and {cpu_ratio:.2f} times its CPU "
        f"(target 1.3: {'met' if ratio <= 1.3 else 'MISSED'})",
        flush=True,
    )


def one_changed_row(job, work, options, settings, update):
    """`update` is SQL that changes the row whose number follows it."""
    (work / "reqs2ttl.toml").write_text(settings)
    database, rows = Sql(f"sqlite:///{next(work.glob('*.db'))}"), count(options.size // 2)

    def build():
        measure([REQS2TTL, "build"], cwd=work)

    first = cost(build)
    later = cost(build, options.runs, before=lambda: database.run(f"{update} {next(rows)}"))
    if converter.status(data=work / "reqs2ttl-data").last_run.written != 1:
        sys.exit("the build did not write just the one changed row")
    report_share(f"one changed row among {options.size:,}, {job}", later, "the first build", first, 20)


def xml_row(work, options):
    fill(Sql(f"sqlite:///{work}/preferences.db"), "preferences", options.size, options.seed)
    fields = ", ".join(f"{name} = {json.dumps(f'/preferences/{name}')}" for name in FIELDS)
    settings = (
        '[[xml]]\nname = "preferences"\nsource = "preferences.db"\ntable = "preferences"\n'
        f'column = "preferences_xml"\nfields = {{ {fields} }}\n'
    )
    change = "preferences_xml = replace(preferences_xml, '<pageSize>', '<pageSize>1')"
    one_changed_row("XML", work, options, settings, f"UPDATE preferences SET {change} WHERE preferences_id =")


def html_row(work, options):
    write_posts(work, options.size, options.seed)
    settings = (
        '[[html]]\nname = "posts"\nsource = "posts.db"\ntable = "posts"\ncolumn = "body"\n'
        'url_template = "https://forum.example.org/viewtopic.php?t={key}"\n'
    )
    change = "body = body || '<p>See <a href=\"/new\">this</a>.</p>'"
    one_changed_row("HTML", work, options, settings, f"UPDATE posts SET {change} WHERE id =")


if __name__ == "__main__":
    run_jobs(__doc__, 1_000_000, check, to_graph, xml_row, html_row)
