"""The units of the files that hold many requirements: one for each ID, and a document for each file."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple

from converter.model.findings import Finding
from converter.model.units import DOCUMENTS_FOLDER, FailedUnit, Unit
from converter.requirements.files import Accepted, Entry, File, Listing, UnitFiles
from converter.requirements.identifiers import folded
from converter.requirements.item_history import ItemHistory, Lineages, version_name
from converter.requirements.layout.item_files import ItemFile, ItemFiles
from converter.requirements.layout.places import feature_folder, scope_pattern
from converter.requirements.shapes.excerpt import Excerpt

if TYPE_CHECKING:
    from converter.requirements.layout.definitions import Inventory

# Weighed as whole files are, in jobs/build/requirements.py.
_WEIGHT = 3000


class ItemInFile(NamedTuple):
    path: str
    name: str  # the ID as that file writes it


# By ID; the leading language comes first.
Holders = dict[str, list[ItemInFile]]


class ItemCheckpoint(NamedTuple):
    """What spares the next run the files that have not changed, and the history up to here."""

    files: dict[str, tuple[ItemFile, str]]  # by path, with the file's lineage
    inventories: dict[tuple[str, str], "Inventory"]
    lineages: dict[str, tuple[str, Lineages]]
    object_ids: dict[str, dict[str, str]]


@dataclass
class ItemUnits:
    found: ItemFiles
    leading_language: str
    file_lineages: dict[str, str] = field(default_factory=dict)
    history: ItemHistory | None = None
    languages: tuple[str, ...] = ()  # the only ones that are read, if the settings name any

    def checkpoint(self) -> ItemCheckpoint:
        """Complete after `trace`."""
        files = {path: (file, self.file_lineages.get(path, "")) for path, file in self.found.files.items()}
        known = self.history.known if self.history else {}
        lineages = {path: known[path] for path in files if path in known}
        return ItemCheckpoint(
            files, self.found.splitter.inventories_in_use(), lineages, self.found.object_ids
        )

    def touched_since(self, before: ItemCheckpoint) -> set[str] | None:
        """The IDs in the files that have changed, then and now. None if others may be affected."""
        files = self.checkpoint().files
        if files.keys() != before.files.keys() or self.found.object_ids != before.object_ids:
            return None
        changed = [path for path in files if files[path] != before.files[path]]
        versions = [each[path][0] for path in changed for each in (files, before.files)]
        return {file.identifier(name) for file in versions for name in file.ids}

    def holders(self, only: set[str] | None = None) -> Holders:
        """The leading language spells the ID."""
        wanted = set(map(folded, only or ()))
        by_key: Holders = defaultdict(list)
        files = self.found.files
        for path in sorted(files, key=lambda path: (files[path].language != self.leading_language, path)):
            scope = folded(files[path].identifier(""))
            for name in dict.fromkeys(files[path].ids):
                if (key := scope + folded(name)) in wanted or only is None:
                    by_key[key].append(ItemInFile(path, name))
        return {files[own[0].path].identifier(own[0].name): own for own in by_key.values()}

    def trace(self, holders: Holders) -> None:
        """Follows the items of these files through their history."""
        for path in sorted({path for own in holders.values() for path, _ in own}):
            self._excerpts(path)  # so that the history finds the current version split
            self._lineages(path)

    def requirements(self, holders: Holders, accepted: dict[str, Accepted]) -> Iterator[Unit | FailedUnit]:
        for each in self.requirement_files(holders):
            if problem := self._conflict(each) or _duplicate(each):
                yield FailedUnit(each.identifier, problem)
            elif accepted:
                yield _unit(each._replace(accepted=accepted.get(folded(each.identifier), {})))
            else:
                yield _unit(each)

    def requirement_files(self, holders: Holders) -> Iterator[UnitFiles]:
        for identifier, own in holders.items():
            found = [(path, excerpt) for path, name in own for excerpt in self._excerpts(path)[name]]
            if self.languages:
                found = [(path, each) for path, each in found if each.language in ("", *self.languages)]
            if files := [self._file(path, _in_columns_of(found[0][1], excerpt)) for path, excerpt in found]:
                yield UnitFiles(identifier, False, files, {}, self.found.files[own[0].path].place.scope)

    def _file(self, path: str, excerpt: Excerpt) -> File:
        file, lineage = self.found.files[path], self._lineages(path).get(excerpt.key, "")
        version = version_name(excerpt, file.blob, lineage)
        if excerpt.shape == "reqif" and self.found.object_ids:
            excerpt = self._with_outside_targets(path, excerpt)
        return File(path, excerpt.language or file.language, "", version, lineage, excerpt)

    def _with_outside_targets(self, path: str, excerpt: Excerpt) -> Excerpt:
        """Gives an ID to each relation's target that another ReqIF file holds."""
        own_ids, scope = self._excerpts(path), self.found.files[path].place.scope
        ids = {
            (link.kind, link.target): name
            for link in excerpt.links
            if link.target not in own_ids and (name := self.found.id_of_object(link.target, scope))
        }
        links = (
            link._replace(target=ids.get((link.kind, link.target), link.target)) for link in excerpt.links
        )
        attributes = ((key, ids.get((key, str(value)), value)) for key, value in excerpt.attributes)
        return excerpt._replace(links=tuple(links), attributes=tuple(attributes))

    def documents_with(self, holders: Holders) -> set[str]:
        paths = {path for own in holders.values() for path, _ in own}
        return {self.found.files[path].place.document for path in paths}

    def documents(self, only: set[str] | None) -> Iterator[Unit | FailedUnit]:
        for document in self.document_files(only):
            if problem := self._conflict(document):
                yield FailedUnit(document.identifier, problem, DOCUMENTS_FOLDER)
            else:
                yield _unit(document)

    def document_files(self, only: set[str] | None = None) -> Iterator[UnitFiles]:
        for identifier, paths in self.found.documents.items():
            if only is None or identifier in only:
                files = [self._document_file(path) for path in paths]
                yield UnitFiles(identifier, True, files, {}, self.found.files[paths[0]].place.scope)

    def earlier_excerpts(self, unit: UnitFiles) -> dict[str, Excerpt]:
        """By `File.key`."""
        earlier = {}
        for file in unit.files:
            if file.excerpt and self.history:
                for version in set(unit.blobs_to_read(file)) - {file.blob}:
                    if excerpt := self.history.excerpt(file.path, file.excerpt.key, version):
                        earlier[file.key(version)] = _in_columns_of(file.excerpt, excerpt)
        return earlier

    def _excerpts(self, path: str) -> dict[str, list[Excerpt]]:
        return self.found.splitter.current(path, self.found.files[path].blob)

    def _lineages(self, path: str) -> Lineages:
        return self.history.lineages(path, self.file_lineages.get(path, "")) if self.history else {}

    def _document_file(self, path: str) -> File:
        file, excerpts = self.found.files[path], self._excerpts(path)
        entries = [
            Entry(file.identifier(name), excerpt.line, excerpt.end_line)
            for name in dict.fromkeys(file.ids)
            for excerpt in excerpts[name]
        ]
        listing = Listing(tuple(entries), file.other_ids)
        if outline := self.found.splitter.listings.get(path):
            scoped = (
                entry._replace(identifier=file.identifier(entry.identifier)) for entry in outline.entries
            )
            listing = outline._replace(entries=tuple(scoped))
        language = file.language if file.language in file.languages else min(file.languages)
        return File(path, language, "", file.blob, self.file_lineages.get(path, ""), None, listing)

    def _conflict(self, unit: UnitFiles) -> Finding | None:
        return next(filter(None, (self.found.files[file.path].conflict for file in unit.files)), None)


def _duplicate(unit: UnitFiles) -> Finding | None:
    first: dict[str, File] = {}
    for file in unit.files:
        if (other := first.setdefault(file.language, file)) is not file:
            # Features of one name may stand in several packages.
            needs_scopes = other.path != file.path and (not unit.scope or feature_folder(file.path))
            pattern = scope_pattern(other.path, file.path)
            advice = f", or give each file a scope with --pattern '{pattern}'" if needs_scopes else ""
            message = f"{unit.identifier} is also defined at {other.path}:{other.line}: renumber one{advice}"
            if file.excerpt and other.excerpt and file.excerpt.language != other.excerpt.language:
                remedy = "set default_language to that of the one that names none"
                message = f"{unit.identifier} has two texts in {file.language}: {remedy}"
            return Finding("duplicate", "error", file.path, file.line, message)
    return None


def _unit(files: UnitFiles) -> Unit:
    # Plain tuples are several times as quick to spell out as named ones.
    facts = [(*file[:5], file.listing, *(file.excerpt or ())) for file in files.files]
    fingerprint = blake2b(
        repr((files.identifier, files.accepted, files.scope, facts)).encode(), digest_size=16
    ).digest()
    size = _WEIGHT * len(files.files) * (10 if files.is_document else 1)
    return Unit(files.identifier, fingerprint, files, size, DOCUMENTS_FOLDER if files.is_document else "")


def _in_columns_of(leading: Excerpt, excerpt: Excerpt) -> Excerpt:
    # A source of whole files loads no shape.
    from converter.requirements.shapes.table_row import in_columns_of

    return in_columns_of(leading, excerpt)
