"""Where a git repository or folder is, and which revision of it is read."""

import re
from dataclasses import dataclass

from converter.model.errors import UsageError


@dataclass(frozen=True, kw_only=True)
class RepositorySettings:
    source: str
    name: str | None = None
    ref: str | None = None
    timeout: float = 600
    address: str | None = None

    def __post_init__(self) -> None:
        if self.ref is not None and not re.fullmatch(r"[^-+\s:*][^\s:*]*", self.ref):
            raise UsageError(f"{self.ref!r} is no branch, tag or commit")
        if not 0 < self.timeout <= 86_400:
            raise UsageError("timeout must be between 0 and 86400 seconds")
        if self.address and not re.match(r"\w+://|[\w.-]+@", self.address):
            raise UsageError("address must be a URL, such as https://github.com/acme/requirements")
