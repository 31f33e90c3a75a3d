"""The stages after `find.py`, as a worker runs them for one requirement or document."""

import pickle
from typing import NamedTuple

from converter.model.errors import InputError
from converter.model.units import Description
from converter.requirements.conventions import Conventions
from converter.requirements.files import File, UnitFiles, Versions
from converter.requirements.item import Item
from converter.requirements.merge import Requirement, Split, Translation, merge, translations_by_part
from converter.requirements.shapes.items import item_in, many_requirements
from converter.requirements.triples import triples_of


class Texts(NamedTuple):
    """A unit's files as they are now, and the way to their earlier versions."""

    by_part: dict[str, list[Translation]]
    split: Split


def describe(conventions: Conventions, payload: tuple[UnitFiles, Versions]) -> Description:
    return describe_merged(conventions, (payload[0], merged(conventions, payload)))


def merged(conventions: Conventions, payload: tuple[UnitFiles, Versions]) -> Requirement:
    return merge_texts(conventions, read_texts(conventions, payload))[1]


def read_texts(conventions: Conventions, payload: tuple[UnitFiles, Versions]) -> tuple[UnitFiles, Texts]:
    unit, contents = payload
    conventions = conventions.in_scope(unit.scope)

    def split(file: File, blob: str, identifier: str) -> Item:
        if file.excerpt and blob == file.blob:
            return item_in(file, file.excerpt, identifier)
        if file.listing and file.listing.markdown:
            return item_in(file, file.listing.markdown.encode(), identifier)
        content = contents.get(file.key(blob)) if blob else b""
        if content is None:
            raise InputError("this version is not at hand", path=file.path)
        if isinstance(content, InputError):
            raise InputError(content.message, path=file.path)
        item = item_in(file, content, identifier)
        if blob == file.blob and conventions.warns_of_many and not (unit.is_document or file.part):
            item.findings.extend(many_requirements(item, file.path, conventions.layout))
        return item

    return unit, Texts(translations_by_part(unit, split, conventions), split)


def merge_texts(conventions: Conventions, payload: tuple[UnitFiles, Texts]) -> tuple[UnitFiles, Requirement]:
    unit, (by_part, split) = payload
    pasts = pickle.loads(unit.past.state) if unit.past and unit.past.state else None
    return unit, merge(unit, by_part, split, conventions.in_scope(unit.scope), pasts)


def describe_merged(conventions: Conventions, payload: tuple[UnitFiles, Requirement]) -> Description:
    unit, requirement = payload
    description = triples_of(requirement, conventions.in_scope(unit.scope))
    if not requirement.pasts:
        return description
    return description._replace(checkpoint=pickle.dumps(requirement.pasts))
