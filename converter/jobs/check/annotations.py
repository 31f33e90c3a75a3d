"""Findings as the workflow commands that GitHub Actions shows beside the lines of a pull request."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from converter.graph.build import open_build
from converter.model.findings import Finding, in_source
from converter.sources.git.process import GitError, git
from converter.sources.git.trees import is_plain_folder
from converter.store.directory import DataDirectory, DataPath

_COMMANDS = {"error": "error", "warning": "warning", "info": "notice"}
_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_MESSAGE = str.maketrans(_IN_MESSAGE)
_PROPERTY = str.maketrans(_IN_MESSAGE | {":": "%3A", ",": "%2C"})


def annotations(findings: Iterable[Finding], data: DataPath) -> Iterator[str]:
    subfolders = list(_subfolders(data))
    for finding in findings:
        # GitHub wants the path from the top of the repository.
        prefixes = (
            prefix
            for folder, prefix, name in subfolders
            if finding.message.endswith(in_source("", name)) and (folder / finding.path).is_file()
        )
        named = {"file": next(prefixes, "") + finding.path, "line": finding.line, "title": finding.code}
        properties = ",".join(
            f"{key}={str(value).translate(_PROPERTY)}" for key, value in named.items() if value
        )
        yield f"::{_COMMANDS[finding.severity]} {properties}::{finding.message.translate(_MESSAGE)}"


def _subfolders(data: DataPath) -> Iterator[tuple[Path, str, str]]:
    """Each source that is a folder in a checkout, with its path there and its name. Named ones come first."""
    with open_build(DataDirectory.at(data)) as build:
        tables = [*build.requirement_settings(), *build.code_settings()]
    for table in sorted(tables, key=lambda table: "name" not in table):
        if is_plain_folder(table["source"]):
            folder = Path(table["source"])
            with suppress(GitError):
                yield folder, git(folder, "rev-parse", "--show-prefix").rstrip("\n"), table.get("name", "")
