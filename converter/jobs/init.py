"""Writing down what a build with no options would find, as its settings."""

import json
import os
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from converter.jobs.build.settings import DEFAULT_FILE, AnyPath, load_settings
from converter.model.credentials import redact
from converter.model.errors import UsageError
from converter.model.iris import DEFAULT_BASE_IRI
from converter.model.settings.requirements import RequirementSettings
from converter.requirements.find import find_files
from converter.requirements.found import FoundFiles
from converter.requirements.identifiers import without_title
from converter.requirements.layout.places import feature_folder, scope_pattern
from converter.sources.git.trees import Tree, fetch, open_tree


@dataclass(frozen=True)
class InitReport:
    file: Path
    requirements: int
    found: str  # the languages, shapes and patterns, as a build's summary names them


def init(source: AnyPath = ".") -> InitReport:
    """Writes ./reqs2ttl.toml, and never over an existing one."""
    file = Path(DEFAULT_FILE)
    if os.path.lexists(file):
        raise UsageError(f"{file} exists already: edit it, or move it away")
    (settings,) = load_settings(source, None).requirements
    with TemporaryDirectory(prefix="reqs2ttl-") as name:
        fetch(settings.source, Path(name), settings.timeout)
        with open_tree(settings, Path(name)) as tree:
            found = find_files(tree, settings, DEFAULT_BASE_IRI)
            fixed = _fixed(tree, found)
            if scoped := _with_file_scopes(fixed, found):
                fixed = _without_further_files(tree, scoped, found)
                found = find_files(tree, fixed, DEFAULT_BASE_IRI)
    report = InitReport(file, len(found.requirements) + found.items.count, found.summary)
    with file.open("x", encoding="utf-8") as output:
        output.write(_toml(os.fspath(source), fixed, found, report))
    return report


def _fixed(tree: Tree, found: FoundFiles) -> RequirementSettings:
    """Settings that leave nothing to guess, and read the same files."""
    if not found.items.files:
        return replace(found.settings, shape=("file",), languages=found.conventions.languages)
    shapes = (*(["file"] if found.requirements else []), *found.items.shapes)
    if found.requirements and not found.settings.pattern:
        # No pattern says all that language folders do.
        return replace(found.settings, shape=shapes, languages=found.conventions.languages)
    fixed = replace(found.settings, pattern=(*found.settings.pattern, *found.items.patterns), shape=shapes)
    return _without_further_files(tree, fixed, found)


def _without_further_files(tree: Tree, fixed: RequirementSettings, found: FoundFiles) -> RequirementSettings:
    wider = find_files(tree, fixed, DEFAULT_BASE_IRI)
    unwanted = (_read_files(wider) | set(wider.items.repeating)) - _read_files(found)
    return replace(fixed, exclude=(*fixed.exclude, *(f"/{path}" for path in sorted(unwanted))))


def _with_file_scopes(fixed: RequirementSettings, found: FoundFiles) -> RequirementSettings | None:
    """For files that each count from 1. A build takes no scope from a clash, but one written down stays."""
    first_with: dict[tuple[str, str], str] = {}
    scoped = set()
    for path, file in found.items.files.items():
        if file.ids and (not file.place.scope or feature_folder(path)):
            own = file.place.pattern
            other = first_with.setdefault((file.language, file.identifier(file.ids[0])), own)
            scoped |= {scope_pattern(other, own)} if other != own else set()
    if not fixed.pattern or not (patterns := sorted(scoped)):
        return None
    replaced = {own for own in fixed.pattern if any(scope_pattern(own, each) == each for each in patterns)}
    return replace(fixed, pattern=(*patterns, *(own for own in fixed.pattern if own not in replaced)))


def _read_files(found: FoundFiles) -> set[str]:
    return {*found.items.files, *(path for members in found.requirements.values() for path, _, _ in members)}


def _toml(source: str, fixed: RequirementSettings, found: FoundFiles, report: InitReport) -> str:
    def setting(key: str, value: str | tuple[str, ...], comment: str, example: object = None) -> str:
        """One without a value is commented out."""
        written = json.dumps(value or example, ensure_ascii=False)
        return f"# {comment}\n{'' if value else '# '}{key} = {written}\n"

    secret = (
        "" if redact(source) == source else " Its password is left out: let git's credential helper give it."
    )
    languages = found.conventions.languages
    parts = [
        f"# Written by `reqs2ttl init`, which found {report.requirements:,} requirements.\n",
        setting(
            "base_iri",
            "",
            "What every IRI starts with. Set it before you share them.",
            "https://example.org/",
        ),
        "[[requirements]]\n" + setting("source", redact(source), f"A git URL, bundle or folder.{secret}"),
        setting(
            "pattern",
            fixed.pattern,
            "With {id}, a file is one requirement. Without, IDs stand inside, after any {scope}.",
            ["{lang}/requirements/{id}.md"],
        ),
        setting("exclude", fixed.exclude, "Files to leave out, as in .gitignore.", ["drafts/"]),
        setting("shape", fixed.shape, "How the requirements are written. No other shape is looked for."),
        setting(
            "languages", fixed.languages, "Read only these, and expect each requirement in all.", languages
        ),
    ]
    if fixed.id_from == "prefix":
        parts.append(setting("id_from", "prefix", "Of REQ-001-sign-in.md, the ID is REQ-001."))
    elif 2 * sum(without_title(name) != name for name in found.requirements) > len(found.requirements):
        comment = 'The ID is all of REQ-001-sign-in. "prefix" takes REQ-001, so that names may differ.'
        parts.append(setting("id_from", "name", comment))
    if fixed.default_language != "en":
        parts.append(setting("default_language", fixed.default_language, "Of files whose path names none."))
    if found.items.files:
        parts.append(setting("id_regex", "", "Take only this for an ID.", "(?:FR|NFR)-[0-9]+"))
    if len(languages) > 1:
        original = fixed.default_language if fixed.default_language in languages else languages[0]
        parts.append(
            setting("source_language", "", "The language that the others are translated from.", original)
        )
    return "\n".join(parts)
