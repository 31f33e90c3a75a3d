"""The stages after `find.py`, as a worker runs them for one requirement or document."""

from converter.model.errors import InputError
from converter.model.revisions import Contents
from converter.model.units import Description
from converter.requirements.conventions import Conventions
from converter.requirements.files import File, UnitFiles
from converter.requirements.item import Item
from converter.requirements.merge import merge
from converter.requirements.shapes import item_in
from converter.requirements.triples import triples_of


def describe(conventions: Conventions, payload: tuple[UnitFiles, Contents]) -> Description:
    unit, contents = payload

    def split(file: File, blob: str, identifier: str) -> Item:
        content = contents.get(blob, InputError("this version is not at hand")) if blob else b""
        if isinstance(content, InputError):
            raise InputError(content.message, path=file.path)
        return item_in(file, content, identifier)

    return triples_of(merge(unit, split, conventions), conventions)
