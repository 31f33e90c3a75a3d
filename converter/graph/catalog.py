"""Which requirements there are, and how each language of them stands. Nothing here scans the graph."""

from collections import Counter
from functools import cached_property
from itertools import accumulate, chain
from mmap import ACCESS_READ, mmap

from converter.graph.build import Build
from converter.graph.subjects import language_order
from converter.model.vocabulary import OSLC_RM, RDF
from converter.store.catalog import CATALOG_FILES, CATALOG_VERSION, catalog_entry

_TRANSLATED = ("present", "current", "outdated")


class Catalog:
    """A requirement is a number here: its place in each of the lists."""

    def __init__(self, build: Build) -> None:
        self._build = build
        self._lines = self._read(0)[:].decode().split("\n")[:-1]
        cells = "\t".join(self._lines).split("\t") if self._lines else []
        self.sources, self.iris, self._states = cells[0::5], cells[2::5], cells[3::5]
        self._sizes = cells[4::5]

    @cached_property
    def in_order(self) -> list[int]:
        """By source, and then with req2 before req10."""
        return sorted(range(len(self._lines)), key=self._lines.__getitem__)

    @cached_property
    def words(self) -> bytes | mmap:
        return self._read(1)

    @cached_property
    def starts(self) -> list[int]:
        """Where each line starts in `words`, and lastly where that ends."""
        return [0, *accumulate(map(int, self._sizes))]

    @cached_property
    def tally(self) -> Counter[tuple[str, str]]:
        """How many requirements have each (language, status)."""
        counts: Counter[tuple[str, str]] = Counter()
        for states, count in Counter(self._states).items():
            counts.update(dict.fromkeys(_pairs(states), count))
        return counts

    @property
    def languages(self) -> list[str]:
        """Those that a file stands for, is really in, or is missing in."""
        return sorted({language for language, _ in self.tally}, key=language_order)

    def with_status(self, requirements: list[int], status: str, language: str) -> list[int]:
        """An empty language stands for any, and an empty status for any that a file can have."""
        wanted = {"": (*_TRANSLATED, "untranslated"), "translated": _TRANSLATED}.get(status, (status,))
        fitting = {
            states
            for states in set(self._states)
            if any(each in wanted and language in ("", tag) for tag, each in _pairs(states))
        }
        return [each for each in requirements if self._states[each] in fitting]

    def _read(self, file: int) -> bytes | mmap:
        """Mapped, so that the server's workers share it."""
        if self._build.catalog_version() != CATALOG_VERSION:
            return self._build.derived(_from_the_graph)[file]
        with (self._build.folder / CATALOG_FILES[file]).open("rb") as handle:
            return mmap(handle.fileno(), 0, access=ACCESS_READ) if handle.peek(1) else b""


def _pairs(states: str) -> list[tuple[str, str]]:
    return [state.rpartition(":")[::2] for state in states.split()]


def _from_the_graph(build: Build) -> list[bytes]:
    """For the build of another release, until the next one replaces it."""
    quads = build.store.quads_for_pattern(None, RDF.type, OSLC_RM.Requirement)
    units = (chain([quad.triple], build.subject(str(quad.subject)[1:-1]).unit_triples()) for quad in quads)
    entries = list(filter(None, map(catalog_entry, units)))
    return ["".join(f"{entry[file]}\n" for entry in entries).encode() for file in (0, 1)]
