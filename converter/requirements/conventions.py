"""What holds for a whole repository: the context in which each of its units is converted."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

from converter.model.iris import escape
from converter.model.languages import language_tag, normal_tag
from converter.requirements.address import RepositoryAddress
from converter.requirements.identifiers import IdShape, number_of
from converter.requirements.layout.folders import FolderLayout
from converter.requirements.layout.patterns import PatternLayout, glob_matcher, is_markdown

Layout = FolderLayout | PatternLayout


class OtherSource(NamedTuple):
    """Another source of the same build."""

    conventions: "Conventions"
    folder: str | None  # as a relative link reaches it, with its slash
    ambiguous: dict[str, str]  # folded → ID, of those that are its own and do not look it


@dataclass(frozen=True)
class Conventions:
    base_iri: str
    source_name: str | None
    iri_template: str  # absolute
    document_base: str
    layout: Layout
    exclude: tuple[str, ...]
    shape: IdShape
    part_owners: tuple[str, ...]  # folded IDs that have a folder of parts and stand in no series
    address: RepositoryAddress
    languages: tuple[str, ...]  # in which each requirement is expected
    known_languages: tuple[str, ...]  # in which a text may turn out to be
    default_language: str
    source_language: str | None
    language_check: bool
    file_languages: dict[str, str]
    submodules: tuple[str, ...]  # folders, with their slash, whose files have a history of their own
    needs: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by a glob for IDs
    history: str = ""  # tells the sources of a build apart, also where they have no names
    has_items: bool = False  # some of its files hold many requirements
    # By step. Against a parent in another source, only the date of an acceptance counts.
    accepted_times: dict[int, int] = field(default_factory=dict)
    warns_of_many: bool = True  # where a file that is read as one requirement defines many
    # By scope, where the IDs stand inside files: how they look, and the languages that are expected.
    scopes: dict[str, tuple[IdShape, tuple[str, ...]]] = field(default_factory=dict)
    scope: str = ""  # see `in_scope`
    pages: dict[str, str] = field(default_factory=dict)  # that a link might confuse with a requirement → path
    others: tuple[OtherSource, ...] = ()

    def in_scope(self, scope: str) -> "Conventions":
        """Each feature or version numbers afresh, so an ID in a text means the one of its own scope."""
        if scope and scope not in self._scoped:
            shape, languages = self.scopes[scope]
            self._scoped[scope] = replace(self, shape=shape, languages=languages, scope=scope)
        return self._scoped.get(scope, self)

    @cached_property
    def _scoped(self) -> dict[str, "Conventions"]:
        return {}

    @cached_property
    def excluded(self) -> re.Pattern[str]:
        return glob_matcher(self.exclude)

    @cached_property
    def fixed_languages(self) -> list[tuple[re.Pattern[str], str]]:
        return [(glob_matcher([glob]), language) for glob, language in self.file_languages.items()]

    def requirement_iri(self, identifier: str) -> str:
        iri = self.iri_template.replace("{id}", escape(identifier, "/"))
        return iri.replace("{number}", escape(number_of(identifier), "/")) if "{number}" in iri else iri

    def document_iri(self, identifier: str) -> str:
        return self.document_base + escape(identifier, "/")

    def document_place(self, path: str) -> tuple[str, str]:
        """(ID, language). Files that differ only in their language folder are one document."""
        path = normalize("NFC", path)
        *folders, name = path.split("/")
        for index, folder in enumerate(folders):
            if isinstance(self.layout, FolderLayout):
                language = (
                    self.layout.folders[folder][0] if not index and folder in self.layout.folders else None
                )
            else:
                language = self.layout.codes.get(normal_tag(folder), language_tag(folder))
            if language and language in self.known_languages:
                bare = name.rpartition(".")[0] if is_markdown(name) else name
                return "/".join([*folders[:index], *folders[index + 1 :], bare]), language
        return path, self.default_language
