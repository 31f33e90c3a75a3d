"""What MyST's directives and roles show."""

import re
from typing import Literal

from converter.requirements.markup.edits import literal

DIRECTIVE = re.compile(r"\{(?P<name>[a-z][\w:-]*)\}\s*(?P<argument>.*)")
# They follow the line that opens a directive.
OPTIONS = re.compile(
    r"(?:\n[ \t]*:[\w-]+:(?: .*)?(?=\n|\Z))+|\n[ \t]*---(?:\n[\w -].*){1,50}?\n[ \t]*---(?=\n)"
)

_CODE = re.compile(
    r".*code.*|math|mermaid|uml|plantuml|graphviz|dot|csv-table|eval-rst|doctest|r|python|julia"
)
_UNSEEN = re.compile(r"toctree|contents|(?:literal)?include|index|meta|raw|comment|todo|bibliography|auto\w+")
_WITHOUT_CAPTION = re.compile(r"figure.*|image|only|container|div|class|grid.*|tab-set|video|youtube")
_ELEMENT_OF_ROLE = {
    **dict.fromkeys(["sup", "superscript"], "sup"),
    **dict.fromkeys(["sub", "subscript"], "sub"),
    **dict.fromkeys(["del", "strike"], "del"),
}
_LABEL = re.compile(r"(.+?) ?<[^<>]+>")


def holds(directive: str) -> Literal["prose", "code", "nothing"]:
    return "code" if _CODE.fullmatch(directive) else "nothing" if _UNSEEN.fullmatch(directive) else "prose"


def directive_caption(directive: str, argument: str) -> str:
    is_setting = _WITHOUT_CAPTION.fullmatch(directive) or holds(directive) != "prose"
    return "" if is_setting else argument


def role_markup(role: str, content: str) -> str:
    """For {role}`content`, or {role}`label <target>`."""
    content = " ".join(content.split())
    if element := _ELEMENT_OF_ROLE.get(role):
        return f"<{element}>{literal(content)}</{element}>"
    labelled = _LABEL.fullmatch(content)
    return literal(labelled[1] if labelled else content)
