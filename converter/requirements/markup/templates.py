"""Hugo's shortcodes, and the Liquid, Jinja and Markdoc tags of Jekyll, GitBook, MkDocs and others.

Only the site's templates know what a tag becomes. What it is given to show is kept, and not its settings.
"""

import re
from collections.abc import Mapping

from converter.requirements.markup.edits import FILLER, has_own_lines, literal, shown_for

INCLUDE = re.compile(
    r"""\{%-?\s*include(?:-markdown)?\s+["'“„](?P<href>[^"'“”\n]{1,2000})["'“”](?:\s+[\w-]+=[^%]{0,500}?)?\s*-?%\}"""
)

# Each stops at the next opening, so that a tag which is never closed costs and swallows nothing.
_TAG = re.compile(
    r"\{%-?(?P<liquid>(?:(?!\{%|%\}|\n\n).)*+)%\}|\{\{[<%](?P<hugo>(?:(?!\{\{[<%]|[>%]\}\}|\n\n).)*+)[>%]\}\}",
    re.DOTALL,
)
_VARIABLE = re.compile(r"\{\{-?(?![<%])(?P<expression>[^{}\n]{1,300}?)-?\}\}")
_NAME = re.compile(r"\s*(/?\s*[\w./#-]*)")
_ARGUMENT = re.compile(r"""(?:(?<![\w-])([\w-]++)\s*=\s*)?(?:"((?:\\.|[^"\\])*+)"|'([^']*+)'|([^\s"']++))""")
_CLOSING_TAG = re.compile(r"\{\{[<%]\s*/\s*([\w./-]+)|\{%-?\s*(?:end|/)([\w-]+)")

_SHOWN_ARGUMENTS = ("title", "header", "heading", "summary", "label", "text", "content", "caption", "alt")
_ADDRESS_TAGS = frozenset(["ref", "relref", "link", "post_url"])
_WORDLESS_TAGS = re.compile(
    r"if|els?e?if|else|unless|case|when|for|break|continue|assign|set|import|from|extends|include\w*|render"
    r"|liquid|#.*|.*(?:icon|emoji|anchor|toc|image|img|figure|video|youtube|vimeo|embed|file|octicon)|fa[bsr]?"
)
_SITE_ADDRESS = re.compile(r"(?i)\.?site\.(?:base)?url|base_?(?:url|path)")
_OWN_VARIABLE = re.compile(r"(?i)(?:page\.(?:meta\.)?|\$?frontmatter\.|\.params\.|\.)?([\w.-]+)")


def shown_arguments(arguments: str) -> str:
    """The values of title="…", text="…" and the like."""
    named = {name.lower(): "".join(value) for name, *value in _ARGUMENT.findall(arguments)}
    values = (named[name].replace('\\"', '"') for name in _SHOWN_ARGUMENTS if named.get(name))
    return " ".join(" ".join(dict.fromkeys(values)).split())


def without_templates(text: str, variables: Mapping[str, str]) -> str:
    if "{{" in text:
        text = _VARIABLE.sub(lambda variable: _value(variable, variables), text)
    if "{%" in text or "{{" in text:
        paired = {hugo or liquid for hugo, liquid in _CLOSING_TAG.findall(text)}
        text = _TAG.sub(lambda tag: _shown(tag, paired, variables), text)
    return text


def _value(variable: re.Match[str], variables: Mapping[str, str]) -> str:
    """A variable whose value the file does not tell stays as it is written."""
    name = variable["expression"].partition("|")[0].strip()
    if len(name) > 1 and name[0] == name[-1] and name[0] in "\"'":
        return name[1:-1].replace("{", "{" + FILLER)
    if _SITE_ADDRESS.fullmatch(name):
        return ""
    own = _OWN_VARIABLE.fullmatch(name)
    return literal(variables[own[1].lower()]) if own and own[1].lower() in variables else variable[0]


def _shown(tag: re.Match[str], paired: set[str], variables: Mapping[str, str]) -> str:
    if include := INCLUDE.fullmatch(tag[0]):
        return shown_for(tag, f'{{% include "{include["href"]}" %}}')
    inside = (tag["liquid"] or tag["hugo"] or "").removesuffix("-").rstrip()
    if inside.startswith("/*") and inside.endswith("*/"):  # Hugo's way to show a shortcode
        return literal(tag[0].replace("/*", "", 1).replace("*/", "", 1))
    opening = _NAME.match(inside)
    assert opening
    name, arguments = opening[1], inside[opening.end() :].removesuffix(" /")
    values = ["".join(value) for _, *value in _ARGUMENT.findall(arguments)]
    first = values[0] if values else ""
    if name == "include_relative" and first:
        return shown_for(tag, f'{{% include "{first}" %}}')
    if name in _ADDRESS_TAGS and len(values) == 1:
        return shown_for(tag, "/" + first.lstrip("/") if name == "link" else first)
    if name == "param" and first.lower() in variables:
        return shown_for(tag, literal(variables[first.lower()]))
    if name == "br":
        return shown_for(tag, " ")
    if shown := shown_arguments(arguments):
        return shown_for(tag, shown + " " if name in paired else shown)
    is_frame = name in paired or name.startswith(("/", "end")) or _WORDLESS_TAGS.fullmatch(name)
    if is_frame or has_own_lines(tag.string, tag.start(), tag.end()):
        return shown_for(tag)
    # Within a sentence it stands for a word, as in {{< term "door" >}}.
    return shown_for(tag, literal(" ".join(first.split()) or name))
