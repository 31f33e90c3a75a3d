"""The paths that occur in a document, each as an XPath that selects what it counts."""

from collections import Counter
from collections.abc import Iterator

from lxml import etree

from converter.xml.parsing import WHITE_SPACE, Element

# What names the value in a name/value pair, as an attribute or a child.
_LABELS = ("name", "key", "Name", "Key", "android:name")
_LONGEST_LABEL = 100
_XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"


def count_paths(root: Element) -> Counter[str]:
    return Counter(_paths(root, f"/{_name(root)}", None))


def _paths(element: Element, plain: str, paired: str | None) -> Iterator[str]:
    """`paired` is the path with the name of each pair on the way, if there is any."""
    # Without their values: lxml searches all attributes for each of them.
    attributes = {_attribute_name(element, name): name for name in element.attrib}
    children = [(_name(child), child) for child in element.iterchildren(etree.Element)]
    label, test = _label(element, attributes, children) if element.getparent() is not None else (None, "")
    if label:
        paired = (paired or plain) + test
    yield plain
    if paired and not children and (not label or len(attributes) == 1 or (element.text or "").strip()):
        yield paired
    for name in attributes:
        yield f"{plain}/@{name}"
        if paired and f"@{name}" != label:
            yield f"{paired}/@{name}"
    key = None
    is_key_list = len(children) % 2 == 0 and {name for name, _ in children[::2]} == {"key"}
    for name, child in children:
        if key:  # as in a property list: a key, then its value
            child_paired: str | None = (
                f"{paired or plain}/key[normalize-space()={key}]/following-sibling::*[1]"
            )
        else:
            child_paired = paired and (None if name == label or is_key_list else f"{paired}/{name}")
        yield from _paths(child, f"{plain}/{name}", child_paired)
        key = _literal(child.text) if is_key_list and not label and not key else None


def _label(
    element: Element, attributes: dict[str, str], children: list[tuple[str, Element]]
) -> tuple[str | None, str]:
    names = [name for name, _ in children]
    for label in _LABELS:
        value = element.get(attributes[label]) if label in attributes else None
        if value and (literal := _literal(value)) and literal[1:-1] == value:
            return f"@{label}", f"[@{label}={literal}]"
        is_pair = names.count(label) == 1 and {"value", "Value"} & set(names)
        if is_pair and (literal := _literal(text := children[names.index(label)][1].text)):
            return label, f"[{label if literal[1:-1] == text else f'normalize-space({label})'}={literal}]"
    return None, ""


def _literal(text: str | None) -> str | None:
    words = " ".join(
        filter(None, (text or "").translate(dict.fromkeys(map(ord, WHITE_SPACE), " ")).split(" "))
    )
    quote = next((mark for mark in "'\"" if mark not in words), None)
    return f"{quote}{words}{quote}" if quote and 0 < len(words) <= _LONGEST_LABEL else None


def _name(element: Element) -> str:
    local = element.tag.rpartition("}")[2]
    return f"{element.prefix}:{local}" if element.prefix else str(local)


def _attribute_name(element: Element, name: str) -> str:
    if not name.startswith("{"):
        return name
    namespace, _, local = name[1:].rpartition("}")
    prefixes = {uri: prefix for prefix, uri in element.nsmap.items() if prefix} | {_XML_NAMESPACE: "xml"}
    return f"{prefixes[namespace]}:{local}"
