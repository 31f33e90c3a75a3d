"""The [check] table."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from converter.model.errors import UsageError
from converter.model.findings import Severity
from converter.model.settings.tables import suggestion

Level = Literal["error", "warning", "info", "off"]

# None: each finding brings its own severity.
DEFAULT_SEVERITY: dict[str, Severity | None] = {
    "missing-translation": "warning",
    "untranslated": "warning",
    "outdated-translation": "warning",
    "translation-mismatch": "warning",
    "dangling-include": "error",
    "dangling-link": "error",
    "orphan": "warning",
    "placeholder": "warning",
    "no-history": "warning",
    "many-requirements": "warning",
    "different-ids": "warning",
    "unknown-language": "warning",
    "uncovered": "warning",
    "unknown-requirement": "warning",
    "ambiguous-tag": "warning",
    "outdated-tag": "warning",
    "suspect-link": "warning",
    "failed-test": "error",
    "shape": None,
    "front-matter": None,
}


@dataclass(frozen=True, kw_only=True)
class CheckSettings:
    shapes: tuple[str, ...] = ()
    severity: dict[str, Level] = field(default_factory=dict)
    strict: bool = False
    gate: bool = False  # a build publishes nothing unless the new graph passes

    def __post_init__(self) -> None:
        for code, level in self.severity.items():
            if code not in DEFAULT_SEVERITY:
                raise UsageError(f"unknown finding code {code!r}. {suggestion(code, list(DEFAULT_SEVERITY))}")
            if level not in get_args(Level):
                levels = ", ".join(get_args(Level))
                raise UsageError(f"the severity of {code} must be one of {levels}, not {level!r}")
