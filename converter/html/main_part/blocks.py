"""A page cut into blocks of text, and the elements that hold them."""

from dataclasses import dataclass

from converter.html.layout import BLOCK_ELEMENTS, is_layout
from converter.html.tree import Element, Node, Text

MOSTLY_LINKS = 0.8  # of the characters


@dataclass(slots=True)
class Box:
    """An element that holds blocks[start:end]."""

    element: Element
    tag: str
    parent: int  # the body is box 0, and its own parent
    start: int
    end: int = 0


@dataclass(slots=True)
class PageBlock:
    """A paragraph, a heading, a whole code block or table, or the loose text between such."""

    box: int
    nodes: list[Node]
    text: str
    linked: int  # how many of its characters are in links

    @property
    def is_link(self) -> bool:
        return self.linked > MOSTLY_LINKS * len(self.text)


@dataclass(frozen=True)
class PageOutline:
    boxes: list[Box]  # in the order of the page, so each comes after its parent
    blocks: list[PageBlock]
    wordless: list[Box]  # the outermost elements that hold no block, but perhaps a picture


def outline_of(body: Element) -> PageOutline:
    cutter = _Cutter(body)
    cutter.walk(body, 0, in_link=False)  # the parser limits the depth to 512
    return PageOutline(cutter.boxes, cutter.blocks, cutter.wordless)


class _Cutter:
    def __init__(self, body: Element) -> None:
        self.boxes: list[Box] = []
        self.blocks: list[PageBlock] = []
        self.wordless: list[Box] = []
        block_elements = body.select(BLOCK_ELEMENTS)
        self._holders: set[Node] = {body}  # of block elements
        for element in block_elements:
            parent = element.parent
            while parent is not None and parent not in self._holders:
                self._holders.add(parent)
                parent = parent.parent
        self._box_elements = self._holders.union(block_elements)

    def walk(self, element: Element, parent: int, in_link: bool) -> None:
        tag, number = element.tag, len(self.boxes)
        box = Box(element, tag, parent, len(self.blocks))
        self.boxes.append(box)
        in_link = in_link or (tag == "a" and element.attr("href") is not None)
        if element not in self._holders or tag == "pre" or (tag == "table" and not is_layout(element)):
            if text := " ".join(" ".join(element.stripped_strings).split()):
                self._add(number, [element], text, in_link)
        else:
            loose: list[Node] = []
            for child in element:
                if isinstance(child, Text):
                    if loose or not child.data.isspace():
                        loose.append(child)
                elif not isinstance(child, Element):
                    continue
                elif child in self._box_elements:
                    if loose:
                        self._add_loose(number, loose, in_link)
                        loose = []
                    self.walk(child, number, in_link)
                else:
                    loose.append(child)
            if loose:
                self._add_loose(number, loose, in_link)
        box.end = len(self.blocks)
        if box.start == box.end and number:
            del self.boxes[number:]
            while self.wordless and self.wordless[-1].parent >= number:
                self.wordless.pop()
            self.wordless.append(box)

    def _add_loose(self, box: int, nodes: list[Node], in_link: bool) -> None:
        strings = [node.text if isinstance(node, Text) else " ".join(node.stripped_strings) for node in nodes]
        if text := " ".join(" ".join(strings).split()):
            self._add(box, nodes, text, in_link)
        else:
            place = len(self.blocks)
            self.wordless += [Box(n, n.tag, box, place, place) for n in nodes if isinstance(n, Element)]

    def _add(self, box: int, nodes: list[Node], text: str, in_link: bool) -> None:
        linked = len(text) if in_link else 0
        for node in () if in_link else nodes:
            for link in node.iter_elements("a", include_self=True):
                if link.attr("href") is not None:
                    linked += len(" ".join(link.text.split()))
        self.blocks.append(PageBlock(box, nodes, text, min(linked, len(text))))
