"""[[test_results]] in a build: each JUnit XML file is a unit."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path

from converter.code.junit import is_report, read_cases
from converter.code.rules import TagRules
from converter.code.series import id_forms
from converter.code.triples import describe_report
from converter.jobs.build.context import SourceContext
from converter.jobs.build.tag_rules import tag_rules
from converter.model.errors import EnvironmentFailure
from converter.model.findings import Finding
from converter.model.settings.code import ResultsSettings
from converter.model.units import RESULTS_FOLDER, Description, FailedUnit, OpenSource, Unit

_MAX_BYTES = 200_000_000


@contextmanager
def open_source(settings: ResultsSettings, context: SourceContext) -> Iterator[OpenSource]:
    top, files = _reports(Path(settings.source))
    if not files:
        raise EnvironmentFailure("there is no JUnit XML file: run the tests before the build")
    units = (_unit(file, context.label, file.relative_to(top).as_posix()) for file in files)
    rules = tag_rules(context, settings.name, RESULTS_FOLDER, id_forms(context.requirement_ids()))
    yield OpenSource((rules, len(files) > 1), units, _describe, total=len(files))


def _reports(source: Path) -> tuple[Path, list[Path]]:
    """With the folder that their paths start from."""
    if source.is_file():
        return source.parent, [source]
    top = next(folder for folder in (source, *source.parents) if folder.is_dir())
    pattern = "**/*.xml" if top == source else os.path.relpath(source, top)
    files = (top / name for name in sorted(glob.glob(pattern, root_dir=top, recursive=True)))
    return top, [file for file in files if file.is_file()]


def _unit(file: Path, label: str, path: str) -> Unit | FailedUnit:
    try:
        if file.stat().st_size <= _MAX_BYTES:
            content = file.read_bytes()
            return Unit(
                label + path,
                blake2b(content, digest_size=16).digest(),
                (path, content),
                len(content),
                RESULTS_FOLDER,
            )
        problem = f"the file is larger than the limit of {_MAX_BYTES // 1_000_000} MB"
    except OSError as error:
        problem = str(error.strerror)
    return FailedUnit(label + path, Finding("unreadable", "error", path, None, problem), RESULTS_FOLDER)


def _describe(context: tuple[TagRules, bool], payload: tuple[str, bytes]) -> Description | None:
    from converter.xml.parsing import parse

    (rules, is_one_of_many), (path, content) = context, payload
    root = parse(content)
    # Runners leave other XML beside their reports, such as coverage.xml.
    return None if is_one_of_many and not is_report(root) else describe_report(rules, path, read_cases(root))
