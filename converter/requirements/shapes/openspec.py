"""OpenSpec's `### Requirement: Sort by name`, with its scenarios. The name is the ID: `sort-by-name`."""

import re
from collections.abc import Iterator

from converter.requirements.shapes.excerpt import Excerpt
from converter.requirements.shapes.labels import opening_label
from converter.requirements.shapes.outline import Outline

_HEADING = re.compile(r"Requirement[:：]\s*(.*\w.*)")


def find(page: Outline, id_regex: str | None) -> Iterator[Excerpt]:
    for heading in page.headings:
        if not (match := _HEADING.match(heading.text)):
            continue
        label = opening_label(match[1], id_regex)
        if label and label.has_separator and not label.id[0].isdigit():
            identifier, title = label.id, label.rest
        else:
            identifier, title = "-".join(re.findall(r"[^\W_]+", match[1].lower())), match[1]
        end = page.trimmed(heading.below - 1, page.section_end(heading.index, heading.rank))
        yield Excerpt(identifier or "_", heading.index + 1, end, page.under(heading, title, end), "openspec")
