"""Maps the values that an XPath selects, and changes no other byte.

lxml selects, the original text is spliced, and lxml reads the result again to confirm it. A tree takes about
ten times its document's size, so a large document is taken in pieces where the XPath allows it, and each
step lets go of its tree before the next begins.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from sys import intern
from typing import Any, NamedTuple

from lxml import etree

from converter.model.documents import Content, Document, Rewritten
from converter.model.errors import InputError, UsageError
from converter.model.wrappers import edit_cell
from converter.xml.controls import with_controls
from converter.xml.parsing import WHITE_SPACE, Element, parse, text_of
from converter.xml.pieces import PIECE_SIZE, names_kept_whole, pieces_of
from converter.xml.prolog import encoding_of
from converter.xml.splicing import Change, decoded_exactly, spliced, with_items
from converter.xml.xpath import Selector


@dataclass(frozen=True)
class Migration:
    selector: Selector
    new_values: Mapping[str, str]


# An element with an attribute's name, or with one text node's run, or with neither for all its own text.
_Place = tuple[Element, str | None, int | None]


class _Runs(NamedTuple):
    """An element's own text, in the runs before, between and after its children."""

    texts: list[str]
    after: dict[Element, int]  # the run that follows each child
    has_entity: bool
    has_elements: bool


_RunsOf = Callable[[Element], _Runs]


def _runs(element: Element) -> _Runs:
    return _Runs(
        [element.text or "", *(child.tail or "" for child in element)],
        {child: run for run, child in enumerate(element, 1)},
        any(child.tag is etree.Entity for child in element),
        next(element.iterchildren(etree.Element), None) is not None,
    )


def _remembered_runs() -> _RunsOf:
    """For one tree. An XPath may select each of an element's many runs."""
    return lru_cache(maxsize=1024)(_runs)


def map_values(migration: Migration, document: Document) -> Rewritten:
    """The details are the values that the XPath found, mapped or not."""
    content = document.content or ""
    found: list[str] = []
    has_xml = False

    def edit(piece: bytes | str) -> Content:
        nonlocal has_xml
        if piece is not content and piece.lstrip()[:1] not in ("<", b"<", "\ufeff", b"\xef"):
            return None  # another string of a wrapper
        has_xml = True
        return (_mapped_in_pieces if len(piece) > PIECE_SIZE else _mapped)(migration, piece, found)

    changed = edit_cell(content, edit)
    if not has_xml:
        changed = edit(content)  # XML in UTF-32 passes for binary data; the rest is malformed
    return Rewritten(changed, found)


def _mapped_in_pieces(migration: Migration, content: bytes | str, found: list[str]) -> Content:
    encoding = encoding_of(content) if isinstance(content, bytes) else None

    def like_content(text: str) -> Any:
        return text.encode(encoding) if encoding else text

    found_before, parts, is_changed = len(found), [], False
    if kept_whole := names_kept_whole(migration.selector.written):
        try:
            text = content if isinstance(content, str) else decoded_exactly(content, encoding or "")
            for piece in pieces_of(text, kept_whole):
                before, own, after = map(like_content, piece)
                changed = _mapped(migration, before + own + after, found)
                parts.append(own if changed is None else changed[len(before) : len(changed) - len(after)])
                is_changed |= changed is not None
            return like_content("").join(parts) if is_changed else None
        except InputError:
            del found[found_before:]  # only the whole document tells the line and column of a fault
    return _mapped(migration, content, found)


def _mapped(migration: Migration, content: bytes | str, found: list[str]) -> Content:
    changes, size = _find_changes(migration, content, found)
    if not changes:
        return None
    changed = spliced(content, changes)
    _confirm(changed, changes, size)
    return changed


def _find_changes(migration: Migration, content: bytes | str, found: list[str]) -> tuple[list[Change], int]:
    """The changes in the order of their elements, and the number of all elements."""
    root = parse(content)
    nodes = selected_nodes(migration.selector, root)
    # By element: the attribute's position, the run and the new value.
    due: dict[Element, list[tuple[int | None, int | None, str]]] = {}
    runs_of = _remembered_runs()
    nodes.reverse()
    while nodes:
        element, attribute, run = _place(nodes.pop(), migration.selector, runs_of)
        old = _value(element, attribute, run, runs_of)
        if not old and not attribute and runs_of(element).has_elements:
            continue  # it holds other elements, and not an empty value
        found.append(intern(old))
        if (new := migration.new_values.get(old, old)) != old:
            position = element.keys().index(attribute) if attribute else None
            due.setdefault(element, []).append((position, run, new))
    if not due:
        return [], 0
    changes: list[Change] = []
    for number, element in enumerate(root.iter(etree.Element)):
        if element in due:
            changes += [(number, *change) for change in due.pop(element)]
    if due:
        raise InputError("the value stands in an entity's declaration, where it cannot be changed")
    return changes, number + 1


def mapped_values(migration: Migration, document: Document) -> list[str | None]:
    """The values that the XPath finds, with None for each that the map leaves alone."""
    found = map_values(migration, document).details
    return [old if migration.new_values.get(old, old) != old else None for old in found]


def selected_nodes(selector: Selector, root: Element) -> list[Any]:
    nodes = selector.select(root)
    if not isinstance(nodes, list):
        raise _unchangeable(selector)
    return nodes


def _unchangeable(selector: Selector) -> UsageError:
    return UsageError(f"{selector.written} must select elements, attributes or text")


def _place(node: Any, selector: Selector, runs_of: _RunsOf) -> _Place:
    if isinstance(getattr(node, "tag", None), str):
        return node, None, None
    if not isinstance(node, str):
        raise _unchangeable(selector)
    result: Any = node
    owner = result.getparent()
    if result.is_attribute:
        return owner, result.attrname, None
    element = owner.getparent() if result.is_tail else owner
    runs = runs_of(element)
    run = runs.after[owner] if result.is_tail else 0
    # Beside an entity, a text node is only a part of the value.
    return element, None, None if runs.has_entity else run


def _value(element: Element, attribute: str | None, run: int | None, runs_of: _RunsOf) -> str:
    if attribute:
        text = element.get(attribute)
    elif next(iter(element), None) is None:  # len() would count all children
        text = element.text
    elif runs_of(element).has_entity:
        text = text_of(element)
    else:
        runs = runs_of(element).texts
        text = "".join(runs) if run is None else runs[run]
    return with_controls((text or "").strip(WHITE_SPACE), element)


def _confirm(changed: bytes | str, changes: list[Change], size: int) -> None:
    elements = enumerate(parse(changed).iter(etree.Element), 1)
    reached, runs_of = 0, _remembered_runs()
    for (_, position, run, new), numbered in with_items(changes, elements):
        if numbered is None:
            raise _touches_more()
        reached, element = numbered
        if _value(element, None if position is None else element.keys()[position], run, runs_of) != new:
            raise _touches_more()
    if reached + sum(1 for _ in elements) != size:
        raise _touches_more()


def _touches_more() -> InputError:
    return InputError("the value cannot be changed without touching what surrounds it")
