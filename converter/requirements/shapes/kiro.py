"""Kiro's `### Requirement 3`, whose numbered acceptance criteria are its children 3.1, 3.2 …"""

import re
from collections.abc import Iterator

from converter.requirements.shapes.excerpt import Excerpt
from converter.requirements.shapes.outline import Outline
from converter.requirements.shapes.paragraph import list_item_end

_HEADING = re.compile(
    r"(?i)(?:requirement|anforderung|requisito|requerimiento|exigence|требование|要件|要求|需求|요구사항)"
    r" ?(\d+(?:\.\d+)*[a-z]?)(?![\w.]\w)[\s:：.–—-]*(.*)"
)
# In Kiro's own folder, the word may be of any language, or missing.
_ANY_WORD = re.compile(r"(?:[^\W\d_]{1,20} ){0,3}(\d+(?:\.\d+)*)(?![\w.]\w)[\s:：.–—-]*(.*)")
_KIRO_FILE = re.compile(r"\.kiro/specs/.+/requirements[^/]*$")
_CRITERION = re.compile(r" {0,2}(?:\d+\.(?=\d))*(\d+[a-z]?)(?:[.)]|(?<=\.\d)|(?<=\.\d\d)) +(.*)")


def find(page: Outline, id_regex: str | None) -> Iterator[Excerpt]:
    headings = {each: match for each in page.headings if (match := _HEADING.match(each.text))}
    if not headings and _KIRO_FILE.search(page.path):
        headings = {
            each: match for each in page.headings if each.rank == 3 and (match := _ANY_WORD.match(each.text))
        }
    indexes = {heading.index for heading in headings}
    for heading, match in headings.items():
        end = page.trimmed(heading.below - 1, page.section_end(heading.index, heading.rank))
        yield Excerpt(match[1], heading.index + 1, end, page.under(heading, match[2], end), "kiro")
        numbers: set[str] = set()
        for index in range(heading.below, end):
            if index in indexes:
                break
            if criterion := _CRITERION.match(page.visible[index]):
                # A list typed as 1. 1. 1. is shown counting on.
                numbers.add(number := str(len(numbers) + 1) if criterion[1] in numbers else criterion[1])
                last = page.trimmed(index, list_item_end(page, index, page.section_end(index)))
                last = next((n for n in range(index + 1, last) if _CRITERION.match(page.visible[n])), last)
                body = "\n".join([criterion[2], *page.lines[index + 1 : last]])
                yield Excerpt(f"{match[1]}.{number}", index + 1, last, body, "kiro")
