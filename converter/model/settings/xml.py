"""An [[xml]] source."""

from dataclasses import dataclass

from converter.model.documents import DocumentSource


@dataclass(frozen=True, kw_only=True)
class XmlSettings(DocumentSource):
    name: str
    fields: dict[str, str]
