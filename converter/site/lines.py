"""Leading to one line of a file: on its page, and on its git host."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import unquote

from converter.graph.build import Build
from converter.graph.places import Place
from converter.graph.subjects import Subject
from converter.model.iris import line_url
from converter.model.vocabulary import RQ
from converter.requirements.parser import text_tokens
from converter.site.addresses import page_address
from converter.site.languages import file_for
from converter.site.visit import Visit

_WORDS = ("text", "text_special", "code_inline")
_OWN_ANCHOR = re.compile(r"""(?:\b(?:id|name)=["']|\{#)([^"'}\s]+)""")


def first_line(file: Subject) -> int:
    return int(file.value(RQ.line) or 1)


def shown_lines(file: Subject) -> dict[int, str]:
    """Those that have an anchor: all but the blank ones."""
    lines = enumerate(file.value(RQ.markdown).split("\n"), first_line(file))
    return {number: text for number, text in lines if text.strip()}


def line_anchor(file: Subject, line: int) -> str:
    return f"{file.value(RQ.language)}-L{line}"


def line_of_fragment(build: Build, file: Subject, fragment: str) -> int:
    """Of the heading or anchor that a link's fragment names, or else 0."""
    return build.derived(_named_lines, file.iri).get(_slug(unquote(fragment)), 0) if fragment else 0


def _named_lines(build: Build, iri: str) -> dict[str, int]:
    """Found once, since a long file may have thousands of links to itself."""
    file = build.subject(iri)
    own = [(name, number) for number, text in shown_lines(file).items() for name in _OWN_ANCHOR.findall(text)]
    return {_slug(name): number for name, number in reversed([*own, *_heading_names(file)])}


def _heading_names(file: Subject) -> Iterator[tuple[str, int]]:
    """As git hosts name them: the second "Scope" is `scope-1`."""
    seen: Counter[str] = Counter()
    for opening, heading in pairwise(text_tokens(file.value(RQ.markdown))):
        if opening.type == "heading_open" and opening.map:
            name = _slug("".join(each.content for each in heading.children or () if each.type in _WORDS))
            yield f"{name}-{seen[name]}" if seen[name] else name, first_line(file) + opening.map[0]
            seen[name] += 1


def _slug(text: str) -> str:
    return re.sub(r"[^\w -]", "", text.strip().casefold()).replace(" ", "-")


def place_address(build: Build, visit: Visit, place: Place) -> str:
    """The page that shows this very file, at the line if it has that."""
    owner, file, line = place
    if file is owner:
        return page_address(build, visit, owner.iri)
    anchor = line_anchor(file, line) if line and line in build.derived(_anchored_lines, file.iri) else ""
    is_first = file_for(owner.sources(), visit.language).iri == file.iri
    language = visit.language if is_first else file.value(RQ.language)
    return page_address(build, visit, owner.iri, anchor, lang=language)


def _anchored_lines(build: Build, file: str) -> set[int]:
    """Found once, since each of a file's thousands of items leads to one of them."""
    return set(shown_lines(build.subject(file)))


def host_address(file: Subject, line: int) -> str:
    """Empty where the repository has no known address."""
    url = file.value(RQ.url)
    return line_url(url, line) if url and line else url
