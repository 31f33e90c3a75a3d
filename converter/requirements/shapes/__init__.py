"""The second stage: a file → its items. Each shape is one module, and one row of the table."""

from collections.abc import Callable

from converter.model.errors import InputError
from converter.requirements.files import File
from converter.requirements.item import Item
from converter.requirements.shapes import whole_file

# (content, path, the ID that the file's place gives it) → its items
SHAPES: dict[str, Callable[[bytes, str, str], list[Item]]] = {
    "file": whole_file.split,
}


def item_in(file: File, content: bytes, identifier: str) -> Item:
    """The item with this ID, in one version of the file."""
    for item in SHAPES[file.shape](content, file.path, identifier):
        if item.id == identifier:
            return item
    raise InputError(f"{identifier} is not in this file", path=file.path)
