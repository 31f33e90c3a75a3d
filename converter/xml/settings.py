"""An [[xml]] source."""

from dataclasses import dataclass, field

from converter.model.documents import SourceOptions
from converter.model.errors import UsageError
from converter.model.settings.columns import NamedColumns, PropertySettings


@dataclass(frozen=True, kw_only=True)
class FieldSettings(PropertySettings):
    xpath: str


@dataclass(frozen=True, kw_only=True)
class XmlSettings(SourceOptions):
    name: str
    fields: dict[str, str | FieldSettings]
    columns: NamedColumns = ()
    namespaces: dict[str, str] = field(default_factory=dict)
    iri_template: str | None = None  # of a record, with {key}

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.fields:
            raise UsageError("fields must name at least one XPath")
        if self.iri_template and "{key}" not in self.iri_template:
            raise UsageError("iri_template must hold {key}")
