"""The manual is true: its examples run, its links lead somewhere, and it leaves nothing out."""

import dataclasses
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import typer

import converter
from converter.cli.main import app
from converter.html.settings import HtmlSettings
from converter.jobs.build.kinds import KINDS
from converter.jobs.build.settings import Settings
from converter.model.settings.check import CheckSettings
from converter.model.settings.publish import PublishSettings
from converter.model.settings.requirements import RequirementSettings
from converter.xml.settings import XmlSettings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)


def examples(page):
    """Each one's language and code, and the `text` block that shows some of its output."""
    block = r"((?:(?!```).*\n)*)```"
    return re.findall(rf"(?m)^```(sh|python)\n{block}(?:\n\n```text\n{block})?", page.read_text())


def commands(group=None, path="reqs2ttl"):
    group = group or typer.main.get_command(app)
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if hasattr(command, "list_commands"):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run_on_the_samples(page, tmp_path):
    folder = shutil.copytree(
        ROOT / "samples", tmp_path / "samples", ignore=shutil.ignore_patterns("*.db", "*-data")
    )
    with closing(sqlite3.connect(folder / "preferences.db")) as database:
        database.executescript((folder / "preferences.sql").read_text())
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    environment |= {
        f"GIT_{role}_{key}": "ada" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")
    }
    last_folder = tmp_path / "last-folder"  # a reader's shell stays where an example has left it
    for language, code, shown in [("sh", "reqs2ttl build", ""), *examples(page)]:
        shell = ["bash", "-ec", f"{code}\npwd > '{last_folder}'"]
        program = shell if language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(program, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{code}\n{done.stderr}"
        printed = done.stdout + done.stderr
        assert [line for line in shown.splitlines() if line not in printed] == [], printed
        folder = last_folder.read_text().strip()


@pytest.mark.parametrize(
    ("name", "command"), list(commands()), ids=lambda value: value if isinstance(value, str) else ""
)
def test_every_command_and_option_is_documented(name, command):
    pages = "\n".join(text for page in PAGES if name in (text := page.read_text()))
    options = {option for parameter in command.params for option in parameter.opts if option.startswith("--")}
    shared = (ROOT / "docs/sources.md").read_text() if "--column" in options else ""
    assert {option for option in options if not re.search(rf"{option}(?![\w-])", pages + shared)} == set()
    assert "--quiet" in options
    assert f"Example:\n  {name}" in command.help
    assert not command.get_short_help_str(limit=65).endswith("..."), "too long for the list of commands"


def test_every_setting_and_python_call_is_documented():
    tables = (Settings, RequirementSettings, HtmlSettings, XmlSettings, CheckSettings, PublishSettings)
    keys = {
        field.name
        for table in tables
        for field in dataclasses.fields(table)
        if "internal" not in field.metadata
    } | set(KINDS)
    assert {key for key in keys if not re.search(rf"`\[*{key}\b|^{key} =", MANUAL, re.MULTILINE)} == set()
    listing = (ROOT / "docs/python.md").read_text()
    assert [
        name for name in converter.__all__ if f"`{name}" not in listing or not getattr(converter, name)
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()] == []
