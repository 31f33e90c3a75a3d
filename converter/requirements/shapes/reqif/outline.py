"""The specifications of a ReqIF file as one document: their headings, and where each requirement stands."""

from collections.abc import Iterator, Mapping

from converter.requirements.files import Entry, Listing
from converter.requirements.shapes.reqif.content import Content, Specification
from converter.requirements.shapes.reqif.xhtml import escaped

_LOWEST_RANK = 6


def listing_of(content: Content, ids: Mapping[str, str], headings: Mapping[str, tuple[str, str]]) -> Listing:
    """`ids` and `headings`, with their title and Markdown, are by IDENTIFIER."""
    blocks: list[str] = []
    entries: list[Entry] = []
    line = 1

    def add(markdown: str) -> None:
        nonlocal line
        if markdown:
            blocks.append(markdown)
            line += markdown.count("\n") + 2

    top = 1 if len(content.specifications) == 1 else 2
    add(_heading(1, content.title) if top == 2 else "")
    for specification in content.specifications:
        add(_heading(top, specification.name))
        for identifier, above in with_ancestors(specification):
            if identifier in ids:
                entries.append(Entry(ids[identifier], line, line))
                add(f'{{% include "{ids[identifier]}" %}}')
            elif identifier in headings:
                title, text = headings[identifier]
                add(_heading(top + 1 + sum(each in headings for each in above), title))
                add(text)
    return Listing(tuple(entries), 0, "\n\n".join(blocks) + "\n")


def parents_in(specification: Specification, ids: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """(child, parent), as IDENTIFIERs: a requirement, and the nearest one that it stands under."""
    for identifier, above in with_ancestors(specification):
        if identifier in ids and (parent := next((each for each in reversed(above) if each in ids), None)):
            yield identifier, parent


def with_ancestors(specification: Specification) -> Iterator[tuple[str, list[str]]]:
    above: list[str] = []
    for identifier, depth in specification.nodes:
        del above[depth:]
        yield identifier, above
        above.append(identifier)


def _heading(rank: int, title: str) -> str:
    return f"{'#' * min(rank, _LOWEST_RANK)} {escaped(title)}" if title else ""
