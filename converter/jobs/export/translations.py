"""The translator's list in a spreadsheet: as a sheet of its own, or as columns beside a requirement."""

from collections.abc import Iterator

from converter.graph.build import Build
from converter.graph.requirements import requirements
from converter.graph.subjects import Subject
from converter.graph.translations import TextStatus, text_statuses

_COLUMNS = TextStatus._fields[2:]


def translators_list(build: Build) -> Iterator[list[str]]:
    """The header, then a row for each text."""
    listed = requirements(build)
    named = any(source for _, _, source in listed)
    yield [*TextStatus._fields, *["source"] * named]
    for iri, _, source in listed:
        for text in text_statuses(build.subject(iri)):
            yield [*text, *[source] * named]


def status_header(languages: list[str]) -> list[str]:
    return [f"{language} {column}" for language in languages for column in _COLUMNS]


def status_cells(requirement: Subject, languages: list[str]) -> list[str]:
    """A part that needs a translator adds a line, which opens with its ID."""
    cells: dict[tuple[str, str], list[str]] = {(tag, column): [] for tag in languages for column in _COLUMNS}
    for text in text_statuses(requirement):
        is_part = text.id != requirement.name
        if is_part and text.status in ("current", "") and not text.mismatches:
            continue
        for column in _COLUMNS:
            if (value := getattr(text, column)) and not (is_part and column == "status"):
                cells[text.language, column].append(f"{text.id}: {value}" if is_part else value)
    return ["\n".join(lines) for lines in cells.values()]
