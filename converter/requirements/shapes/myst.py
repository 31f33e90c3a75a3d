"""The `{req}` blocks of MyST and Sphinx-Needs, with `:id:` and other options above their text."""

import re
from collections.abc import Iterator

from converter.requirements.shapes.excerpt import Excerpt, StatedLink
from converter.requirements.shapes.outline import Fence, Outline

# Each project names its own kinds of need. Other directives have a `:name:`, not an `:id:`.
_DIRECTIVE = re.compile(r"\{[\w-]+\}\s*(.*)")
_COLON_FENCE = re.compile(r"(:{3,})\s*(\{.*)")
_OPTION = re.compile(r"\s*:([\w-]+):\s*(.*)")
_YAML_OPTION = re.compile(r"([\w-]+):\s*(.*)")
_RELATIONS = ("links", "parent", "satisfies", "implements", "verifies", "refines", "derives", "depends")


def find(page: Outline, id_regex: str | None) -> Iterator[Excerpt]:
    for fence in [*page.fences, *_colon_fences(page)]:
        if not (directive := _DIRECTIVE.match(fence.info)):
            continue
        options, start = _options(page.lines, fence)
        if "id" not in options:
            continue
        identifier = options.pop("id")[0]
        attributes, links = [], []
        for name, (value, line) in options.items():
            values = re.findall(r"[^,;\s][^,;]*", value) if name in ("tags", *_RELATIONS) else [value]
            if name in _RELATIONS:
                links += [StatedLink(name, target.strip(), line) for target in values]
            else:
                attributes += [(name, each.strip()) for each in values]
        opening = [f"# {directive[1]}", *[""] * (start - fence.index - 1)]
        body = "\n".join(opening + page.lines[start : fence.end])
        yield Excerpt(
            identifier, fence.index + 1, fence.end + 1, body, "myst", "", tuple(attributes), tuple(links)
        )


def _colon_fences(page: Outline) -> Iterator[Fence]:
    opened: list[tuple[int, re.Match[str]]] = []
    for index, line in enumerate(page.visible if ":::" in page.text else ()):
        if opening := _COLON_FENCE.match(line):
            opened.append((index, opening))
        elif opened and line.strip() == opened[-1][1][1]:
            start, opening = opened.pop()
            yield Fence(start, index, opening[2])


def _options(lines: list[str], fence: Fence) -> tuple[dict[str, tuple[str, int]], int]:
    """Name → value and line, and the index at which the text starts."""
    is_yaml = fence.index + 1 < fence.end and lines[fence.index + 1].strip() == "---"
    options = {}
    index = fence.index + 1 + is_yaml
    while index < fence.end and (option := (_YAML_OPTION if is_yaml else _OPTION).match(lines[index])):
        index += 1
        if option[2].strip():
            options[option[1]] = option[2].strip(), index
    return options, min(index + is_yaml, fence.end)
