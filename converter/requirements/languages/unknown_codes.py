"""Translations named by something that is no language code, as rule.gr.md is after Greece."""

import re
from collections import defaultdict
from collections.abc import Collection

from converter.model.findings import Finding
from converter.model.languages import LANGUAGE_OF_COUNTRY, language_tag, primary
from converter.requirements.conventions import Layout
from converter.requirements.identifiers import folded
from converter.requirements.languages.evidence import Reader
from converter.requirements.layout.folders import FolderLayout
from converter.requirements.layout.patterns import UnknownCode, is_markdown
from converter.requirements.layout.survey import Survey

_CODE = re.compile(r"(?<![^/._-])[a-zA-Z]{2,3}(?=/|\.\w+$)")
_SAMPLES = 5


def unknown_codes(found: Survey, layout: Layout, settled: Collection[str], read: Reader) -> list[UnknownCode]:
    """Such a name stands where a language does, in files that mostly have a twin in a known language.

    It is also a country's code, or its texts are in a new language, or say so: not so node.js.md.
    """
    if isinstance(layout, FolderLayout):
        stand_in, paths = next(iter(layout.folders), ""), found.others
    elif any("{lang}" in pattern for pattern in layout.patterns):
        stand_in, paths = "en", found.others + found.unmarked
    else:
        return []
    named: dict[str, dict[str, str]] = defaultdict(dict)  # code → path → ID
    for path in filter(is_markdown, paths):
        for match in _CODE.finditer(path):
            code = match[0].lower()
            place = layout.place(path[: match.start()] + stand_in + path[match.end() :])
            if place and place[2] and code not in settled and not language_tag(code):
                named[code][path] = place[0]
    known = set(map(folded, found.members)) if named else set()
    present = set(map(primary, found.languages))
    unknown = []
    for code, files in sorted(named.items()):
        twins = [path for path, identifier in files.items() if folded(identifier) in known]
        if 2 * len(twins) >= len(files) and (likely := _meaning(code, list(read(twins[:_SAMPLES])), present)):
            unknown.append(UnknownCode(code, twins[0], likely))
    return unknown


def _meaning(code: str, samples: list[tuple[str, bytes]], present: set[str]) -> str | None:
    if code in LANGUAGE_OF_COUNTRY:
        return LANGUAGE_OF_COUNTRY[code]
    stated = re.compile(rf"""(?im)^lang ?[:=] *["']?{code}\b""".encode())
    if len(code) == 3 and any(stated.search(content[:2000]) for _, content in samples):
        return code
    from converter.requirements.languages.default import languages_of_texts

    return next((language for language in languages_of_texts(samples)[:1] if language not in present), None)


def unknown_code_findings(layout: Layout, languages: Collection[str]) -> list[Finding]:
    return [
        Finding(
            "unknown-language",
            "warning",
            example,
            1,
            f"{code} is no known language code, so its files are not read: "
            f'set language_codes = {{ {code} = "{likely}" }}'
            + (f', and add "{likely}" to languages' if languages and likely not in languages else ""),
        )
        for code, example, likely in layout.unknown_codes
    ]
