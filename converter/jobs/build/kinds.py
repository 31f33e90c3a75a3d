"""The kinds of input. A new one is a folder with its pure part, and a row here."""

from dataclasses import dataclass
from typing import Any

from converter.html.settings import HtmlSettings
from converter.model.settings.code import CodeSettings, ResultsSettings
from converter.model.settings.requirements import RequirementSettings
from converter.xml.settings import XmlSettings


@dataclass(frozen=True)
class Kind:
    name: str  # of its folder below converter/, and of its [[table]] in the settings
    settings: type[Any]  # a dataclass with `source` and `name`
    noun: str  # for one of its units
    # The module whose `open_source(settings, context)` is a context manager that gives an `OpenSource`.
    # This one serves any kind whose units are documents, by way of `units.py` in the kind's folder.
    opener: str = "converter.jobs.build.documents"
    folder: str | None = None  # where two kinds share one

    @property
    def package(self) -> str:
        return f"converter.{self.folder or self.name}"


KINDS = {
    kind.name: kind
    for kind in (
        Kind("requirements", RequirementSettings, "requirement", "converter.jobs.build.requirements"),
        Kind("html", HtmlSettings, "page", "converter.jobs.build.pages"),
        Kind("xml", XmlSettings, "record"),
        Kind("code", CodeSettings, "tagged file", "converter.jobs.build.code"),
        Kind("test_results", ResultsSettings, "test report", "converter.jobs.build.junit", folder="code"),
    )
}
