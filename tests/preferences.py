"""A table of preferences, for the tests of migrations."""

import converter

SOURCE = ["--table", "prefs", "--column", "doc"]
XPATH = ["--xpath", "/p/theme"]


def doc(theme, rest=""):
    return f"<p><theme>{theme}</theme>{rest}</p>"


def fill(database, documents, kind="TEXT", options=""):
    database.run(f"CREATE TABLE prefs (id INTEGER PRIMARY KEY, doc {kind}) {options}")
    database.run("INSERT INTO prefs VALUES (?, ?)", *enumerate(documents, 1))


def stored(database):
    column = "CAST(doc AS text)" if database.dialect == "postgresql" else "doc"
    return [text for (text,) in database.run(f"SELECT {column} FROM prefs ORDER BY id")]


def migrate(database, new_values, **options):
    """The report and the findings."""
    findings = []
    options = {"table": "prefs", "column": "doc", "apply": True, "on_finding": findings.append, **options}
    return converter.migrate(database.url, xpath="/p/theme", map=new_values, **options), findings
