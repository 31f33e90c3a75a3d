"""A value of a row that the settings put into the graph."""

from dataclasses import dataclass

from converter.model.errors import UsageError


@dataclass(frozen=True, kw_only=True)
class PropertySettings:
    datatype: str | None = None
    language: str | None = None
    iri: str | None = None  # of the property

    def __post_init__(self) -> None:
        if self.datatype and self.language:
            raise UsageError("give a datatype or a language, not both")


@dataclass(frozen=True, kw_only=True)
class ColumnSettings(PropertySettings):
    column: str


NamedColumns = tuple[str | ColumnSettings, ...]


def column_settings(columns: NamedColumns) -> list[ColumnSettings]:
    return [ColumnSettings(column=each) if isinstance(each, str) else each for each in columns]
