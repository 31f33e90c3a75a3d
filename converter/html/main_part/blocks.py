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
class Block:
    """A paragraph, a heading, a whole code block or table, or the loose text between such."""

    box: int
    nodes: list[Node]
    text: str
    linked: int  # how many of its characters are in links

    @property
    def is_link(self) -> bool:
        return self.linked > MOSTLY_LINKS * len(self.text)


@dataclass(frozen=True)
class Outline:
    boxes: list[Box]  # in the order of the page, so each comes after its parent
    blocks: list[Block]
    wordless: list[Box]  # the outermost elements that hold no block, but perhaps a picture


def outline_of(body: Element) -> Outline:
    block_elements = set(body.select(BLOCK_ELEMENTS))
    holders: set[Node] = {body}
    for element in block_elements:
        parent = element.parent
        while parent is not None and parent not in holders:
            holders.add(parent)
            parent = parent.parent
    boxes: list[Box] = []
    blocks: list[Block] = []
    wordless: list[Box] = []

    def add(box: int, nodes: list[Node], in_link: bool) -> None:
        strings: list[str] = []
        linked = 0
        for node in nodes:
            if isinstance(node, Element):
                strings += node.strings
                for link in node.iter_elements("a", include_self=True):
                    if link.attr("href") is not None:
                        linked += len(" ".join(link.text.split()))
            elif isinstance(node, Text):
                strings.append(node.data)
        if text := " ".join(" ".join(strings).split()):
            blocks.append(Block(box, nodes, text, len(text) if in_link else min(linked, len(text))))
        elif nodes[0] != boxes[box].element:
            loose = (node for node in nodes if isinstance(node, Element))
            wordless.extend(Box(node, node.tag, box, len(blocks), len(blocks)) for node in loose)

    def walk(element: Element, parent: int, in_link: bool) -> None:
        tag, number = element.tag, len(boxes)
        box = Box(element, tag, parent, len(blocks))
        boxes.append(box)
        in_link = in_link or (tag == "a" and element.attr("href") is not None)
        if element not in holders or tag == "pre" or (tag == "table" and not is_layout(element)):
            add(number, [element], in_link)
        else:
            loose: list[Node] = []
            for child in element:
                if isinstance(child, Element) and (child in block_elements or child in holders):
                    if loose:
                        add(number, loose, in_link)
                        loose = []
                    walk(child, number, in_link)
                elif loose or not (isinstance(child, Text) and child.data.isspace()):
                    loose.append(child)
            if loose:
                add(number, loose, in_link)
        box.end = len(blocks)
        if box.start == box.end and number:
            del boxes[number:]
            while wordless and wordless[-1].parent >= number:
                wordless.pop()
            wordless.append(box)

    walk(body, 0, False)  # the parser limits the depth to 512
    return Outline(boxes, blocks, wordless)
