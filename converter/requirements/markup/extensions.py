"""What kramdown, Python-Markdown, pandoc, MDX, MyST, CriticMarkup and wikis add to Markdown."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from converter.model.superscripts import subscript, superscript
from converter.requirements.markup.edits import SET_ASIDE, literal, shown_for
from converter.requirements.markup.myst import DIRECTIVE, OPTIONS, directive_caption


class _Rule(NamedTuple):
    mark: str  # the rule is tried only on a text that has it
    syntax: str
    shown: Callable[[re.Match[str]], str] = lambda match: ""


def _inner(match: re.Match[str]) -> str:
    return match["text"] or ""


def _between(opening: str, closing: str) -> str:
    """Within one paragraph. It stops at the next opening, so one that is never closed costs nothing."""
    return rf"{opening}(?P<text>(?:(?!{opening}|{closing}|\n\n)[\s\S])*+){closing}"


def _around_words(mark: str) -> str:
    return (
        rf"(?<![\w{mark}]){mark}{mark}(?=[^\s{mark}])(?P<text>[^\n{mark}]++)(?<=\S){mark}{mark}(?![\w{mark}])"
    )


def _container_caption(match: re.Match[str]) -> str:
    """Of `:::note Title`, `:::note[Title]`, `:::{note} Title` and `::: {.note title="Title"}`."""
    info = match["info"].strip(" \t:")
    if directive := DIRECTIVE.fullmatch(info):
        return directive_caption(directive["name"], directive["argument"])
    if title := re.search(r'\btitle="([^"]*)"|^[\w-]+\[(.*)\]', info):
        return title[1] or title[2] or ""
    return "" if info.startswith("{") else info.partition(" ")[2].partition("{")[0].strip()


def _wiki_link(match: re.Match[str]) -> str:
    return literal(match["text"]) if match["text"] else match["page"]


_LINE = r"^[ \t]*+"
_ATTRIBUTE = r"""(?:[#.][a-zA-Z_][\w:.-]*+|[a-zA-Z][\w-]*+=(?:"[^"\n]*+"|'[^'\n]*+'|[^\s"'{}]++))"""
_ATTRIBUTES = rf"\{{ *+(?:{_ATTRIBUTE}[ ,]*+(?:(?:data-[\w-]++|-)(?!=) *+)*+)++\}}"

_RULES = [
    # CriticMarkup, with every change accepted
    _Rule("{--", _between(r"\{--", r"--\}")),
    _Rule("{++", _between(r"\{\+\+", r"\+\+\}"), _inner),
    _Rule("{==", _between(r"\{==", r"==\}"), _inner),
    _Rule("{~~", _between(r"\{~~", r"~~\}"), lambda match: match["text"].rpartition("~>")[2]),
    # Call-outs, tabs and other containers show their title.
    _Rule(":::", rf"{_LINE}:{{3,}}+(?P<info>.*)(?:{OPTIONS.pattern})?", _container_caption),
    *(
        _Rule(mark, rf"""{_LINE}{start}(?: +"(?P<text>.*)")?[ \t]*$""", _inner)
        for mark, start in [
            ("!!!", r"!!! ?[\w-]++(?: [a-z-]++)*+"),
            ("???", r"\?\?\?\+? ?[\w-]++(?: [a-z-]++)*+"),
            ("===", r"""===[!+]{0,2}(?= +")"""),
        ]
    ),
    _Rule("!!!", rf"{_LINE}!!! [a-z]++ "),
    _Rule("///", rf"{_LINE}/{{3,}}+(?: [a-z-]++(?: \| (?P<text>.*))?)?$", _inner),
    _Rule("[!", r"(?<=>)[ \t]*+\[![a-zA-Z]++\][+-]?(?![(\[])"),
    # kramdown's table of contents replaces the list above it.
    _Rule("{:", rf"{_LINE}(?:[-*+]|1\.) .*\n[ \t]*+\{{: ?toc ?\}}"),
    _Rule("{:", r"(?<!\{)\{:(?:[:/ #.]|[a-zA-Z][\w-]*+[=:]|(?:no_)?toc\b)[^{}\n]*+\}"),
    # Attribute lists. After a space, {x=1} is more likely mathematics.
    _Rule("]{", rf"(?<!\])\[(?P<text>[^\[\]\n]*+)\]{_ATTRIBUTES}", _inner),
    _Rule(
        "{", rf"(?:(?<=[)\]*_:>{SET_ASIDE}])|(?<![{{$\w])(?=\{{ ?[#.]|\{{ \w|\{{[\w-]+=\"))(?:{_ATTRIBUTES})"
    ),
    _Rule("{#", r"\{#[\w:.-]++\}(?=[ #]*+$)"),
    # Lines that only steer the generator
    _Rule("[", rf"{_LINE}(?:\[TOC\]|\[\[_?(?:TOC|toc|TOSP)_?\]\])[ \t]*$"),
    _Rule("]:", rf"{_LINE}\*\[[^\]\n]++\]:.*"),
    _Rule("]:", rf"""{_LINE}\[[^\]\n^]*+\]: *+(?:#|<>)(?: ++[("'].*)?$"""),
    _Rule("8<", rf"{_LINE}-++8<-++(?: .*)?$"),
    _Rule(")=", rf"{_LINE}\([\w:./-]++\)=[ \t]*$"),
    _Rule("+++", r"^\+\+\+(?: \{.*)?$"),
    _Rule("%", r"(?:\A|(?<=\n\n))%(?: .*)?(?:\n%.*)*+$"),
    _Rule("import ", r"""^import (?:(?:[\w*, ]|\{[\w\s,]*+\})+? from )?["'][^"'\n]++["'];?[ \t]*$"""),
    _Rule("export ", r"^export (?:(?:const|let|var) \w++ =|(?:default )?function\b).*(?:\n.+)*+"),
    # Within a line
    _Rule(
        "[[",
        r"(?<![\[\w])\[\[(?P<page>[^\W\d][^\[\]|\n]*+)(?:\|(?P<text>[^\[\]\n]++))?\]\](?![(\[\]])",
        _wiki_link,
    ),
    _Rule(":", r":(?:material|octicons|fontawesome|simple)-[\w-]++:"),
    _Rule("==", _around_words("="), _inner),
    _Rule("^^", _around_words(r"\^"), _inner),
    _Rule("++", r"(?<![\w+])\+\+(?P<text>[\w-]++(?:\+[\w-]++)*+)\+\+(?![\w+])", _inner),
    _Rule("^", r"(?<=[^\W_])\^([-+−]?\d{1,9}|n|st|nd|rd|th)\^(?!\d)", lambda match: superscript(match[1])),
    _Rule("~", r"(?<=[^\W_])~(\d{1,3})~(?![\d~])", lambda match: subscript(match[1])),
    # GitHub strikes with one tilde too. "~5 s" and "~/bin" have other meanings.
    _Rule("~", r"(?<![\w~/])~(?=[^\W\d_])[^~\n|]++(?<=[\w.!?])~(?![\w~/])"),
]


def without_extensions(text: str) -> str:
    for rule in _RULES:
        if rule.mark in text:
            text = re.sub(rule.syntax, partial(_replacement, rule), text, flags=re.MULTILINE)
    return text


def _replacement(rule: _Rule, match: re.Match[str]) -> str:
    shown = rule.shown(match)
    if "\n" in shown:
        return shown + "\n" * (match[0].count("\n") - shown.count("\n"))
    indent = match[0][: len(match[0]) - len(match[0].lstrip(" \t"))]
    return indent + shown_for(match, shown)
