"""Confluence's storage format, which is HTML with tags of its own, as plain HTML."""

from urllib.parse import quote

from converter.html.tree import Element, Text, Tree

_TARGETS = r"ri\:page, ri\:blog-post, ri\:attachment, ri\:url, ri\:space"
_TARGET_NAMES = ("ri:content-title", "ri:filename", "ri:value", "ri:space-key")
_SETTINGS = r"ac\:parameter:not([ac\:name=title]), ac\:adf-attribute, ac\:task-id, ac\:task-uuid"
_PLAIN_TAGS = {
    "ac:plain-text-body": "pre",
    "ac:task-list": "ul",
    "ac:task": "li",
    "ac:caption": "p",
    "ac:rich-text-body": "div",
    "ac:layout-cell": "div",
}


def make_plain_html(tree: Tree) -> None:
    for language in tree.select(r"ac\:parameter[ac\:name=language]"):
        if isinstance(language.parent, Element):
            language.parent.attrs["class"] = f"language-{language.text.strip()}"
    tree.remove(_SETTINGS)
    tree.remove(r"ac\:adf-node:has(~ ac\:adf-fallback)")  # which says the same in HTML
    for element in tree.select(", ".join(tag.replace(":", r"\:") for tag in _PLAIN_TAGS)):
        element.tag = _PLAIN_TAGS[element.tag]
    for status in tree.select(r"ac\:task-status"):
        status.replace_with(Text("☑ " if status.text.strip() == "complete" else "☐ "))
    for date in tree.select("time[datetime]:empty"):
        date.append(Text(date.attr("datetime") or ""))
    for image in tree.select(r"ac\:image"):
        image.insert(0, Element("img", {"src": _address(image), "alt": image.attr("ac:alt") or ""}))
    for link in tree.select(r"ac\:link"):
        if not link.text.strip() and not link.select_one("img"):
            link.append(Text(_target_name(link) or link.attr("ac:anchor") or ""))
        link.attrs["href"] = _address(link)
        link.tag = "a"


def _target_name(element: Element) -> str:
    target = element.select_one(_TARGETS)
    return next(filter(None, map(target.attr, _TARGET_NAMES)), "") if target else ""


def _address(element: Element) -> str:
    """A page is known only by its title, and an attachment by its file's name."""
    name, anchor = _target_name(element), element.attr("ac:anchor")
    address = name if element.select_one(r"ri\:url") else quote(name, safe="")
    return f"{address}#{anchor}" if anchor else address
