"""XML records to triples beside Morph-KGC, and a migration on MariaDB beside a plain lxml script."""

import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import REQS2TTL, ROOT, arguments, measure, peer, report, set_aside
from tests.databases import Sql, running_mariadb

CHOICES = {
    "theme": ["modern", "classic", "plain", "dark", "contrast"],
    "color": ["reds", "blues", "greens", "greys"],
    "language": ["de", "en", "fr", "es"],
    "zone": ["Europe/Berlin", "America/Chicago", "Asia/Tokyo"],
}
FIELDS = [*CHOICES, "pageSize"]
NEW_THEMES = {"modern": "modern1", "classic": "classic1"}
ROWS_A_RECORD = 50  # --size is the number of rows to migrate; a fiftieth as many become triples
MOST_MEGABYTES = 300


def preferences(size, seed):
    chance = random.Random(seed)
    for number in range(1, size + 1):
        values = {name: chance.choice(choices) for name, choices in CHOICES.items()}
        values |= {"pageSize": chance.randrange(10, 200), "token": f"{chance.getrandbits(64):x}"}
        elements = "".join(f"<{name}>{value}</{name}>" for name, value in values.items())
        yield number, f"user{number}", f"<preferences>{elements}</preferences>"


def fill(database, table, size, seed):
    database.run(
        f"CREATE TABLE {table} "
        "(preferences_id INTEGER PRIMARY KEY, username VARCHAR(40), preferences_xml TEXT)"
    )
    database.run(f"INSERT INTO {table} VALUES (?, ?, ?)", *preferences(size, seed))


def write_morph_inputs(folder, size, seed):
    """Morph-KGC reads no XML from a column, so it gets the same records as one file."""
    records = (text.replace(">", f' user="{user}">', 1) for _, user, text in preferences(size, seed))
    (folder / "records.xml").write_text(f"<all>{''.join(records)}</all>")
    maps = {"http://purl.org/dc/terms/identifier": "@user"}
    maps |= {f"http://localhost:7878/preferences#{name}": name for name in FIELDS}
    properties = " ;\n".join(
        f'rr:predicateObjectMap [ rr:predicate <{iri}> ; rr:objectMap [ rml:reference "{path}" ] ]'
        for iri, path in maps.items()
    )
    (folder / "mapping.ttl").write_text(f"""
        @prefix rr: <http://www.w3.org/ns/r2rml#> .
        @prefix rml: <http://semweb.mmlab.be/ns/rml#> .
        @prefix ql: <http://semweb.mmlab.be/ns/ql#> .
        <urn:example:preferences> a rr:TriplesMap ;
        rml:logicalSource [
            rml:source "records.xml" ; rml:referenceFormulation ql:XPath ; rml:iterator "/all/preferences" ] ;
        rr:subjectMap [
            rr:template "http://localhost:7878/preferences/{{@user}}" ;
            rr:class <urn:reqs2ttl:vocab#Record> ] ;
        {properties} .""")
    (folder / "morph.ini").write_text(
        "[CONFIGURATION]\noutput_file=morph.nt\n[records]\nmappings=mapping.ttl\n"
    )


def to_triples(folder, size, seed, runs):
    from pyoxigraph import Store, parse

    fill(Sql(f"sqlite:///{folder}/preferences.db"), "preferences", size, seed)
    fields = ", ".join(f"{name} = {json.dumps(f'/preferences/{name}')}" for name in FIELDS)
    (folder / "reqs2ttl.toml").write_text(
        '[[xml]]\nname = "preferences"\nsource = "preferences.db"\ntable = "preferences"\n'
        f'key = "username"\ncolumn = "preferences_xml"\nfields = {{ {fields} }}\n'
    )
    write_morph_inputs(folder, size, seed)
    data = folder / "reqs2ttl-data"
    ours = measure([REQS2TTL, "build"], runs=runs, before=lambda: set_aside(data), cwd=folder)
    morph = [peer("morph-kgc", "morph-kgc==2.10.*") / "python", "-m", "morph_kgc", "morph.ini"]
    theirs = measure(morph, runs=runs, cwd=folder)
    triples = set(Store.read_only(str(data / "store")))
    if len(triples) != size * (len(FIELDS) + 2) or triples != set(parse(path=folder / "morph.nt")):
        sys.exit("the two tools' triples differ")
    report(f"{size:,} XML records to triples", ours, "Morph-KGC", theirs, 3)


def migration(folder, size, seed, runs):
    with running_mariadb("--innodb-buffer-pool-size=1G") as server:
        database = server.create_database()
        fill(database, "original", size, seed)
        database.run("CREATE TABLE preferences_update (old VARCHAR(40), new VARCHAR(40))")
        database.run("INSERT INTO preferences_update VALUES (?, ?)", *NEW_THEMES.items())

        def reset():
            shutil.rmtree(folder / "reqs2ttl-journals", ignore_errors=True)
            database.run("DROP TABLE IF EXISTS preferences")
            database.run("CREATE TABLE preferences LIKE original")
            database.run("INSERT INTO preferences SELECT * FROM original")

        def checked(command):
            measurement = measure(command, runs=runs, before=reset, cwd=folder)
            expected = "original.preferences_xml"
            for old, new in NEW_THEMES.items():
                expected = f"REPLACE({expected}, '>{old}<', '>{new}<')"
            joined = "preferences JOIN original USING (preferences_id)"
            right = database.run(
                f"SELECT COUNT(*) FROM {joined} WHERE preferences.preferences_xml = {expected}"
            )
            if right != [(size,)]:
                sys.exit(f"{command[0]} left only {right[0][0]:,} of {size:,} rows right")
            return measurement

        source = [database.url, "--table", "preferences", "--column", "preferences_xml"]
        mapping = ["--xpath", "/preferences/theme", "--map-table", "preferences_update"]
        ours = checked([REQS2TTL, "xml", "migrate", *source, *mapping, "--apply"])
        python = peer("lxml-pymysql", "lxml", "pymysql") / "python"
        theirs = checked([python, "-P", ROOT / "benchmarks" / "xml_plain_migration.py", database.url])
    report(f"{size:,} rows migrated on MariaDB", ours, "a row-by-row lxml script", theirs, 2)
    print(f"memory target {MOST_MEGABYTES} MB: {'met' if ours.megabytes < MOST_MEGABYTES else 'MISSED'}")


def main():
    parser = arguments(__doc__, 1_000_000)
    parser.add_argument("--only", choices=["triples", "migration"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.only != "migration":
            to_triples(Path(folder), options.size // ROWS_A_RECORD, options.seed, options.runs)
        if options.only != "triples":
            # A million rows take long enough to be steady, and too long to repeat.
            migration(Path(folder), options.size, options.seed, options.runs if options.size < 500_000 else 1)


if __name__ == "__main__":
    main()
