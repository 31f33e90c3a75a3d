"""A table with a column of IDs: each row is an item, and its other columns are attributes."""

import re
from collections.abc import Iterator

from converter.requirements.shapes.excerpt import Excerpt, TableColumns
from converter.requirements.shapes.labels import NUMBER, Label, as_inline, opening_label
from converter.requirements.shapes.outline import Outline
from converter.requirements.shapes.wording import is_binding

_DELIMITER = re.compile(r"[\s|:]*-[-\s|:]*$")
_CELL_END = re.compile(r"(?<!\\)\|")
_ID_HEADER = re.compile(
    r"(?i)[#№]|.*\bid|identifi\w+|n[or°º]|number|nummer|kennung|ref|req\w*|c[oó]digo|код|編號|编号|番号|번호|"
)
_TEXT_HEADER = re.compile(
    r"(?i)(?:.* )?(?:descri\w+|beschreibung|statement|story|text"
    r"|описание|描述|说明|說明|説明|内容|概要|설명|내용)(?: .*)?"
)
_REQUIREMENT_HEADER = re.compile(
    r"(?i)(?:\w+ )?(?:requirements?|anforderung|exigence|requisito|требование|需求|要件)"
)
_TITLE_HEADER = re.compile(
    r"(?i)(?:\w+ )?(?:title|titel|titre|t[ií]tulo|name|nom|nombre|nome|summary|\w{0,4}(?:名|名称|名稱|명))"
)
_REMARK_HEADER = re.compile(
    r"(?i).*\b(?:acceptance|akzeptanz\w*|rationale|begründung|reason|notes?|comments?|verification|tests?)\b.*"
)
_OTHER_ID_HEADER = re.compile(
    r"(?i)(?:error|fehler|错误|錯誤|エラー|画面).*|versi[oó]n|versão|版本?|release|step|phase|sprint|week|milestone"
    r"|port|pin|term"
)
_MESSAGE_HEADER = re.compile(r"(?i)(?:error )?message|http(?: status)?")

_WORDED_ID = r"[A-Z]+(?:-[A-Z\d]+)+"

Row = tuple[int, list[str]]
LabelledRow = tuple[int, list[str], Label]


def find(page: Outline, id_regex: str | None) -> Iterator[Excerpt]:
    for header, rows in _tables(page) if "|" in page.text else ():
        names = [re.sub(r"\]\([^()]*\)|[*`\[]", "", name).strip(" .") for name in header]
        column, labelled = _id_column(names, rows, id_regex)
        is_worded = not (labelled or id_regex) and "ID" in names
        if is_worded:
            column, labelled = _id_column(names, rows, _WORDED_ID)
        if not labelled or (not id_regex and _is_about_other_things(names, column)):
            continue
        text, title = _text_columns(names, column, [cells for _, cells, _ in labelled])
        columns, form = TableColumns(tuple(header), column, text, title), "|".join(names)
        excerpts = [
            _excerpt(label, index + 1, tuple(cells), columns, form) for index, cells, label in labelled
        ]
        # Rows are numbered 1, 2, 3, or named in capitals, in tables of every kind.
        needs_verbs = is_worded or (not id_regex and excerpts[0].id.isdigit())
        if not needs_verbs or is_binding([each.body for each in excerpts]):
            yield from excerpts


def in_columns_of(leading: Excerpt, excerpt: Excerpt) -> Excerpt:
    """Headers are translated, so a translation's columns are matched by their place."""
    if not leading.columns or not excerpt.columns or leading.columns == excerpt.columns:
        return excerpt
    if (len(leading.cells), leading.columns.id) != (len(excerpt.cells), excerpt.columns.id):
        return excerpt
    columns, own = leading.columns, _attributes(excerpt.cells, excerpt.columns)
    beside_id = excerpt.title if excerpt.columns.title is None else ""
    return excerpt._replace(
        body=as_inline(excerpt.cells[columns.text]),
        title=beside_id if columns.title is None else excerpt.cells[columns.title],
        attributes=(*_attributes(excerpt.cells, columns), *excerpt.attributes[len(own) :]),
        columns=columns,
    )


def _excerpt(label: Label, line: int, cells: tuple[str, ...], columns: TableColumns, form: str) -> Excerpt:
    attributes = (*_attributes(cells, columns), *label.attributes)
    title = label.rest if columns.title is None else cells[columns.title]
    text = as_inline(cells[columns.text])
    return Excerpt(label.id, line, line, text, form, title, attributes, (), cells, columns)


def _attributes(cells: tuple[str, ...], columns: TableColumns) -> list[tuple[str, str]]:
    return [
        (name or f"column{place + 1}", cells[place])
        for place, name in enumerate(columns.headers)
        if place not in (columns.id, columns.text, columns.title)
    ]


def _tables(page: Outline) -> list[tuple[list[str], list[Row]]]:
    """Rows that a blank line or a comment cuts off still belong to the header above them."""
    tables: list[tuple[list[str], list[Row]]] = []
    lines, last = page.visible, -2
    for index, line in enumerate(lines):
        if "|" not in line:
            continue
        if index + 1 < len(lines) and "|" in lines[index + 1] and _DELIMITER.match(lines[index + 1]):
            tables.append((_cells(line), []))
            last = index + 1
        elif tables and index > last and (index == last + 1 or line.startswith("|")):
            width = len(tables[-1][0])
            tables[-1][1].append((index, (_cells(line) + [""] * width)[:width]))
            last = index
    return tables


def _cells(line: str) -> list[str]:
    line = line.strip().removeprefix("|")
    cells = [cell.replace("\\|", "|") for cell in _CELL_END.split(line)] if "\\" in line else line.split("|")
    return [cell.strip() for cell in (cells if cells[-1] else cells[:-1])]


def _id_column(names: list[str], rows: list[Row], id_regex: str | None) -> tuple[int, list[LabelledRow]]:
    """The first, unless that only counts the rows or an ID column beside it is called so."""
    best: tuple[int, list[LabelledRow]] = (0, [])
    for column, name in enumerate(names if len(names) > 1 else ()):
        is_named = _ID_HEADER.fullmatch(name)
        if column and not (name and is_named) and not (column == 1 and best[1]):
            continue
        labelled = [
            (index, cells, label)
            for index, cells in rows
            if (label := opening_label(cells[column], id_regex))
            and (
                id_regex
                or not NUMBER.fullmatch(label.id)
                or (not label.rest and (is_named or (label.marks[:1] == "*" and label.id.count(".") > 1)))
            )
        ]
        if labelled and 2 * len(labelled) >= sum(bool(cells[column]) for _, cells in rows):
            if not labelled[0][2].id.isdigit():
                return column, labelled if id_regex else _with_worded_ids(labelled, rows, column)
            best = best if best[1] else (column, labelled)
    return best


def _with_worded_ids(labelled: list[LabelledRow], rows: list[Row], column: int) -> list[LabelledRow]:
    """In the column of F-MAP-01 and F-MAP-02, F-MAP-ZOOM is an ID too."""
    if len(labelled) == len(rows):
        return labelled
    known = {index: label for index, _, label in labelled}
    starts = {label.id.partition("-")[0] for label in known.values()}
    for index, cells in rows:
        label = None if index in known else opening_label(cells[column], _WORDED_ID)
        if label and not label.rest and label.id.partition("-")[0] in starts:
            known[index] = label
    return [(index, cells, known[index]) for index, cells in rows if index in known]


def _is_about_other_things(names: list[str], id_column: int) -> bool:
    return bool(_OTHER_ID_HEADER.fullmatch(names[id_column])) or any(map(_MESSAGE_HEADER.fullmatch, names))


def _text_columns(names: list[str], id_column: int, rows: list[list[str]]) -> tuple[int, int | None]:
    """(text, title). Without a header that says so, the text is the column with the most in it."""
    others = [place for place in range(len(names)) if place != id_column]

    def named(header: re.Pattern[str]) -> list[int]:
        return [place for place in others if header.fullmatch(names[place])]

    def size(place: int) -> int:
        return sum(len(cells[place]) for cells in rows)

    remarks = named(_REMARK_HEADER)
    plain = [place for place in others if place not in remarks] or others
    stated = [place for place in named(_TEXT_HEADER) + named(_REQUIREMENT_HEADER) if place in plain]
    text = max(stated or plain, key=size)
    titles = [place for place in named(_TITLE_HEADER) + named(_REQUIREMENT_HEADER) if place != text]
    return text, titles[0] if titles else None
