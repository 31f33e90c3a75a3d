"""A [[requirements]] source."""

import re
from dataclasses import dataclass, field
from typing import Literal

from converter.model.errors import UsageError
from converter.model.languages import named_language, normal_tag
from converter.model.settings.code import CodeScan
from converter.model.settings.repository import RepositorySettings

SHAPE_NAMES = (
    "file",
    "table",
    "paragraph",
    "heading",
    "kiro",
    "openspec",
    "openfasttrace",
    "myst",
    "doorstop",
    "reqif",
)


@dataclass(frozen=True, kw_only=True)
class RequirementSettings(RepositorySettings):
    pattern: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    shape: tuple[str, ...] = ()
    id_regex: str | None = None
    id_from: Literal["name", "prefix", "content"] | None = None  # None: name or prefix, as the files suggest
    iri_template: str = "requirement/{id}"
    languages: tuple[str, ...] = ()
    default_language: str = ""  # without one, the texts tell
    source_language: str | None = None
    language_check: bool = True
    file_languages: dict[str, str] = field(default_factory=dict)
    reqif: dict[str, str] = field(default_factory=dict)  # id, title, heading, text or text_de → an attribute
    accepted: dict[str, str | dict[str, str]] = field(default_factory=dict)  # a commit, or one a language
    language_codes: dict[str, str] = field(default_factory=dict)  # as in paths → tag, or "" for none
    documents_only: bool = False
    needs: tuple[str, ...] | dict[str, tuple[str, ...]] = ()  # roles: for all, or by a glob for IDs
    code: bool | CodeScan = True  # whether, or which of, its own files are searched for tags

    def __post_init__(self) -> None:
        normal = {
            "languages": tuple(
                _tag(code) for item in self.languages for code in re.findall(r"[^,;\s]+", item)
            ),
            "default_language": self.default_language and _tag(self.default_language),
            "source_language": self.source_language and _tag(self.source_language),
            "file_languages": {path: _tag(code) for path, code in self.file_languages.items()},
            "accepted": {
                name: at if isinstance(at, str) else {_tag(code): commit for code, commit in at.items()}
                for name, at in self.accepted.items()
            },
            "language_codes": {
                normal_tag(name): code and _tag(code) for name, code in self.language_codes.items()
            },
            "reqif": {_reqif_role(role): name for role, name in self.reqif.items()},
        }
        for name, value in normal.items():
            object.__setattr__(self, name, value)
        super().__post_init__()
        for pattern in self.pattern:
            named = sorted(re.findall(r"\{\w*\}", pattern.replace("{lang}", "", 1)))
            if named not in ([], ["{id}"], ["{scope}"]):
                message = "may hold {lang} once, and either {id} or {scope} once"
                raise UsageError(f"the pattern {pattern!r} {message}")
        if self.documents_only and (self.pattern or self.shape):
            raise UsageError("a source with documents_only has no requirements, and so no pattern or shape")
        for name in self.shape:
            if name not in SHAPE_NAMES:
                raise UsageError(f"there is no shape {name!r}. Choose from {', '.join(SHAPE_NAMES)}.")
        try:
            re.compile(f"(?P<id>(?:{self.id_regex or 'x'}))")
        except re.error as error:
            raise UsageError(
                f"id_regex is no regular expression for use within another: {error.msg}"
            ) from None
        address, _, fragment = self.iri_template.partition("#")
        fields = set(re.findall(r"\{[^{}]*\}", address))
        if not fields or fields - {"{id}", "{number}"} or "{" in fragment:
            raise UsageError("iri_template must hold {id} or {number} before any #, and no other field")

    @property
    def needs_by_glob(self) -> dict[str, tuple[str, ...]]:
        by_glob = self.needs if isinstance(self.needs, dict) else {"*": self.needs} if self.needs else {}
        return {glob: tuple(role.strip().lower() for role in roles) for glob, roles in by_glob.items()}

    @property
    def accepted_commits(self) -> dict[str, dict[str, str]]:
        """By ID and language, where "" stands for all."""
        return {name: {"": at} if isinstance(at, str) else at for name, at in self.accepted.items()}

    @property
    def leading_language(self) -> str:
        """Its spelling of an ID, and its names of a table's columns, count."""
        return self.source_language or self.default_language

    @property
    def file_patterns(self) -> tuple[str, ...]:
        """Those under which a file is one requirement."""
        return tuple(pattern for pattern in self.pattern if "{id}" in pattern)

    @property
    def item_patterns(self) -> tuple[str, ...]:
        return tuple(pattern for pattern in self.pattern if "{id}" not in pattern)

    @property
    def item_shapes(self) -> tuple[str, ...]:
        return tuple(name for name in self.shape if name != "file")


def _reqif_role(role: str) -> str:
    if role.startswith("text_"):
        return "text_" + _tag(role.removeprefix("text_"))
    if role not in ("id", "title", "heading", "text"):
        raise UsageError(
            f"reqif has no key {role!r}. Choose from id, title, heading, text, text_de and the like."
        )
    return role


def _tag(code: str) -> str:
    if tag := named_language(code):
        return tag
    # A rarer language, which only counts where the user names it.
    if re.fullmatch(r"[a-z]{3}(-[a-z]{4})?(-[a-z]{2})?", normal_tag(code)):
        return normal_tag(code)
    raise UsageError(f"{code!r} is not a language code such as en or pt-BR")
