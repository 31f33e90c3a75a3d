"""How result rows meet the rows that are there already."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from converter.model.errors import InputError, UsageError

Policy = Literal["append", "update", "overwrite"]
Row = dict[str, Any]


@dataclass(frozen=True)
class OutputPlan:
    output: str
    table: str | None
    columns: tuple[str, ...]
    key: str | None  # one of the columns
    policy: Policy
    apply: bool
    header: str | None = None  # a column that tells a CSV file's header row. Default: the first

    original: Path | None = None  # the source, whose mode a new file gets

    # Without a key: the column whose rows are updated together, and its values whose old rows go.
    group: str | None = None
    replaced_groups: frozenset[str] = frozenset()
    integers: tuple[str, ...] = ()  # the columns that a new table has for numbers, even with no row yet

    def __post_init__(self) -> None:
        if self.policy not in get_args(Policy):
            raise UsageError(f"--policy is append, update or overwrite, not {self.policy!r}")
        if self.policy == "update" and not (self.key or self.group):
            raise UsageError("these rows have no key to update by: use --policy append or overwrite")


@dataclass
class Written:
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: int = 0  # documents whose rows an earlier run wrote
    is_preview: bool = False  # existing rows would change, so nothing was written
    files: int = 0  # in a folder, which has no rows
    last_file: Path | None = None
    journal: Path | None = None  # of a change to the source itself


class Preview(Exception):
    """Ends a write that would change existing rows without leave, and so undoes it."""


def key_exists(plan: OutputPlan, key: str) -> InputError:
    return InputError(f"nothing was written: the output has the {plan.key} {key!r} already. See --policy")


def check_overwrite(is_complete: bool, existing: int) -> None:
    if existing and not is_complete:
        raise InputError("nothing was written: overwriting would lose the rows of the unreadable documents")
