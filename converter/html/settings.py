"""An [[html]] source."""

from dataclasses import dataclass
from typing import Literal

from converter.model.documents import SourceOptions


@dataclass(frozen=True, kw_only=True)
class HtmlSettings(SourceOptions):
    name: str
    extract: tuple[Literal["links", "text", "tables"], ...] = ("links", "text", "tables")
    selector: str | None = None  # of the main text
