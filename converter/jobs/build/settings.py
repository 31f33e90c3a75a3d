"""reqs2ttl.toml as a whole, and the options of `build` that override it."""

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from pyoxigraph import NamedNode

from converter.html.settings import HtmlSettings
from converter.model.credentials import keep_source_secret, redact
from converter.model.errors import InputError, UsageError
from converter.model.iris import DEFAULT_BASE_IRI
from converter.model.settings.check import CheckSettings
from converter.model.settings.publish import PublishSettings
from converter.model.settings.requirements import RequirementSettings
from converter.model.settings.tables import INVISIBLE, character_name, read_table
from converter.model.text import decode
from converter.xml.settings import XmlSettings

DEFAULT_FILE = "reqs2ttl.toml"
DOCUMENTS_FOLDER = "documents"

SourceSettings = RequirementSettings | HtmlSettings | XmlSettings
Source = TypeVar("Source", RequirementSettings, HtmlSettings, XmlSettings)
AnyPath = str | os.PathLike[str]

_REMOTE = re.compile(r"[\w+.-]+://|[\w.@-]+:(?!\\)")
_SPACE_IN_PASSWORD = re.compile(r"(?i)https?://[^/@:]*:[^/@ ]* [^/@]*@")  # git refuses it without saying why
_RELATIVE_SQLITE = re.compile(r"(sqlite[\w+]*:///)(?!/)(.+)")


@dataclass(frozen=True, kw_only=True)
class Settings:
    base_iri: str = DEFAULT_BASE_IRI
    requirements: tuple[RequirementSettings, ...] = ()
    html: tuple[HtmlSettings, ...] = ()
    xml: tuple[XmlSettings, ...] = ()
    check: CheckSettings = field(default_factory=CheckSettings)
    publish: PublishSettings | None = None

    def __post_init__(self) -> None:
        if not self.sources():
            raise UsageError("name at least one [[requirements]], [[html]] or [[xml]] source")
        object.__setattr__(self, "base_iri", _checked_base(self.base_iri))
        taken = {DOCUMENTS_FOLDER}
        for name in (source.name for _, source in self.sources() if source.name is not None):
            if not re.fullmatch(r"\w[\w\u0300-\u036f -]{0,63}", name):
                raise UsageError(f"the name {name!r} may hold only letters, digits, spaces, - and _")
            if name.casefold() in taken:
                raise UsageError(f"the name {name!r} is taken; give the source another")
            taken.add(name.casefold())

    def sources(self) -> list[tuple[str, SourceSettings]]:
        return [(kind, source) for kind in ("requirements", "html", "xml") for source in getattr(self, kind)]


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
    settings = read_table(Settings, table, str(file or "the options"))
    home = file.parent if file else Path()

    def located(sources: tuple[Source, ...]) -> tuple[Source, ...]:
        return tuple(replace(source, source=_locate(source.source, home)) for source in sources)

    return replace(
        settings,
        requirements=located(settings.requirements),
        html=located(settings.html),
        xml=located(settings.xml),
        check=replace(settings.check, shapes=tuple(_locate(path, home) for path in settings.check.shapes)),
    )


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
