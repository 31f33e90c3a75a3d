"""Which files of a repository make up which requirement."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from unicodedata import normalize

from converter.requirements.conventions import Layout
from converter.requirements.identifiers import folded
from converter.requirements.layout.folders import FolderLayout

# (path, language, the part's name or "" for the requirement's own file)
Member = tuple[str, str, str]


@dataclass(frozen=True)
class Survey:
    members: dict[str, list[Member]]  # by ID
    other_spellings: dict[str, str]  # a file's name → its ID, where the two differ
    part_owners: set[str]
    languages: set[str]  # of all files found, also those that `wanted` leaves out
    others: list[str]  # the paths that belong to no requirement
    unmarked: list[str] = field(default_factory=list)  # those that fit the layout, and name no language


def survey(
    paths: Iterable[str],
    layout: Layout,
    default_language: str,
    wanted: tuple[str, ...],
    stated_id: Callable[[str], str | None] | None = None,
) -> Survey:
    found: dict[str, list[tuple[str, str, str, bool]]] = defaultdict(list)
    nested, others, unmarked, renamed, languages = [], [], [], {}, set()

    def add(path: str) -> None:
        place = layout.place(path if path.isascii() else normalize("NFC", path))
        if place is None:
            others.append(path)
            return
        name, language, is_explicit = place
        languages.add(language)
        if not is_explicit:
            unmarked.append(path)
        if wanted and language not in wanted:
            return
        if stated_id and (identifier := stated_id(path) or name) != name:
            renamed[name], name = folded(identifier), identifier
        found[folded(name)].append((path, language, name, is_explicit))

    for path in paths:
        if path.count("/") > 1 and (folders := layout.subfolders(path)):
            nested.append((len(folders), path, folders))
        else:
            add(path)
    # A translation that states no ID goes with the file of its name that does.
    for name, key in renamed.items():
        if folded(name) != key and folded(name) not in renamed.values():
            found[key] += [
                (path, language, found[key][0][2], True)
                for path, language, _, _ in found.pop(folded(name), [])
            ]
    parts: dict[str, list[Member]] = defaultdict(list)
    for _, path, folders in sorted(nested):
        owners = [
            index for index, folder in enumerate(folders) if renamed.get(folder, folded(folder)) in found
        ]
        if not owners or not isinstance(layout, FolderLayout):
            add(path)
        elif not wanted or layout.language_of(path) in wanted:
            owner = folders[owners[0]]
            name = "/".join([*folders[owners[0] + 1 :], path.rpartition("/")[2].rpartition(".")[0]])
            parts[renamed.get(owner, folded(owner))].append((path, layout.language_of(path), name))

    members, spellings = {}, {}
    for key, files in found.items():
        identifier = next(
            (name for _, language, name, _ in files if language == default_language), files[0][2]
        )
        explicit = {language for _, language, _, is_explicit in files if is_explicit}
        members[identifier] = [
            (path, language, "")
            for path, language, _, is_explicit in files
            if is_explicit or language not in explicit
        ] + parts.get(key, [])
        for _, _, name, _ in files:
            if name != identifier:
                spellings[name] = identifier
    if renamed:
        by_key = {folded(identifier): identifier for identifier in members}
        spellings |= {name: by_key[key] for name, key in renamed.items() if folded(name) not in by_key}
    return Survey(members, spellings, set(parts), languages, others, unmarked)
