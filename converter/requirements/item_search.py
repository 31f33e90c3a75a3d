"""Which files of a tree hold many requirements."""

from collections import defaultdict
from collections.abc import Callable, Collection
from posixpath import dirname

from converter.model.errors import ConflictMarkers, InputError
from converter.model.settings.requirements import RequirementSettings
from converter.requirements.identifiers import folded
from converter.requirements.layout.definitions import (
    Candidate,
    Inventory,
    further_chapters,
    with_signs,
    without_criteria,
    without_strays,
)
from converter.requirements.layout.file_names import candidates, exchange_files, is_named_as_other
from converter.requirements.layout.item_files import ItemFile, ItemFiles
from converter.requirements.layout.places import inferred_places, places_by_pattern
from converter.requirements.layout.repeats import without_repeats
from converter.requirements.splitter import Splitter

_FEWEST_TO_COMPARE = 3


def find_item_files(
    paths: list[str],
    blob_of: Callable[[str], str],
    settings: RequirementSettings,
    splitter: Splitter,
    defined: Collection[str] = (),
) -> ItemFiles:
    """By the patterns without {id}; with no pattern at all, by what the files hold.

    `defined` has the IDs of the requirements that are whole files.
    """
    is_guess = not settings.pattern
    places = {} if is_guess else places_by_pattern(paths, settings)
    exchanges = exchange_files(paths) if "reqif" in settings.shape else []
    wanted = (exchanges or candidates(paths)) if is_guess else list(places)
    others = set(filter(is_named_as_other, wanted)) if is_guess else set()
    stock = splitter.take_stock({path: blob_of(path) for path in wanted if path not in others})
    folders = {dirname(path) for path, found in stock.items() if isinstance(found, Inventory) and found.ids}
    stock |= splitter.take_stock({path: blob_of(path) for path in sorted(others) if dirname(path) in folders})
    unread = [problem for problem in stock.values() if isinstance(problem, InputError)]
    if unread and (exchanges or not is_guess):
        # Nothing tells which requirements should keep their triples: the whole source fails.
        raise unread[0]
    inventories = {path: found for path, found in stock.items() if isinstance(found, Inventory) and found.ids}
    if is_guess:
        ids = {path: frozenset(each.ids) for path, each in inventories.items()}
        of_features = {path for path, each in inventories.items() if each.shapes & {"kiro", "openspec"}}
        places = inferred_places(ids, of_features, settings)
    found = _in_wanted_languages(
        [Candidate(path, places[path], inventories[path]) for path in inventories], settings
    )
    if is_guess:
        sure = without_criteria(with_signs([file for file in found if file.path not in others]))
        found = sure + further_chapters([file for file in found if file.path in others], sure)
    elif not settings.id_regex:
        found = without_strays(found)
    defining, repeating, doubts = without_repeats(found, defined, is_guess)
    files = {
        path: ItemFile(
            blob_of(path),
            place,
            str(place.language),
            holds.ids,
            holds.shapes,
            holds.conflict,
            languages=frozenset(tag or str(place.language) for tag in holds.languages),
            notes=holds.notes,
        )
        for path, place, holds in defining
    }
    # A merge conflict may hide what a file defines.
    unread += [
        ConflictMarkers(conflict.message, path=path, line=conflict.line)
        for path, found in stock.items()
        if path not in files and isinstance(found, Inventory) and (conflict := found.conflict)
    ]
    return ItemFiles(
        splitter, _without_other_ids(files, settings.leading_language), repeating, unread, doubts
    )


def _in_wanted_languages(files: list[Candidate], settings: RequirementSettings) -> list[Candidate]:
    """A file that names no language is in the default one, and yields to a file that names that."""
    default = settings.default_language
    explicit = {file.place.document for file in files if file.place.language == default}
    files = [
        file if file.place.language else file._replace(place=file.place._replace(language=default))
        for file in files
        if file.place.language or file.place.document not in explicit
    ]
    return [file for file in files if not settings.languages or file.place.language in settings.languages]


def _without_other_ids(files: dict[str, ItemFile], leading: str) -> dict[str, ItemFile]:
    """Where a translation is numbered otherwise, its IDs would name the wrong requirements."""
    twins: dict[str, list[str]] = defaultdict(list)
    for path, file in files.items():
        twins[file.place.document].append(path)
    checked = dict(files)
    for paths in twins.values():
        ids = {path: set(map(folded, files[path].ids)) for path in paths} if len(paths) > 1 else {}

        def agreement(path: str, ids: dict[str, set[str]] = ids) -> tuple[bool, int]:
            return files[path].language == leading, sum(len(ids[path] & other) for other in ids.values())

        original = ids[max(ids, key=agreement)] if ids else set()
        for path, own in ids.items():
            fewer = min(len(own), len(original))
            if fewer >= _FEWEST_TO_COMPARE and 2 * len(own & original) < fewer:
                shared = tuple(name for name in files[path].ids if folded(name) in original)
                checked[path] = files[path]._replace(ids=shared, other_ids=len(own - original))
    return checked
