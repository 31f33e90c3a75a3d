"""A source file as HTML, with its links leading to our pages and its includes in place."""

from collections import Counter
from urllib.parse import unquote, urljoin, urlsplit

from markupsafe import Markup

from converter.graph.build import Build
from converter.graph.subjects import Subject
from converter.model.vocabulary import DCTERMS, RQ
from converter.requirements.front_matter import split_front_matter
from converter.site.addresses import page_address
from converter.site.markdown import Surroundings, render_markdown
from converter.site.visit import Visit

# Includes can multiply. Past these limits a page links to a file instead of showing it.
MAX_DEPTH = 20
MAX_INCLUDES = 2_000
MAX_INCLUDED_CHARACTERS = 3_000_000


class FileRenderer:
    """Renders the files of one page."""

    def __init__(self, build: Build, visit: Visit) -> None:
        self._build = build
        self._visit = visit
        self._used: Counter[str] = Counter()

    def render(self, file: Subject, within: tuple[str, ...] = ()) -> Markup:
        text = file.value(RQ.markdown)
        self._used.update(files=1, characters=len(text))
        references = {
            unquote(place.value(RQ.href)): place.value(RQ.target) for place in file.linked(RQ.hasReference)
        }
        includes = {place.value(RQ.href): place for place in file.linked(RQ.hasInclude)}

        def address_of(href: str) -> str | None:
            target = references.get(unquote(href), "")
            if self._build.has_subject(target):
                return page_address(self._build, self._visit, target)
            return _web_address(file.value(RQ.url), href)

        def included(href: str) -> Markup:
            return self._included(href, includes.get(href), (*within, file.iri))

        return render_markdown(split_front_matter(text).body, Surroundings(address_of, included))

    def _included(self, href: str, place: Subject | None, within: tuple[str, ...]) -> Markup:
        if not place or not (targets := place.linked(RQ.target)):
            return Markup('<div class="included absent">Included from elsewhere: {}</div>').format(href)
        target, path = targets[0], place.value(RQ.path)
        files = (file for owner in (target, *target.linked(DCTERMS.hasPart)) for file in owner.sources())
        file = next((file for file in files if file.value(RQ.path) == path), None)
        if file is None:
            return Markup('<div class="included absent">Missing: {}</div>').format(path or href)
        return Markup(
            '<div class="included {}"><a class="origin" href="{}">{}</a><div lang="{}">{}</div></div>'
        ).format(
            "document" if target.is_a(RQ.Document) else "requirement",
            page_address(self._build, self._visit, target.iri),
            target.name,
            text_language(file),
            self._reason_to_omit(file, within) or self.render(file, within),
        )

    def _reason_to_omit(self, file: Subject, within: tuple[str, ...]) -> str | None:
        if file.iri in within:
            return "Not shown again: this file includes itself."
        full = self._used["files"] > MAX_INCLUDES or self._used["characters"] > MAX_INCLUDED_CHARACTERS
        return "Too much to show in place: follow the link." if full or len(within) > MAX_DEPTH else None


def text_language(file: Subject) -> str:
    return file.value(RQ.contentLanguage) or file.value(RQ.language)


def _web_address(file_url: str, href: str) -> str | None:
    """A relative link means something only on the repository's host."""
    try:
        address = urljoin(file_url, href)
        return address if urlsplit(address).scheme in ("http", "https", "mailto") else None
    except ValueError:
        return None
