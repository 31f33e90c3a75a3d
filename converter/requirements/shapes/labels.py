"""The ID that opens a cell, a paragraph or a heading, and what follows it."""

import re
from functools import cache
from typing import NamedTuple

NUMBER = re.compile(r"\d{1,4}(?:\.\d{1,4})*(?:-?[a-z])?")
_DIGIT = re.compile(r"\d")
_BLOCK_START = re.compile(r"\d{1,9}(?=[.)](?:\s|$))|(?=[#>]|[-+*](?:\s|$)|[-*_=]{3,}$|\[[^\]]+\]: )")

# FR-001, SRS_X_01_001, R1, C.1, FR-1.2a, RF 01 and req0001, but no ordinary word that ends in a digit.
_CAPITAL = r"[^\W\d_a-zß-ÿа-я]"
_ID = (
    rf"(?:{_CAPITAL}(?:{_CAPITAL}|\d){{0,15}}|[A-Z]?[a-z]{{1,5}}(?=[-_]?\d\d\d)|[Rr]eq(?=[-_.]?\d))"
    rf"(?:[-_.][^\W_]{{1,30}}){{0,7}}?[-_.]?\d{{1,8}}(?:[a-z]|[-_.][a-zA-Z]|(?<=\d\d)[A-Z])?(?:[-_.]\d{{1,8}}[a-z]?){{0,5}}"
    rf"|(?:N?[FR][A-Z]?|RNF|REQ|UC) \d{{1,3}}(?:\.\d{{1,3}})*|{NUMBER.pattern}"
)
# Standards, algorithms, priorities, quarters and versions are named like IDs.
_OTHER_NAME = re.compile(
    r"(?:UTF|SHA|MD|AES|RSA|ISO|IEC|IEEE|DIN|RFC|PEP|CVE|CWE|TLS|HTTP|FIPS|NIST|WCAG|GPT|DO|ADR|ES|X)[-_.]?\d"
    r"|[PQLHV]\d$"
    # Scripts without capitals set no space in "Step 1" either.
    r"|(?!要|需求|機能|功能|요구|기능)[^\x00-\u2fff]+[1-9]\d?$"
)
_KIND = re.compile(
    r"^([*_]*)(?i:requirement|anforderung|requisito|requerimiento|exigence|(?:user )?story|use case"
    r"|caso de uso):? +(?=[*_`\[]*[^\W\d])"
)
_ANCHOR = r"(?:<(?:a|span) [^<>]*>|</(?:a|span)>)"
_EMOJI = r"[\u2600-\u27bf\u2b50\U0001f300-\U0001faff]\ufe0f?"
_MARKS = r"(?:[*_~`]|</?(?:b|strong|code|del|s)>)"
_SEPARATOR = r"[ \t\xa0]*(?:[:：)|]|\.(?!\.)|[–—-]+(?=[*_]{0,2}(?:\s|$))|[–—·])?"
_FURTHER_ID = re.compile(
    r"([/&+~…→]|\.{2,3}|->|to |and |bis |und )?\s*[*_`]*[A-Z][A-Z_-]*[-_]\d+(?(1)|[*_`]*\s*(?:$|[:,(|]))"
)


class Label(NamedTuple):
    id: str
    rest: str  # Markdown
    marks: str  # around the ID
    has_separator: bool

    @property
    def attributes(self) -> tuple[tuple[str, str], ...]:
        return (("withdrawn", "true"),) if re.search("~~|<del>|<s>", self.marks) else ()


def opening_label(text: str, id_regex: str | None) -> Label | None:
    """None where no ID opens the text, or one that is a link or the first of several."""
    match = _label_regex(id_regex).match(text)
    if not match or (not id_regex and _OTHER_NAME.match(match["id"])):
        return None
    rest = text[match.end() :].lstrip()
    if rest[:1] == "," or _FURTHER_ID.match(rest):
        return None
    still_open = match["open"]
    for mark in re.findall(_MARKS, match["close"] + match["late"]) if still_open else ():
        still_open = still_open.replace(mark.replace("/", ""), "", 1)
    marks = match["open"] + (match["bracket"] or match["slash"] or "")
    # In "**FR-1: Sign in** …" the rest needs the marks that the ID took.
    rest = still_open + rest if rest else ""
    # A tab or a gap sets an ID off too, as in tables that came from a word processor.
    is_set_off = match["separator"].strip() or (rest and match["separator"] not in ("", " ", "\xa0"))
    return Label(match["id"], rest, marks, bool(is_set_off))


def without_kind(text: str) -> str:
    """Of "Requirement FR-1: …", what starts with the ID."""
    return _KIND.sub(r"\1", text)


def as_inline(text: str) -> str:
    """After an ID or in a cell, "> 99 %" is no quote and "# of users" no heading."""
    if start := _BLOCK_START.match(text):
        return f"{text[: start.end()]}\\{text[start.end() :]}"
    return text


def series_of(identifier: str) -> str:
    """What the IDs of one numbering have in common."""
    return _DIGIT.split(identifier, maxsplit=1)[0]


@cache
def _label_regex(id_regex: str | None) -> re.Pattern[str]:
    return re.compile(
        rf"(?:(?:{_ANCHOR}|{_EMOJI}) *){{0,6}}"
        rf"(?P<open>{_MARKS}{{0,6}})(?:(?P<bracket>\\?\[)|(?P<slash>/)(?=[A-Z]))?"
        rf"(?P<id>(?:{id_regex or _ID}))"
        rf"(?![^\W_]|[-_./][^\W_]|['’]s)(?(bracket)\\?\](?![(\[]))(?(slash)/)"
        rf"(?P<close>{_MARKS}{{0,6}})(?: *{_ANCHOR})*(?P<separator>{_SEPARATOR})"
        rf"(?P<late>{_MARKS}{{0,6}}(?=\s|$|[^\x00-\x7f])|)"
    )
