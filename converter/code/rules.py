"""What files of code and test reports are read by."""

from dataclasses import dataclass

from converter.code.series import IdForms


@dataclass(frozen=True)
class TagRules:
    """All that the triples depend on, besides the file."""

    iri: str  # what stands before a path
    source_name: str | None
    ids: IdForms
    templates: tuple[str, ...] = ()
    names_tests: bool = False  # only test results need that
