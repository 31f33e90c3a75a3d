"""Which of the IDs that open a file's rows, paragraphs and headings it defines, and which it mentions."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict

from converter.requirements.shapes import brackets
from converter.requirements.shapes.excerpt import Excerpt
from converter.requirements.shapes.labels import series_of
from converter.requirements.shapes.outline import Outline
from converter.requirements.shapes.wording import is_binding

_REPEATING_SECTION = re.compile(
    r"(?i)trace|matrix|mapping|coverage|overview|summary|index|status|history|change ?log|priorit|acceptance"
    r"|verification|übersicht|nachverfolg|abnahme|trazabilidad|rastreabilidade|受け入れ|追溯|验收"
)
# What a specification numbers beside its requirements.
_OTHER_THINGS = (
    r"(?:known |key |project |technical )?risks?|risi(?:ken|kos?)|riscos|riesgos|risques|риски"
    r"|リスク|风险|風險|리스크"
    r"|(?:open|unresolved) (?:questions|issues|points|items)|offene (?:fragen|punkte)"
    r"|questões (?:em aberto|abertas)|(?:preguntas|cuestiones) abiertas|未決事項|未解決事項"
    r"|assumptions|annahmen|premissas|supuestos|hypothèses|допущения|前提(?:条件)?|假设"
    r"|glossar[yi]?o?|references|(?:revision|document|change) history|milestones|stakeholders"
)
# The heading says nothing else: "Risk scoring" is a feature.
_SECTION_OF_OTHER_THINGS = re.compile(
    rf"(?i)[\W\d]*+(?:{_OTHER_THINGS})"
    rf"(?:(?: and | und | e | y | et |\W+|と|与)(?:{_OTHER_THINGS}|mitigations?|dependencies|対策))*"
    r"(?:\W*| \([^()]*\))"
)
_PLAIN_ID = re.compile(r"\D+[-_][\d._-]+[a-zA-Z]?|\D*\d{3}[\d._-]*[a-z]?|[\d.]+")


def definitions(page: Outline, found: list[Excerpt], is_id_fixed: bool) -> list[Excerpt]:
    """A file may list its IDs again in another form or section: as an overview, or to trace them to tests."""
    found = _without_chapters(page, found)
    found = found if is_id_fixed else _without_other_things(page, found)
    repeating = page.lines_under(_REPEATING_SECTION.search)
    groups: dict[tuple[str, str, bool], list[Excerpt]] = defaultdict(list)
    for excerpt in found:
        # A table is judged as a whole, whatever series its rows are of.
        series = "" if excerpt.shape == "table" else series_of(excerpt.id)
        groups[excerpt.form, series, excerpt.line in repeating].append(excerpt)
    sections = [excerpt for excerpt in found if excerpt.shape == "heading"]
    enclosed = {line for each in sections for line in range(each.line + 1, each.end_line + 1)}

    def likelihood(group: list[Excerpt]) -> tuple[bool, bool, bool, bool, int]:
        has_text = sum("\n" in excerpt.body for excerpt in group) * 2 > len(group)
        is_section = group[0].shape == "heading" and has_text
        return (
            len(group) > 1,
            is_section or is_binding([each.body for each in group]),
            is_section,
            group[0].line not in repeating,
            sum(len(each.body) + len(each.title) for each in group),
        )

    def is_text(group: list[Excerpt]) -> bool:
        """AC-1, AC-2 count afresh under each requirement or story."""
        if 3 * len({each.id for each in group}) > 2 * len(group):
            return False
        is_beside_others = len(group) < len(found) and not is_binding([each.body for each in group])
        return is_beside_others or all(each.line in enclosed for each in group)

    defined: set[str] = set()
    kept = []
    for group in (
        sorted(groups.values(), key=likelihood, reverse=True) if len(groups) > 1 else groups.values()
    ):
        ids = {excerpt.id for excerpt in group}
        if is_text(group) or 2 * len(ids & defined) >= len(ids):
            continue
        # A table of other columns may define further items, but what it repeats is a mention.
        kept += [excerpt for excerpt in group if excerpt.id not in defined]
        defined |= ids
    return kept if is_id_fixed else _in_series(kept)


def _without_chapters(page: Outline, found: list[Excerpt]) -> list[Excerpt]:
    """The ID in a file's one title is the document's, and C1.2 above the rows 1.2.1, 1.2.2 is a chapter's."""
    titles = [each.index + 1 for each in page.headings if each.rank == 1]
    rows = [excerpt for excerpt in found if excerpt.shape == "table"]

    def is_chapter(heading: Excerpt) -> bool:
        if [heading.line] == titles and len(found) > 1:
            return True
        below = bisect_right(rows, heading.line, key=lambda row: row.line)
        if below == len(rows) or rows[below].line > heading.end_line or re.search("[-_]", heading.id):
            return False
        own, inner = (re.findall(r"\d+", each.id) for each in (heading, rows[below]))
        return len(inner) > len(own) and inner[: len(own)] == own

    return [excerpt for excerpt in found if excerpt.shape != "heading" or not is_chapter(excerpt)]


def _without_other_things(page: Outline, found: list[Excerpt]) -> list[Excerpt]:
    """Under "Risks" only a series counts that is worded as requirements, or goes on elsewhere in the file."""
    aside = page.lines_under(_SECTION_OF_OTHER_THINGS.fullmatch)
    if not aside or is_binding([excerpt.body for excerpt in found if excerpt.line in aside]):
        return found
    elsewhere = {series_of(excerpt.id) for excerpt in found if excerpt.line not in aside}
    return [excerpt for excerpt in found if series_of(excerpt.id) in elsewhere]


def _in_series(excerpts: list[Excerpt]) -> list[Excerpt]:
    """Alone of its kind, S3 or TLS_AES_256_GCM_SHA384 is a name, while FR-1 is an ID.

    Among many IDs with letters, a few bare numbers are those of versions or steps.
    """
    sizes = Counter(series_of(excerpt.id) for excerpt in excerpts)
    if 4 * sizes[""] < len(excerpts):
        excerpts = [excerpt for excerpt in excerpts if series_of(excerpt.id)]
    return [
        excerpt
        for excerpt in excerpts
        if excerpt.shape == "table"
        or excerpt.form == brackets.FORM
        or sizes[series_of(excerpt.id)] > 1
        or _PLAIN_ID.fullmatch(excerpt.id)
    ]
