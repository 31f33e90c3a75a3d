"""The kinds of input. A new one is a folder with its pure part, and a row here."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Kind:
    name: str  # of its folder below converter/, and of its [[table]] in the settings
    settings_name: str  # of a dataclass with `source` and `name`, imported only where the kind is used
    noun: str  # for one of its units
    # The module whose `open_source(settings, context)` is a context manager that gives an `OpenSource`.
    # This one serves any kind whose units are documents, by way of `units.py` in the kind's folder.
    opener: str = "converter.jobs.build.documents"
    folder: str | None = None  # where two kinds share one

    @property
    def settings(self) -> Any:
        module, _, name = self.settings_name.rpartition(".")
        return getattr(import_module(f"converter.{module}"), name)

    @property
    def package(self) -> str:
        return f"converter.{self.folder or self.name}"


KINDS = {
    kind.name: kind
    for kind in (
        Kind(
            "requirements",
            "model.settings.requirements.RequirementSettings",
            "requirement",
            "converter.jobs.build.requirements",
        ),
        Kind("html", "html.settings.HtmlSettings", "page", "converter.jobs.build.pages"),
        Kind("xml", "xml.settings.XmlSettings", "record"),
        Kind("code", "model.settings.code.CodeSettings", "tagged file", "converter.jobs.build.code"),
        Kind(
            "test_results",
            "model.settings.code.ResultsSettings",
            "test report",
            "converter.jobs.build.junit",
            folder="code",
        ),
    )
}
