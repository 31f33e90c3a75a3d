"""OpenFastTrace's `req~name~1` on a line below its title, with `Needs`, `Covers`, `Depends` and `Tags`."""

import re
from collections.abc import Iterator

from converter.requirements.shapes.excerpt import Excerpt, StatedLink
from converter.requirements.shapes.outline import LIST_MARKER, Outline

ITEM_ID = re.compile(r"([a-zA-Z]+~[^\W\d_][\w.-]*)~(\d{1,9})")

_ID_LINE = re.compile(rf"`?{ITEM_ID.pattern}`?\s*(?:<a [^<>]*>\s*</a>\s*)?$")
_KEYWORD = re.compile(r"(Needs|Covers|Depends|Tags|Status):\s*(.*)")
# `arch --> dsn : req~name~1` stands for an item arch~name~1 that covers that one and needs dsn.
_FORWARD = re.compile(rf"\b([a-zA-Z]++)\s*-->\s*([a-zA-Z]++(?:,\s*[a-zA-Z]++)*+)\s*:\s*{ITEM_ID.pattern}")


def find(page: Outline, id_regex: str | None) -> Iterator[Excerpt]:
    openings = dict(_id_lines(page)) if "~" in page.text else {}
    above = {heading.below: heading for heading in page.headings}
    indexes, previous_end = list(openings), 0
    for index, following in zip(indexes, [*indexes[1:], len(page.lines)], strict=False):
        if openings[index].re is _FORWARD:
            yield _forwarding_item(openings[index], index + 1)
            previous_end = index + 1
            continue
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
    is_on, is_in_list = True, False
    for index, (line, visible) in enumerate(zip(page.lines, page.visible, strict=True)):
        is_indented = line.startswith(("    ", "\t"))
        if line.strip() and not is_indented:
            is_in_list = bool(LIST_MARKER.match(line))
        # Indented lines are an example, unless they go on with a list.
        may_forward = "-->" in visible and (is_in_list or not is_indented)
        if "oft:o" in line:
            is_on = "oft:on" in line or (is_on and "oft:off" not in line)
        elif is_on and (match := _ID_LINE.match(visible) or (may_forward and _FORWARD.search(line))):
            yield index, match


def _forwarding_item(forward: re.Match[str], line: int) -> Excerpt:
    own_type, needs, covered, revision = forward.groups()
    attributes = (("revision", revision), *(("needs", role.strip()) for role in needs.split(",")))
    link = StatedLink("covers", covered, line, int(revision))
    identifier = f"{own_type}~{covered.partition('~')[2]}"
    return Excerpt(identifier, line, line, f"`{forward[0]}`", "~", "", attributes, (link,))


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
