"""The ways in which a line of code names a requirement."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

from converter.code.series import IdForms, full_id, id_range

IMPLEMENTATION, TEST = "impl", "test"


class TagDefinition(NamedTuple):
    """What an OpenFastTrace tag says of itself, when other tags may or must cover it in turn."""

    identifier: str
    revision: int
    needs: tuple[str, ...]


class IdMention(NamedTuple):
    offset: int
    identifier: str  # with its scope, where the tag gives one
    role: str | None = None  # None: the kind of file decides
    revision: int | None = None
    defines: TagDefinition | None = None


@dataclass(frozen=True)
class TagForm:
    words: tuple[str, ...]  # a text that has none of them, in any case, is not searched for this form
    pattern: re.Pattern[str]
    read: Callable[[re.Match[str]], Iterator[IdMention]]
    is_bare: bool = False  # nothing but the ID says that this is a tag
    is_on_word_lines: bool = False  # only the lines with one of the words need be searched


_ID = r"\w(?:[\w./~-]{0,200}\w)?"
_is_id = re.compile(_ID).fullmatch
_ITEM_NAME = r"[^\W\d_][\w-]*+(?:\.[\w-]++)*+"
_OPENFASTTRACE = re.compile(
    rf"\[ *(?P<role>[A-Za-z]++)(?:~(?P<name>{_ITEM_NAME})?~(?P<own>[0-9]{{1,9}}))? *-> *"
    rf"(?P<type>[A-Za-z]++)~(?P<item>{_ITEM_NAME})~(?P<revision>[0-9]{{1,9}}) *"
    r"(?:>> *(?P<needs>[A-Za-z]++(?: *, *[A-Za-z]++)*+) *)?\]".replace(" *", r"[ \t]*+")
)
_SKIP = r"@relation[({]skip, *scope="
_STRICTDOC = re.compile(
    rf"{_SKIP}(?:range_start|file)(?s:.*?)(?:{_SKIP}range_end|\Z)|@relation[({{]([^(){{}}]{{1,2000}})[)}}]"
)
_STRICTDOC_ROLES = {"implementation": IMPLEMENTATION, "verification": TEST}
_MARKER = re.compile(
    r"(?:\.mark\.(?:req|requirement|covers?|verifies)s?\(|[@\[][Rr]equirements?\("
    r"""|(?:record_property|Trait|Property)\(\s*["'][Rr]equirements?["'],)([^()]{1,2000})\)"""
)
_MARKER_WORDS = (
    "requirement(",
    "requirements(",
    '"requirement',
    "'requirement",
    ".mark.req",
    ".mark.cover",
    ".mark.verif",
)
_GHERKIN = re.compile(rf"(?<!\S)@(?:REQ|[Rr]eq(?:uirement)?)(?:[:=(]|[-_](?=[0-9]+\.[0-9]))({_ID})")

_NUMBER = r"[0-9]{1,4}(?:\.[0-9]{1,4})*+(?![A-Za-z0-9])"
_NUMBER_RANGE = rf"({_NUMBER})(?: ?(?:[-–〜~]|\.\.|to|through) ?({_NUMBER}))?"
_REMARK = r"(?: ?\([^()\n]{0,200}\))?"
_NUMBER_LIST = rf"{_NUMBER_RANGE}(?:{_REMARK}(?:,? (?:and|&|und|et|y|e) |[,，、] ?){_NUMBER_RANGE})*"
_COMMENT_LINE = r"\n[ \t]*+[*#/]*+[ \t]*+(?:- )?"
# Kiro writes its tags in the language of the specification.
_KIRO_WORDS = (
    *("requirement", "req ", "reqs", "req. ", "req:", "requisito", "exigence", "anforderung"),
    *("ребовани", "要件", "需求", "요구사항"),
)
_KIRO = re.compile(
    r"(?:(?<![^\W_])(?:(?:[Rr]equirement|Req|[Rr]equisito|[Ee]xigence)s?|Req\.|Anforderung(?:en)?|[Тт]ребовани[ея])"
    r"|要件|需求|요구사항)\**(?: ?[:：])?\**[ \t]*+"
    rf"(?:(?P<list>{_NUMBER_LIST})|(?P<lines>(?:{_COMMENT_LINE}[0-9]+\.[0-9].*)+))"
)


def _openfasttrace(match: re.Match[str]) -> Iterator[IdMention]:
    defines = None
    if match["name"] or match["needs"]:
        needs = tuple(dict.fromkeys(re.findall(r"\w+", match["needs"] or "")))
        defines = TagDefinition(
            f"{match['role']}~{match['name'] or match['item']}", int(match["own"] or 0), needs
        )
    identifier = f"{match['type']}~{match['item']}"
    yield IdMention(match.start(), identifier, match["role"], int(match["revision"]), defines)


def _strictdoc(match: re.Match[str]) -> Iterator[IdMention]:
    parts = [part.strip(" \t\n*#/") for part in (match[1] or "").split(",")]
    options = {key.strip(): value.strip() for key, _, value in (part.partition("=") for part in parts)}
    role = options["role"].lower() if options.get("role", "").isidentifier() else ""
    if options.get("scope") != "range_end":
        for name in filter(_is_id, parts):
            yield IdMention(match.start(), name, _STRICTDOC_ROLES.get(role, role) or None)


def _marker(match: re.Match[str]) -> Iterator[IdMention]:
    arguments = re.split(r"\b(?!ids?\b|value\b)\w+ *=", match[1])[0]
    for quoted in re.finditer(rf"""["']({_ID}(?:, *{_ID})*)["']""", arguments):
        for name in re.findall(_ID, quoted[1]):
            yield IdMention(match.start(1) + quoted.start(), name)


def _first_group(match: re.Match[str]) -> Iterator[IdMention]:
    yield IdMention(match.start(), match[1])


def _kiro(match: re.Match[str]) -> Iterator[IdMention]:
    if match["list"]:
        lists = [(match.start(), match["list"])]
        # "Requirements: 2 cores" is prose.
        if "." not in match["list"] and re.match(r" ?[^\W\d]", match.string[match.end() : match.end() + 2]):
            return
    else:
        lines = re.finditer(rf"{_COMMENT_LINE}({_NUMBER_LIST})", match["lines"])
        lists = [(match.start("lines") + line.start(1), line[1]) for line in lines]
    for offset, numbers in lists:
        for first, last in re.findall(_NUMBER_RANGE, re.sub(r"\(.*?\)", "", numbers)):
            for name in id_range(first, last) if last else [first]:
                yield IdMention(offset, name)


def _prefixed(match: re.Match[str]) -> Iterator[IdMention]:
    yield IdMention(match.start(), match[2], IMPLEMENTATION if match[1] == "Codes" else TEST)


def _bare(match: re.Match[str]) -> Iterator[IdMention]:
    first = match["first"]
    if match["last"]:
        names = id_range(first, match["last"])
    else:
        names = [first, *(full_id(first, other) for other in re.findall("[0-9]+", match["others"] or ""))]
    return (IdMention(match.start(), (match["scope"] or "") + name) for name in names)


def _in_name(ids: IdForms, match: re.Match[str]) -> Iterator[IdMention]:
    return (IdMention(match.start(), name) for name in ids.in_name(match[0]))


def _custom(match: re.Match[str]) -> Iterator[IdMention]:
    for name in re.findall(_ID, match["ids"]):
        yield IdMention(match.start(), name, match.groupdict().get("role"))


def _custom_form(template: str) -> TagForm:
    """Each ID of a list but the first holds a digit, which tells it from the words that follow."""
    fields = {"{id}": rf"(?P<ids>{_ID}(?:, *(?=[\w./~-]*[0-9]){_ID})*)", "{role}": r"\b(?P<role>\w+)"}
    pieces = re.split(r"(\{id\}|\{role\}| +)", template)
    pattern = "".join(
        r"[ \t]+" if piece.isspace() else fields.get(piece, re.escape(piece)) for piece in pieces
    )
    return TagForm((max(pieces[::2], key=len),), re.compile(pattern), _custom)


def _series_forms(ids: IdForms) -> list[TagForm]:
    starts = "|".join(map(re.escape, ids.first_words))
    prefixed = re.compile(rf"\b(Codes|Tests?)_((?:{starts})[\w-]{{0,200}}[0-9])(?![^\W_])")
    number = r"[0-9]{2,9}(?![\w.-]?\w)"
    bare = re.compile(
        r"(?:(?<![\w/.-])(?P<scope>[a-z0-9][a-z0-9_.-]{0,100}+/)|(?<!\w)(?<![^\W_]-)|(?<=@REQ[-_]))"
        rf"(?P<first>{ids.pattern})"
        rf"(?:(?: ?(?:\.\.\.?|[–…]) ?|[~〜]| (?:to|through|bis|[~〜]) |-(?![0-9]))"
        rf"(?P<last>{ids.pattern}|{number})"
        rf"|(?P<others>(?:(?:/-?|, ?(?=0)){number})+))?"
    )
    name = re.compile(r"(?:\b(?:def|func|fun|fn|void|function) +[Tt]est|(?<!\S)@)[\w-]+")
    words = tuple(
        word.rstrip("-_") + follower
        for word in ids.first_words
        for follower in ("-_0" if word[-1] in "-_" else "-_0123456789")
    )
    return [
        TagForm(words, prefixed, _prefixed, is_on_word_lines=True),
        TagForm(words, bare, _bare, is_bare=True, is_on_word_lines=True),
        TagForm(words, name, partial(_in_name, ids), is_bare=True),
    ]


@lru_cache(maxsize=16)
def tag_forms(ids: IdForms, templates: tuple[str, ...] = ()) -> list[TagForm]:
    """The most telling come first. A form that none of these IDs could fit is left out."""
    forms = [_custom_form(template) for template in templates]
    if ids.has_artifact_types:
        forms.append(TagForm(("~",), _OPENFASTTRACE, _openfasttrace))
    forms += [
        TagForm(("@relation",), _STRICTDOC, _strictdoc),
        TagForm(_MARKER_WORDS, _MARKER, _marker),
        TagForm(("@req",), _GHERKIN, _first_group),
    ]
    if ids.has_outline_numbers:
        forms.append(TagForm(_KIRO_WORDS, _KIRO, _kiro))
    return forms + (_series_forms(ids) if ids.series else [])
