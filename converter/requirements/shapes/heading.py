"""A heading that opens with an ID, and all below it down to the next heading of its level."""

import re
from collections.abc import Iterator

from converter.requirements.shapes.excerpt import Excerpt
from converter.requirements.shapes.labels import opening_label
from converter.requirements.shapes.outline import Outline

_BEFORE_ID = re.compile(
    r"(?:\d+(?:\.\d+)*\.? +)?(?:(?i:requirement|anforderung|(?:user )?story|use case):? +)?"
)
# 3.1, A.2 and V3 number chapters, appendices and versions.
_SECTION_NUMBER = re.compile(r"\d|\w\.\d|[^\x00-\x7f]\d|V\d")


def find(page: Outline, id_regex: str | None) -> Iterator[Excerpt]:
    for heading in page.headings:
        label = opening_label(heading.text, id_regex) if id_regex else None
        label = label or opening_label(_BEFORE_ID.sub("", heading.text, count=1), id_regex)
        if label and (id_regex or not _SECTION_NUMBER.match(label.id)):
            end = page.trimmed(heading.below - 1, page.section_end(heading.index, heading.rank))
            body = page.under(heading, label.rest, end)
            yield Excerpt(label.id, heading.index + 1, end, body, "#", attributes=label.attributes)
