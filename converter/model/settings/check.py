"""The [check] table."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class CheckSettings:
    shapes: tuple[str, ...] = ()
    severity: dict[str, Literal["error", "warning", "info", "off"]] = field(default_factory=dict)
    strict: bool = False
    gate: bool = False  # a build publishes nothing unless the new graph passes
