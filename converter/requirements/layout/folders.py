"""The layout that needs no options: a folder for each language, at the top of the repository."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from urllib.parse import unquote

from converter.model.errors import InputError
from converter.model.languages import language_tag, named_language, normal_tag
from converter.requirements.identifiers import without_title
from converter.requirements.layout.patterns import Place, UnknownCode, is_markdown

LANGUAGE_LIST = "LANGS.md"

_SCAFFOLDING = re.compile(r"(?i)\..*|(?:readme|_?index|_sidebar|_navbar|_?template)(?:\.[\w-]+)?")
_HOUSEKEEPING = re.compile(
    r"(?i)(?:summary|licen[cs]e|copying|notice|authors|change(?:log|s)|contribut(?:ing|ors)"
    r"|code[-_]of[-_]conduct|glossary|langs)(?:\.[\w-]+)?"
)


@dataclass(frozen=True)
class FolderLayout:
    # Language folder → its language, and whether it has a requirements folder.
    folders: dict[str, tuple[str, bool]]
    passed_over: tuple[str, ...] = ()  # names that only look like languages
    unknown_codes: tuple[UnknownCode, ...] = ()
    cuts_titles: bool = False  # of REQ-001-sign-in, the ID is REQ-001

    def place(self, path: str) -> Place | None:
        top, _, rest = path.partition("/")
        if top not in self.folders or not is_markdown(rest):
            return None
        language, has_requirements = self.folders[top]
        below, _, name = rest.rpartition("/")
        if has_requirements and (rest[:13].lower() != "requirements/" or "/." in below):
            return None
        identifier = name.rpartition(".")[0]
        if not identifier or _SCAFFOLDING.fullmatch(identifier):
            return None
        # In a requirements folder, license.md is about licensing; only LICENSE.md is not.
        if (not has_requirements or identifier.isupper()) and _HOUSEKEEPING.fullmatch(identifier):
            return None
        if self.cuts_titles:
            identifier = without_title(identifier)
        # Beside no requirements folder, a subfolder holds documents, unless it holds a requirement's parts.
        return (identifier, language, True) if has_requirements or not below else None

    def without(self, languages: set[str]) -> "FolderLayout":
        kept = {top: about for top, about in self.folders.items() if about[0] not in languages}
        return replace(self, folders=kept, passed_over=tuple(sorted(languages)))

    def certain_languages(self) -> set[str]:
        return {language for language, has_requirements in self.folders.values() if has_requirements}

    def fits_without_language(self, path: str) -> bool:
        return False

    def examples_in(self, folder: str) -> list[str]:
        """Paths in that folder, of which one fits if any can."""
        return [f"{folder}/x.md"]

    def pattern_without_id(self, path: str) -> str:
        """The pattern that would read the IDs inside this file."""
        return "/".join(["{lang}", *path.split("/")[1:-1], "*." + path.rpartition(".")[2]])

    def language_of(self, path: str) -> str:
        return self.folders[path.partition("/")[0]][0]

    def subfolders(self, path: str) -> list[str]:
        """The folders between the language's requirements and this file: one may be named after its owner."""
        top, *below = path.split("/")[:-1] or [""]
        if top not in self.folders or not is_markdown(path) or "/." in path:
            return []
        if self.cuts_titles:
            below = list(map(without_title, below))
        if not self.folders[top][1]:
            return below
        return below[1:] if below and below[0].lower() == "requirements" else []


def find_folders(
    paths: Iterable[str], listed: dict[str, str], named: tuple[str, ...], codes: dict[str, str]
) -> FolderLayout:
    """`listed` is what LANGS.md says. Beside it, only a folder with a requirements folder counts."""
    has_requirements: dict[str, bool] = defaultdict(bool)
    for folder in {path.rpartition("/")[0] for path in paths if is_markdown(path)}:
        top, _, rest = folder.partition("/")
        has_requirements[top] |= rest.partition("/")[0].lower() == "requirements"
    folders = {}
    for top, has_folder in sorted(has_requirements.items()):
        language: str | None
        if normal_tag(top) in codes:
            language = codes[normal_tag(top)]
        elif top.lower() in listed:
            language = named_language(top) or named_language(listed[top.lower()])
            if not language and normal_tag(top) not in named:
                message = (
                    f"the language of {top}/ is unknown: name the folder by its code, or set language_codes"
                )
                raise InputError(message, path=LANGUAGE_LIST)
        else:
            language = language_tag(top) if has_folder or not listed else None
        if language or normal_tag(top) in named:
            folders[top] = (language or normal_tag(top), has_folder)
    return FolderLayout(folders)


def listed_folders(language_list: bytes) -> dict[str, str]:
    """Folder → label, for each link in GitBook's LANGS.md."""
    from converter.model.text import decode
    from converter.requirements.markdown import read_blocks

    return {
        unquote(link.href).removeprefix("./").strip("/").partition("/")[0].lower(): block.text[
            link.start : link.end
        ]
        for block in read_blocks("\n".join(decode(language_list, LANGUAGE_LIST).text.splitlines()))
        for link in block.links
    }
