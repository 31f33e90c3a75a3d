"""An [[html]] source."""

from dataclasses import dataclass
from typing import Literal

from converter.model.documents import SourceOptions
from converter.model.settings.columns import NamedColumns


@dataclass(frozen=True, kw_only=True)
class HtmlSettings(SourceOptions):
    name: str
    extract: tuple[Literal["links", "text", "tables", "metadata"], ...] = (
        "links",
        "text",
        "tables",
        "metadata",
    )
    columns: NamedColumns = ()
    selector: str | None = None  # of the main text
