"""The main text of a document as Markdown: choose the main part, then convert it."""

from typing import TYPE_CHECKING

from converter.html.fragment import has_code_in_cdata, is_page, parse_fragment, with_cdata_as_text
from converter.html.main_part.furniture import remove_furniture, remove_unread
from converter.html.markdown.page import to_markdown
from converter.html.markup import markup_of
from converter.html.tree import Element, Tree, parse, parse_text
from converter.html.word.convert import (
    is_word_file,
    is_word_page,
    make_word_lists,
    refuse_other_formats,
    word_text,
)
from converter.html.word.mhtml import page_in_mhtml
from converter.model.documents import Document
from converter.model.errors import InputError

if TYPE_CHECKING:
    from converter.html.main_part.model import Model


def main_text(
    document: Document,
    links: bool = False,
    selector: str | None = None,
    is_named_as_word: bool = False,
    model: "Model | None" = None,
) -> str:
    """Empty if there is none. A long page keeps its links and pictures only with `links`."""
    if isinstance(document.content, bytes) and is_word_file(document.content):
        return word_text(document.content)
    document = page_in_mhtml(document) or document
    tree, is_web_page = _parsed(document)
    if is_named_as_word and not is_web_page and isinstance(document.content, bytes):
        refuse_other_formats(document.content)
    base_url = tree.base_url(document.url or "")
    for box in tree.select("textarea") if selector else ():  # whoever names the main part wants all of it
        box.tag = "pre"
    remove_unread(tree)
    if is_named_as_word or is_word_page(tree):
        make_word_lists(tree)
        is_web_page = False
    part = _selected(tree, selector) if selector else remove_furniture(tree).select_one("body")
    if part and is_web_page and not selector:
        from converter.html.main_part.choice import is_short, main_part  # posts need no numpy

        links = links or is_short(part)
        part = main_part(tree, part, model)
    return to_markdown(part, base_url, links or not is_web_page) if part else ""


def _parsed(document: Document) -> tuple[Tree, bool]:
    """The tree, and whether it is a whole page."""
    content = document.content or ""
    tags = content if isinstance(content, str) else content.decode("latin-1")  # enough to see ASCII
    if is_page(tags) and not has_code_in_cdata(tags):
        return parse(document), True
    text = markup_of(document).text.removeprefix("\ufeff")
    source = with_cdata_as_text(text.encode(errors="replace").decode())
    return (parse_text(source), True) if is_page(source) else (parse_fragment(source), False)


def _selected(tree: Tree, selector: str) -> Element:
    matches = tree.select(selector)
    if not matches:
        raise InputError(f"nothing matches the selector {selector!r}")
    found = set(matches)
    outermost = [element for element in matches if found.isdisjoint(element.ancestors)]
    return Element("div", children=[Element("div", children=[element.extract()]) for element in outermost])
