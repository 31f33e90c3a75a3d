"""One requirement's lines in a file that holds many, as a shape finds them and before their text is read."""

import re
from typing import NamedTuple

from converter.requirements.front_matter import Value


class StatedLink(NamedTuple):
    """A link with a type, such as `parent: REQ-1`."""

    kind: str  # as the author calls it; "parent" also for the item that another stands in
    target: str  # an ID without its scope; in front matter also a path or a URL
    line: int
    revision: int | None = None  # of the target, where the link names one


class TableColumns(NamedTuple):
    """A table's headers, and the places of the columns that are no attributes."""

    headers: tuple[str, ...]
    id: int
    text: int
    title: int | None


class Excerpt(NamedTuple):
    id: str  # as written, without the scope
    line: int
    end_line: int
    body: str  # Markdown of its text alone. Its first line is `line`, and what is no text is blank.
    form: str  # how the ID is set off: a file defines in one form, and may repeat its IDs in another
    title: str = ""  # Markdown, where the body does not open with it
    attributes: tuple[tuple[str, Value], ...] = ()  # (name, value); a name may come again
    links: tuple[StatedLink, ...] = ()
    cells: tuple[str, ...] = ()  # of a table's row, as Markdown
    columns: TableColumns | None = None
    # The rest is filled in once all shapes have been tried.
    shape: str = ""
    markdown: str = ""  # its own lines as they stand, without those of the items inside it
    language: str = ""  # where the file names it for this text, as ReqIF with several languages does

    @property
    def key(self) -> str:
        """Tells it from the others in its file."""
        return f"{self.id}\0{self.language}" if self.language else self.id


def attribute_name(label: str) -> str:
    """Such that `fm:` and it make a name in SPARQL."""
    return "_".join(re.findall(r"\w+(?:-\w+)*", label.lower())) or "column"
