"""Finding the column that a user means."""

from collections.abc import Iterable

from converter.model.errors import UsageError


def match_column(name: str, columns: Iterable[str]) -> str | None:
    """The column of this name, else the only one that differs from it in case or surrounding spaces."""
    alike = [column for column in columns if column.strip().casefold() == name.strip().casefold()]
    if name in alike:
        return name
    return alike[0] if len(alike) == 1 else None


def find_column(name: str, columns: Iterable[str], place: str) -> str:
    known = list(columns)
    found = match_column(name, known)
    if found is None:
        raise UsageError(f"{place} has no column {name!r}. Its columns are: {', '.join(known)[:500]}")
    return found
