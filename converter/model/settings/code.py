"""Which files are searched for tags, and the [[code]] and [[test_results]] sources."""

import re
from dataclasses import dataclass, field

from converter.model.errors import UsageError
from converter.model.settings.repository import RepositorySettings


@dataclass(frozen=True, kw_only=True)
class CodeScan:
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    tag_forms: tuple[str, ...] = ()
    scopes: dict[str, str] = field(default_factory=dict)  # a glob for paths → what their tags mean

    def __post_init__(self) -> None:
        for form in self.tag_forms:
            if sorted(re.findall(r"\{\w+\}", form)) not in (["{id}"], ["{id}", "{role}"]):
                raise UsageError(f"the tag form {form!r} must hold {{id}} once, and may hold {{role}} once")
            if not re.sub(r"\{\w+\}", "", form).strip():
                raise UsageError(f"the tag form {form!r} needs some text of its own, as in '@covers {{id}}'")


@dataclass(frozen=True, kw_only=True)
class CodeSettings(RepositorySettings, CodeScan):
    def __post_init__(self) -> None:
        RepositorySettings.__post_init__(self)
        CodeScan.__post_init__(self)


@dataclass(frozen=True, kw_only=True)
class ResultsSettings:
    source: str  # a JUnit XML file, a folder of them, or a glob
    name: str | None = None
