"""How well `outdated-translation` and `translation-mismatch` together find stale translations.

    python -m benchmarks.translations ../shared/real

The folder holds asvs.bundle, dda-requirements.bundle and the model-labelled translation-labels.csv.
"""

import csv
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import converter

# The labels' name for a set → its bundle, and the scope of its IDs
SETS = {"asvs": ("asvs.bundle", "4.0/"), "dda": ("dda-requirements.bundle", "")}


class Score(NamedTuple):
    right: int
    flagged: int
    stale: int

    @property
    def precision(self) -> float:
        return self.right / self.flagged

    @property
    def recall(self) -> float:
        return self.right / self.stale


def flagged_texts(data: Path, *queries: str) -> set[tuple[str, str]]:
    """Each as (ID, language)."""
    rows = (row for name in queries for row in converter.query(name, data=data))
    return {(row["id"].value, row["language"].value) for row in rows}


def score(folder: Path, name: str, data: Path) -> Score:
    """Arabic ASVS is left out: its IDs are written backwards, and it is reported as a whole."""
    flagged = flagged_texts(data, "outdated", "mismatches")
    with (folder / "translation-labels.csv").open(encoding="utf-8") as file:
        labels = [row for row in csv.DictReader(file) if row["set"] == name and row["language"] != "ar"]
    counts = Counter(
        (row["label"] == "stale", (SETS[name][1] + row["id"], row["language"]) in flagged) for row in labels
    )
    right = counts[True, True]
    return Score(right, right + counts[False, True], right + counts[True, False])


def main(folder: Path) -> None:
    for name, (bundle, _) in SETS.items():
        with TemporaryDirectory() as data:
            converter.build(folder / bundle, data=data, check=False)
            found = score(folder, name, Path(data))
            marked = Counter(language for _, language in flagged_texts(Path(data), "outdated", "mismatches"))
        print(
            f"{bundle}: {found.right} right of {found.flagged} flagged and {found.stale} stale; "
            f"precision {found.precision:.2f}, recall {found.recall:.2f}; "
            f"all marked: {dict(sorted(marked.items()))}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
