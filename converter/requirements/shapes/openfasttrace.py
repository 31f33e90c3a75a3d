"""OpenFastTrace's `req~name~1` on a line below its title, with `Needs`, `Covers`, `Depends` and `Tags`."""

import re
from collections.abc import Iterator

from converter.requirements.shapes.excerpt import Excerpt, StatedLink
from converter.requirements.shapes.outline import LIST_MARKER, Outline

ITEM_ID = re.compile(r"([a-zA-Z]+~[^\W\d_][\w.-]*)~(\d{1,9})")

_ID_LINE = re.compile(rf"`?{ITEM_ID.pattern}`?\s*(?:<a [^<>]*>\s*</a>\s*)?$")
_KEYWORD = re.compile(r"(Needs|Covers|Depends|Tags|Status):\s*(.*)")


def find(page: Outline, id_regex: str | None) -> Iterator[Excerpt]:
    openings = dict(_id_lines(page)) if "~" in page.text else {}
    above = {heading.below: heading for heading in page.headings}
    indexes, previous_end = list(openings), 0
    for index, following in zip(indexes, [*indexes[1:], len(page.lines)], strict=False):
        start = index
        while start and start not in above and not page.visible[start - 1].strip():
            start -= 1
        heading = above.get(start)
        start = heading.index if heading else index
        end = page.trimmed(index, min(following, page.section_end(index)))
        text, attributes, links = _fields(page, index + 1, end)
        opening = [f"# {heading.text}" if heading else "", *[""] * (index - start)]
        # Some write the text above the ID.
        section = page.heading_above(index)
        if section and not heading and not "".join(text).strip() and section.index >= previous_end:
            start = section.index
            opening = [page.under(section, section.text, index), ""]
        previous_end = end
        attributes.insert(0, ("revision", openings[index][2]))
        body = "\n".join(opening + text)
        yield Excerpt(openings[index][1], start + 1, end, body, "~", "", tuple(attributes), tuple(links))


def _id_lines(page: Outline) -> Iterator[tuple[int, re.Match[str]]]:
    is_on = True
    for index, line in enumerate(page.lines):
        if "oft:o" in line:
            is_on = "oft:on" in line or (is_on and "oft:off" not in line)
        elif is_on and (match := _ID_LINE.match(page.visible[index])):
            yield index, match


def _fields(page: Outline, start: int, end: int) -> tuple[list[str], list[tuple[str, str]], list[StatedLink]]:
    """The lines of text, blank where a keyword or one of its values stands, and those values."""
    text, attributes, links = [], [], []
    name = ""
    for index in range(start, end):
        line = page.visible[index]
        if keyword := _KEYWORD.match(line):
            name, values = keyword[1].lower(), keyword[2]
        elif name and (marker := LIST_MARKER.match(line)):
            values = line[marker.end() :]
        else:
            name = "" if page.lines[index].strip() else name
            text.append(page.lines[index].removeprefix("Description:"))
            continue
        text.append("")
        if name not in ("covers", "depends"):
            attributes += [(name, value.strip(" `")) for value in values.split(",") if value.strip()]
        else:
            targets = dict(ITEM_ID.findall(values))
            links += [StatedLink(name, target, index + 1, int(number)) for target, number in targets.items()]
    return text, attributes, links
