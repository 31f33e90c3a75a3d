"""How far each language is translated."""

from dataclasses import dataclass

from converter.graph.build import Build
from converter.graph.catalog import Catalog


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
    """The rows of the bundled query `coverage`."""
    tally, found = build.derived(Catalog).tally, []
    for language in sorted({language for language, status in tally if status}):
        counts = [tally[language, status] for status in ("current", "outdated", "untranslated", "missing")]
        present = tally[language, "present"]
        found.append(Coverage(language, present + sum(counts), present + sum(counts[:2]), *counts))
    return found
