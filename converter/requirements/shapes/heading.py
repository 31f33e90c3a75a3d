"""A heading that opens with an ID or stands above one, down to the next heading of its level."""

import re
from collections.abc import Iterator
from itertools import islice

from converter.requirements.shapes.excerpt import Excerpt
from converter.requirements.shapes.labels import Label, opening_label, without_kind
from converter.requirements.shapes.outline import Heading, Outline

_NUMBERING = re.compile(r"^\d+(?:\.\d+)*\.? +")
# 3.1, A.2 and V3 number chapters, appendices and versions.
_SECTION_NUMBER = re.compile(r"\d|\w\.\d|[^\x00-\x7f]\d|V\d")
# "**ID:** FR-1", also as a list item or as a row in a table of fields.
_ID_FIELD = re.compile(r"(?i)[-*_| ]*(?:(?:requirement|req\.?)[- ])?(?:id|identifier)[*_ ]*[:|][*_ ]*")
_FIELDS_SEARCHED = 3


def find(page: Outline, id_regex: str | None) -> Iterator[Excerpt]:
    for heading in page.headings:
        title = _NUMBERING.sub("", heading.text)
        label = opening_label(heading.text, id_regex) if id_regex else None
        label = label or opening_label(without_kind(title), id_regex)
        if label and _is_id(label, id_regex):
            yield _section(page, heading, label)
        elif heading.rank > 1 and (field := _id_field(page, heading, id_regex)):
            index, label = field
            section = _section(page, heading, label._replace(rest=title))
            lines = section.body.split("\n")
            if "|" not in page.lines[index]:
                lines[index - heading.index] = ""
            yield section._replace(body="\n".join(lines))


def _section(page: Outline, heading: Heading, label: Label) -> Excerpt:
    end = page.trimmed(heading.below - 1, page.section_end(heading.index, heading.rank))
    body = page.under(heading, label.rest, end)
    return Excerpt(label.id, heading.index + 1, end, body, "#", attributes=label.attributes)


def _is_id(label: Label, id_regex: str | None) -> bool:
    return bool(id_regex) or not _SECTION_NUMBER.match(label.id)


def _id_field(page: Outline, heading: Heading, id_regex: str | None) -> tuple[int, Label] | None:
    """With the index of its line."""
    below = (index for index in range(heading.below, page.section_end(heading.index)) if page.visible[index])
    for index in islice(below, _FIELDS_SEARCHED):
        if field := _ID_FIELD.match(page.visible[index]):
            label = opening_label(page.visible[index][field.end() :], id_regex)
            return (index, label) if label and not label.rest and _is_id(label, id_regex) else None
    return None
