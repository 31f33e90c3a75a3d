"""How far each language is translated."""

from dataclasses import dataclass

from converter.graph.build import Build
from converter.graph.bundled import bundled_rows


@dataclass(frozen=True)
class Coverage:
    language: str
    requirements: int  # of the repositories that have this language
    translated: int  # those with text in it, wherever its file lies
    current: int  # with `outdated`, zero where there is no history
    outdated: int
    untranslated: int
    missing: int

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means all."""
        return min(100, 100 * self.translated // self.requirements)


def coverage(build: Build) -> list[Coverage]:
    return [
        Coverage(row.pop("language"), **{column: int(number) for column, number in row.items()})
        for row in bundled_rows(build, "coverage")
    ]
