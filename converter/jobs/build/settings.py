"""reqs2ttl.toml as a whole, and the options of `build` that override it."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from types import GenericAlias
from typing import Any

from pyoxigraph import NamedNode

from converter.jobs.build.kinds import KINDS, Kind
from converter.model.credentials import keep_source_secret, redact
from converter.model.errors import InputError, UsageError
from converter.model.iris import DEFAULT_BASE_IRI
from converter.model.settings.check import CheckSettings
from converter.model.settings.code import CodeScan, CodeSettings
from converter.model.settings.publish import PublishSettings
from converter.model.settings.repository import RepositorySettings
from converter.model.settings.requirements import RequirementSettings
from converter.model.settings.tables import INVISIBLE, character_name, read_table, read_value
from converter.model.text import decode
from converter.model.units import DOCUMENTS_FOLDER

DEFAULT_FILE = "reqs2ttl.toml"

AnyPath = str | os.PathLike[str]

_REMOTE = re.compile(r"[\w+.-]+://|[\w.@-]+:(?!\\)")
_SPACE_IN_PASSWORD = re.compile(r"(?i)https?://[^/@:]*:[^/@ ]* [^/@]*@")  # git refuses it without saying why
_RELATIVE_SQLITE = re.compile(r"(sqlite[\w+]*:///)(?!/)(.+)")


@dataclass(frozen=True)
class BuildSource:
    kind: Kind
    settings: Any  # of the kind's class
    key: str  # its name in the ledger
    beside: str | None = None  # for the code of a [[requirements]] source, the key of that
    label: str = ""

    def folder(self, below: str = "") -> str:
        """Where its files lie below ttl/."""
        own = f"{self.settings.name}/" if self.settings.name else ""
        return f"{own}{below}/" if below else own


@dataclass(frozen=True, kw_only=True)
class Settings:
    base_iri: str = DEFAULT_BASE_IRI
    check: CheckSettings = field(default_factory=CheckSettings)
    publish: PublishSettings | None = None
    sources: tuple[BuildSource, ...] = field(default=(), metadata={"internal": True})

    def __post_init__(self) -> None:
        object.__setattr__(self, "base_iri", _checked_base(self.base_iri))

    @property
    def requirements(self) -> list[RequirementSettings]:
        return [source.settings for source in self.sources if source.kind.name == "requirements"]

    @property
    def code(self) -> list[CodeSettings]:
        """The [[code]] tables."""
        return [
            source.settings for source in self.sources if source.kind.name == "code" and not source.beside
        ]

    @property
    def linked_sources(self) -> list[BuildSource]:
        """Those of requirements, if there are several: they may refer to each other."""
        sources = [source for source in self.sources if source.kind.name == "requirements"]
        return sources if len(sources) > 1 else []


def load_settings(
    source: AnyPath | None, config: AnyPath | None, base_iri: str | None = None, **options: Any
) -> Settings:
    """`options` are keys of [[requirements]]. They and `source` override the file's one such source."""
    file = Path(config) if config else None if source else Path(DEFAULT_FILE)
    table = _read_toml(file) if file else {}
    overrides = {key: list(value) if isinstance(value, tuple) else value for key, value in options.items()}
    overrides = {key: value for key, value in overrides.items() if value not in (None, [])}
    if source:
        overrides["source"] = _locate(os.fspath(source), Path())
    if overrides:
        written = table.get("requirements") or [{}]
        written = written if isinstance(written, list) else [written]
        if len(written) > 1 or not isinstance(written[0], dict):
            raise UsageError(f"{file} has several requirement sources: set {', '.join(overrides)} there")
        table["requirements"] = [written[0] | overrides]
    if base_iri:
        table["base_iri"] = base_iri
    return settings_from(table, str(file or "the options"), file.parent if file else Path())


def settings_from(table: dict[str, Any], place: str, home: Path) -> Settings:
    """`place` is for messages, and paths start from `home`."""
    general = {key: value for key, value in table.items() if key not in KINDS}
    settings = read_table(Settings, general, place, KINDS)
    check = replace(settings.check, shapes=tuple(_locate(path, home) for path in settings.check.shapes))
    return replace(settings, check=check, sources=_sources(table, place, home))


def source_key(source: Any) -> str:
    return str(source.name or redact(source.source).encode(errors="replace").decode())


def _sources(table: dict[str, Any], place: str, home: Path) -> tuple[BuildSource, ...]:
    sources: dict[str, BuildSource] = {}
    taken = {DOCUMENTS_FOLDER}
    for kind in (kind for kind in KINDS.values() if kind.name in table):
        tables = GenericAlias(tuple, (kind.settings, ...))
        for each in read_value(tables, table[kind.name], f"{place}: {kind.name}"):
            if (name := each.name) is not None:
                if not re.fullmatch(r"\w[\w\u0300-\u036f -]{0,63}", name):
                    raise UsageError(
                        f"{place}: the name {name!r} may hold only letters, digits, spaces, - and _"
                    )
                if name.casefold() in taken:
                    raise UsageError(f"{place}: the name {name!r} is taken; give the source another")
                taken.add(name.casefold())
            key = source_key(located := replace(each, source=_locate(each.source, home)))
            while key in sources:
                key += " (again)"
            sources[key] = BuildSource(kind, located, key)
    if not sources:
        raise UsageError(f"{place}: name at least one source: {', '.join(f'[[{name}]]' for name in KINDS)}")
    return _labelled([*sources.values(), *_code_beside(list(sources.values()))])


def _code_beside(sources: list[BuildSource]) -> list[BuildSource]:
    """A repository of requirements is searched for tags once, unless a [[code]] table names it."""
    searched = {(each.settings.source, each.settings.ref) for each in sources if each.kind.name == "code"}
    tables = [each for each in sources if each.kind.name == "requirements"]
    found = []
    for source in tables:
        place = (source.settings.source, source.settings.ref)
        if place not in searched and (code := code_settings(source.settings)):
            searched.add(place)
            # Its tags are no more one table's than the other's.
            is_shared = sum((each.settings.source, each.settings.ref) == place for each in tables) > 1
            code = replace(code, name=None) if is_shared else code
            found.append(BuildSource(KINDS["code"], code, f"{source.key} (again) code", beside=source.key))
    return found


def code_settings(settings: RequirementSettings) -> CodeSettings | None:
    """How a repository of requirements is searched for tags, if it is."""
    if not settings.code or settings.source.lower().endswith((".reqif", ".reqifz")):
        return None
    scan = CodeScan() if settings.code is True else settings.code
    own_files = (re.sub(r"\{\w+\}", "*", pattern) for pattern in settings.pattern)
    return CodeSettings(
        **{field.name: getattr(settings, field.name) for field in fields(RepositorySettings)},
        include=scan.include,
        exclude=(*settings.exclude, *own_files, *scan.exclude),
        tag_forms=scan.tag_forms,
        scopes=scan.scopes,
    )


def _labelled(sources: list[BuildSource]) -> tuple[BuildSource, ...]:
    unnamed: Counter[str] = Counter()
    labels = {}
    for source in sorted(sources, key=lambda source: not source.beside):
        unnamed[source.kind.name] += not source.settings.name
        number = unnamed[source.kind.name]
        labels[source.key] = f"{number}/" if number > 1 and not source.settings.name else ""
    return tuple(replace(source, label=labels[source.key]) for source in sources)


def _read_toml(file: Path) -> dict[str, Any]:
    import tomllib

    try:
        text = re.sub(r"\r\n?", "\n", decode(file.read_bytes()).text)
        return tomllib.loads(text)
    except (FileNotFoundError, IsADirectoryError):
        raise UsageError(f"there is no settings file {file}. Give a SOURCE, or --config FILE.") from None
    except InputError as error:
        raise UsageError(f"{file}: {error}") from None
    except ValueError as error:  # also that of a number with thousands of digits
        raise UsageError(f"{file}: {error}{_pasted_character(text, str(error))}") from None


def _pasted_character(text: str, error: str) -> str:
    """TOML's own message gives only the place, where everything looks right."""
    if place := re.search(r"line (\d+), column (\d+)", error):
        found = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :]
        if odd := re.match(rf"{INVISIBLE}|[\u2018-\u201f]", found):
            return f". There is {character_name(odd[0])}; type a plain space or quote in its place."
        if found.startswith("```"):
            return ". Delete the lines that start with ```, which belong to Markdown."
    return ""


def _locate(location: str, home: Path) -> str:
    """A path made absolute; a URL as it is."""
    if not location.strip():
        raise UsageError("a source is empty")
    if _SPACE_IN_PASSWORD.match(location) or re.search(r"://[^/@]*:[^@]*@", redact(location)):
        raise UsageError("a source's password needs escaping: write %20 for a space, %2F for / and %40 for @")
    keep_source_secret(location)
    if sqlite := _RELATIVE_SQLITE.fullmatch(location):
        return sqlite[1] + os.path.abspath(home / sqlite[2])
    if _REMOTE.match(location) and not os.path.exists(home / location):
        return location
    return os.path.abspath(home / os.path.expanduser(location))


def _checked_base(iri: str) -> str:
    try:
        NamedNode(iri)
    except ValueError as error:
        raise UsageError(f"the base IRI {iri!r} is not an absolute IRI ({error})") from None
    if re.search(r"[#?]|://[^/]*@", iri):
        raise UsageError("the base IRI cannot hold a #, a ? or credentials")
    return iri if iri.endswith(("/", ":")) else iri + "/"
