"""How far each language is translated."""

from dataclasses import dataclass

from converter.graph.build import Build
from converter.graph.bundled import bundled_rows


@dataclass(frozen=True)
class Coverage:
    language: str
    requirements: int  # of the repositories that have this language
    translated: int  # with `untranslated` and `missing`, all of them
    current: int  # with `outdated`, the translated ones of which history tells
    outdated: int
    untranslated: int
    missing: int

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means all."""
        return 100 * self.translated // self.requirements


def coverage(build: Build) -> list[Coverage]:
    return [
        Coverage(row.pop("language"), **{column: int(number) for column, number in row.items()})
        for row in bundled_rows(build, "coverage")
    ]
