"""A <pre> as a fenced block."""

import re
from itertools import islice

from converter.html.markdown.inline import fence_for
from converter.html.tree import Element, Text

_LANGUAGE = re.compile(r"(?:\blang(?:uage)?-|\bhighlight-(?:source-)?|\bbrush: ?)(?!default|none)([\w+#-]+)")
_NAMING_ATTRIBUTES = ("class", "data-syntaxhighlighter-params")  # the second is Confluence's


def code_block(pre: Element) -> str:
    code = code_of(pre)
    fence = fence_for(code, 3)
    return f"{fence}{language_of(pre)}\n{code}\n{fence}" if code.strip() else ""


def code_of(pre: Element) -> str:
    """Changes the element, so that its text has the line ends that a reader sees."""
    for element in pre.select("br"):
        element.replace_with(Text("\n"))
    for line in reversed(pre.select("div, p, li, tr")):
        following = line.next_sibling
        if not line.text.endswith("\n") and not (following and following.text.startswith("\n")):
            line.append(Text("\n"))
    return pre.text.replace("\r", "\n").strip("\n")


def language_of(pre: Element) -> str:
    near = [pre.select_one("code"), pre, *islice(pre.ancestors, 2)]
    names = (e.attr(name) or "" for e in near if isinstance(e, Element) for name in _NAMING_ATTRIBUTES)
    language = _LANGUAGE.search(" ".join(names))
    return language[1] if language else ""
