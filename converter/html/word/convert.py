"""Word files, which are known by their content, and the HTML that Word and wikis write for Word."""

import re

from converter.html.tree import Element, Tree
from converter.model.errors import InputError

WORD_SUFFIXES = (".doc", ".docx")
_WORD_STARTS = (b"\xd0\xcf\x11\xe0", b"PK\3\4", b"{\\rtf")
# A .docx with a password is no archive, but a stream of this name in the container of Word 97.
_ENCRYPTED_STREAM = "EncryptedPackage\0".encode("utf-16-le")
_ENCRYPTED = "this Word file is encrypted; save a copy without a password"
_WORD_PAGE = r"html[xmlns\:w]:not(:has(link[rel=stylesheet])), meta[name=ProgId i][content^=Word i]"
_MARKUP_START = re.compile(rb"\W{0,100}<")
_LIST_LEVEL = re.compile(r"mso-list:\s*l\d+ level([1-9])")
_NUMBERED = re.compile(r"\(?(\w+)[.)]|[\d.]+")
# The reader's only raw HTML. Code spans and escapes are matched so as to be skipped.
_RAW_HTML = re.compile(r'\\.|(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|(<a id="[^"]*"></a>|<br>)', re.DOTALL)


def is_word_file(content: bytes) -> bool:
    return content.startswith(_WORD_STARTS)


def word_text(content: bytes) -> str:
    import anydoc

    from converter.html.word.docx import prepared_docx

    is_archive = content.startswith(b"PK")
    content = prepared_docx(content) if is_archive else content
    try:
        kind = anydoc.format_from_bytes(content) or ("docx" if is_archive else "doc")
        if kind not in ("doc", "docx", "rtf", "odt"):
            raise InputError(f"this is a file of the type {kind}, not HTML or Word")
        # With any other `ocr`, the library may send a document to its makers' service.
        markdown = anydoc.to_markdown_bytes(content, kind, ocr="reject")
    except anydoc.EncryptedError:
        raise InputError(_ENCRYPTED) from None
    except anydoc.ResourceLimitError as error:
        raise InputError(f"this Word file is too large or too deeply nested once unpacked: {error}") from None
    except anydoc.ConvertError as error:
        if _ENCRYPTED_STREAM in content:
            raise InputError(_ENCRYPTED) from None
        raise InputError(f"this is a damaged Word file, or none at all: {error}") from None
    return _RAW_HTML.sub(lambda found: " " * (found[2] == "<br>") if found[2] else found[0], markdown).strip()


def refuse_other_formats(content: bytes) -> None:
    """For a file with Word's ending that is neither Word's own nor a whole page."""
    if b"<?mso-application" in content[:1000]:
        raise InputError("this is Word's XML format; save it as .docx")
    if not _MARKUP_START.match(content):
        raise InputError("this is a damaged Word file, or none at all")


def is_word_page(tree: Tree) -> bool:
    return tree.select_one(_WORD_PAGE) is not None


def make_word_lists(tree: Tree) -> None:
    """Word writes an item as a paragraph, with its level in its style and its bullet as text."""
    open_lists: list[Element] = []
    for item in tree.select("p[style*=mso-list]"):
        level, marker = _LIST_LEVEL.search(item.attr("style") or ""), item.select_one("[style*=Ignore]")
        if level is None or marker is None:
            continue
        before = item.previous_sibling
        while before is not None and not isinstance(before, Element) and not before.text.strip():
            before = before.previous_sibling
        del open_lists[int(level[1]) if open_lists and before == open_lists[0] else 0 :]
        number = _NUMBERED.fullmatch(marker.extract().text.strip())
        tag = "ol" if number else "ul"
        if len(open_lists) == int(level[1]) and open_lists[-1].tag != tag:
            open_lists.pop()
        if len(open_lists) < int(level[1]):
            new = Element(tag, {"start": (number and number[1]) or "1"})
            if open_lists:
                open_lists[-1].append(new)
            else:
                item.insert_before(new)
            open_lists.append(new)
        item.tag = "li"
        open_lists[-1].append(item.extract())
