"""Something to tell the user about one place in the input."""

from dataclasses import dataclass
from typing import Literal

from converter.model.errors import InputError

Severity = Literal["error", "warning", "info"]


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    path: str
    line: int | None
    message: str

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return f"{place}: {self.severity} {self.code}: {self.message}"


# A finding, after the IRI of the node for which it holds until that changes. None: it may depend on any node.
NodeFinding = tuple[str | None, Finding]


def unreadable(error: InputError, path: str) -> Finding:
    """The finding for a document that could not be read; `path` serves where the error names none."""
    return Finding(error.finding_code, "error", error.path or path, error.line, error.message)


def in_source(message: str, name: str | None) -> str:
    """Two repositories may have a file of one path."""
    return f"{message} (source {name})" if name else message


def source_named(message: str) -> str | None:
    """What `in_source` has added."""
    _, found, name = message.rpartition(" (source ")
    return name[:-1] if found and name.endswith(")") else None
