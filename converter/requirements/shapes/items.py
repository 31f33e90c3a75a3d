"""An excerpt, or a whole file → the item that all later stages see."""

from functools import lru_cache

from converter.model.errors import InputError
from converter.model.findings import Finding
from converter.model.text import one_line
from converter.requirements.conventions import Layout
from converter.requirements.files import File
from converter.requirements.front_matter import Properties, plain_value
from converter.requirements.item import Item
from converter.requirements.layout.file_names import is_named_by_id
from converter.requirements.markdown import read_blocks
from converter.requirements.shapes import doorstop
from converter.requirements.shapes.excerpt import Excerpt, attribute_name
from converter.requirements.shapes.outline import outline
from converter.requirements.shapes.whole_file import read_file
from converter.requirements.text import read_markdown, read_text


def item_in(file: File, content: bytes | Excerpt, identifier: str) -> Item:
    """The item in one version of the file."""
    if isinstance(content, Excerpt):
        return read_excerpt(content, file.path, identifier)
    if file.listing:
        return _document(file, content, identifier)
    if content and file.path.lower().endswith(doorstop.SUFFIXES):
        markdown = read_markdown(content, file.path)
        try:
            (excerpt,) = doorstop.find(outline(markdown, file.path), None)
        except InputError as error:
            raise InputError(error.message, path=file.path, line=error.line) from None
        except ValueError:
            raise InputError("YAML is read as a Doorstop item, which needs `text`", path=file.path) from None
        return read_excerpt(excerpt, file.path, identifier)._replace(markdown=markdown, end_line=None)
    return read_file(content, file.path, identifier)


def read_excerpt(excerpt: Excerpt, path: str, identifier: str) -> Item:
    text = read_text(excerpt.body, path, excerpt.line, set(), _plain(excerpt.title), column=_column(excerpt))
    attributes: Properties = {}
    for name, written in excerpt.attributes:
        shown = _plain(str(written)) if excerpt.shape == "table" else written
        # ReqIF states each value's type.
        if (value := shown if excerpt.shape == "reqif" else plain_value(str(shown))) is not None:
            attributes.setdefault(_key(name) if excerpt.shape == "table" else name, []).append(value)
    links = list(excerpt.links)
    columns = excerpt.attributes if excerpt.shape == "table" else ()
    cells = tuple([(_plain(header), _plain(cell)) for header, cell in columns])
    lines = excerpt.line, excerpt.end_line
    return Item(identifier, excerpt.markdown, *text, attributes, links, [], *lines, cells)


def _column(excerpt: Excerpt) -> int:
    """The ID takes up room in a wrapped line. A line that ends in bold, or above a field, is a title."""
    if excerpt.shape != "paragraph":
        return 0
    first, _, rest = excerpt.body.partition("\n")
    is_title = first.endswith(("**", "__", " ")) or rest.lstrip().startswith(("*", "_"))
    return 0 if is_title else len(excerpt.markdown.partition("\n")[0]) - len(first)


def many_requirements(item: Item, path: str, layout: Layout) -> list[Finding]:
    """For a file that is read as one requirement."""
    if item.end_line or item.markdown.count("\n") < 2 or is_named_by_id(path):
        return []
    # To convert one edited file, a build need not load all the shapes.
    from converter.requirements.layout.definitions import inventory, plainly_defines_many
    from converter.requirements.shapes.split import split

    page = outline(item.markdown, path)
    found = inventory(page, split(page))
    if not plainly_defines_many(found):
        return []
    message = (
        f"this file is read as one requirement, but defines {len(set(found.ids))}, such as {found.ids[0]}: "
        f"use --pattern '{layout.pattern_without_id(path)}'"
    )
    return [Finding("many-requirements", "warning", path, None, message)]


def _document(file: File, content: bytes, identifier: str) -> Item:
    """Its title, headings and links are those around its items, which have their own."""
    assert file.listing
    markdown = read_markdown(content, file.path)
    lines = markdown.split("\n")
    for _, line, end_line in file.listing.entries:
        lines[line - 1 : end_line] = [""] * (end_line + 1 - line)
    return read_file("\n".join(lines).encode(errors="replace"), file.path, identifier)._replace(
        markdown=markdown
    )


@lru_cache(maxsize=4096)
def _plain(cell: str) -> str:
    """As the text of a table's cell, where "# 3" is no heading."""
    if not cell or cell.isalnum():
        return cell
    table = "|a|\n|-|\n|" + cell.replace("|", "\\|") + "|"
    return one_line(" ".join(block.text for block in read_blocks(table)[1:]))


@lru_cache(maxsize=1024)
def _key(header: str) -> str:
    return attribute_name(_plain(header))
