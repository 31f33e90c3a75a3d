"""The search of a static site: a page, and the texts that its script looks through."""

import json
import unicodedata
from collections.abc import Callable

from converter.graph.build import Build
from converter.graph.requirements import requirements
from converter.model.spellings import spellings
from converter.model.vocabulary import DCTERMS, RQ
from converter.site.rendering import render
from converter.site.visit import View, Visit

SEARCH = "search"
SEARCH_INDEX = "static/search-index.js"

# What a reader may type though no text has it: Latin letters with accents, and typographic marks.
_TYPED = "".join(map(chr, [*range(0xA0, 0x180), *range(0x2010, 0x2020)]))


def show(build: Build, visit: Visit) -> View:
    return render("search.html", build, visit, language=visit.language)


def index_script(build: Build, folder_of: Callable[[str], str]) -> str:
    """A script, since a page that is opened from disk may not load JSON."""
    entries = [
        {"id": each.id, "source": each.source, "folder": folder_of(each.iri), **_texts(build, each.iri)}
        for each in requirements(build)
    ]
    listed = unicodedata.normalize("NFC", ",\n".join(map(_as_json, entries)))
    known = _as_json(_spellings(listed))
    return f'const searchIndex = {{"spellings": {known}, "entries": [\n{listed}\n]}};\n'


def _texts(build: Build, iri: str) -> dict[str, dict[str, str]]:
    requirement = build.subject(iri)
    texts = requirement.texts(RQ.hasContent)
    for part in requirement.linked(DCTERMS.hasPart):
        if part.is_a(RQ.Part):
            for language, text in part.texts(RQ.hasContent).items():
                texts[language] = f"{texts.get(language, '')}\n{part.name}: {text}"
    return {"titles": requirement.texts(DCTERMS.title), "texts": texts}


def _spellings(text: str) -> dict[str, list[str]]:
    """The server's spellings of each character, such as `oe` and `o` for `Ö`: the script has no rules."""
    used = "".join(set(text + _TYPED))
    characters = sorted(each for each in {*used, *used.upper(), *used.lower()} if not each.isascii())
    return {each: spelt for each in characters if (spelt := spellings(each)) != [each]}


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
