"""Comments are dropped, and code is set aside, in one pass: whichever opens first holds the other."""

import re

from converter.requirements.markup.edits import FILLER, SET_ASIDE, in_place_of
from converter.requirements.markup.myst import DIRECTIVE, OPTIONS, directive_caption, holds, role_markup

# How a comment opens → how it closes.
_COMMENTS = {
    r"<!--": r"-->",
    r"\{%-?\s*comment\s*-?%\}": r"\{%-?\s*endcomment\s*-?%\}",
    r"\{%-?\s*capture\s+\w+\s*-?%\}": r"\{%-?\s*endcapture\s*-?%\}",
    r"\{%-?\s*if\s+false\s*-?%\}": r"\{%-?\s*(?:endif|else|els?e?if\b[^%]{0,200})\s*-?%\}",
    r"\{#-?(?=\s)": r"#\}",
    r"\{\{[<%]\s*(?:comment|hidden|todo)\s*[>%]\}\}": r"\{\{[<%]\s*/\s*(?:comment|hidden|todo)\s*[>%]\}\}",
    r"\{\{-? ?/\*": r"\*/ ?-?\}\}",
    r"\{ ?/\*": r"\*/ ?\}",
    r"\{::comment\}": r"\{:/(?:comment)?\}",
    r"\{>>": r"<<\}",
    r"(?<![^\s])%%(?!%)": r"%%",
}
_COMMENT_ENDS = [re.compile(end) for end in _COMMENTS.values()]
_RAW_TAG = r"\{%-?\s*(?:end)?raw\s*-?%\}"
_RAW_END = re.compile(r"\{%-?\s*endraw\s*-?%\}")
_HIGHLIGHT_END = re.compile(r"\{%-?\s*endhighlight\s*-?%\}|\{\{[<%]\s*/\s*highlight\s*[>%]\}\}")
_OPENING = re.compile(
    r"^(?P<indent>[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)]) +)?)(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+)(?P<info>.*)"
    r"|(?=[\\`{<%])(?:(?P<escape>\\[\\`{<~^=%\[])"
    r"|(?:\{(?P<role>[a-z][\w:.-]{0,40})\})?(?<!`)(?P<ticks>`++)(?P<code>(?:(?!\n\s*?\n)[\s\S]){1,2000}?)"
    r"(?<!`)(?P=ticks)(?!`)"
    r"|(?P<raw>\{%-?\s*raw\s*-?%\})"
    r"|(?P<highlight>\{%-?\s*highlight\b[^%\n]{0,200}%\}|\{\{[<%]\s*highlight\b[^}\n]{0,200}\}\})|"
    + "|".join(f"(?P<comment{number}>{start})" for number, start in enumerate(_COMMENTS))
    + ")",
    re.MULTILINE,
)
# Generators take these out even within code.
_ESCAPE_IN_CODE = re.compile(rf"{_RAW_TAG}|(?<=\{{\{{[<%])/\*|\*/(?=[>%]\}}\}})")
_PIECE = re.compile(f"{SET_ASIDE}([0-9]+){SET_ASIDE}")


class CodeAndComments:
    def __init__(self, markdown: str) -> None:
        self._text = markdown
        self.comments: list[tuple[int, int]] = []  # where each starts and ends, once `prose` has run
        self._code: list[str] = []
        self._open_directives: list[str] = []  # their fences
        self._absent: set[re.Pattern[str]] = set()  # not looked for again

    def prose(self) -> str:
        """The text without its comments, and with a number for each line of code."""
        pieces, position = [], 0
        while opening := _OPENING.search(self._text, position):
            shown, end = self._read(opening)
            pieces += [self._text[position : opening.start()], shown]
            position = end
        return "".join([*pieces, self._text[position:]])

    def with_code(self, prose: str) -> str:
        return _PIECE.sub(lambda piece: self._code[int(piece[1])], prose) if self._code else prose

    def _read(self, opening: re.Match[str]) -> tuple[str, int]:
        """What stands for the construct that opens here, and where it ends."""
        text, (start, end) = self._text, opening.span()
        if opening["fence"]:
            return self._fence(opening)
        if opening["role"]:
            return in_place_of(text, start, end, role_markup(opening["role"], opening["code"])), end
        if opening["escape"] or opening["code"]:
            return self._aside(opening[0]), end
        if opening["raw"]:
            stop, after_raw = self._span_of(_RAW_END, end) or (len(text), len(text))
            inside = re.sub(r"\{(?=[{%#])", "{" + FILLER, text[end:stop])
            shown = self._within(inside)
            return in_place_of(text, start, end) + shown + in_place_of(text, stop, after_raw), after_raw
        if opening["highlight"]:
            if not (closing := self._span_of(_HIGHLIGHT_END, end)):
                return opening[0], end
            code = text[end : closing[0]]
            fence = "`````" if code.lstrip(" ").startswith("\n") else "``"
            return self._aside(fence + code + fence), closing[1]
        number = int(str(opening.lastgroup).removeprefix("comment"))
        if closing := self._span_of(_COMMENT_ENDS[number], end):
            self.comments.append((start, closing[1]))
            return in_place_of(text, start, closing[1]), closing[1]
        return opening[0], end

    def _fence(self, opening: re.Match[str]) -> tuple[str, int]:
        text, fence, info = self._text, opening["fence"], opening["info"].strip()
        start, end = opening.span()
        if not info and self._open_directives and fence.startswith(self._open_directives[-1]):
            self._open_directives.pop()
            return opening["indent"], end
        directive = DIRECTIVE.fullmatch(info)
        content = holds(directive["name"]) if directive else "prose" if info == "mdx-code-block" else "code"
        options = OPTIONS.match(text, end) if directive else None
        body = options.end() if options else end
        if content == "prose":
            self._open_directives.append(fence)
            caption = directive_caption(directive["name"], directive["argument"]) if directive else ""
            return opening["indent"] + in_place_of(text, opening.start("fence"), body, caption), body
        closing = re.compile(rf"\n[ \t>]*+{fence}{fence[0]}*+[ \t]*$", re.MULTILINE).search(text, body)
        stop = closing.end() if closing else len(text)
        if content == "nothing":
            return in_place_of(text, start, stop), stop
        return self._aside(opening[0] + "\n" * text.count("\n", end, body) + text[body:stop]), stop

    def _within(self, part: str) -> str:
        """As `prose`, for a part that is read on its own."""
        inner = CodeAndComments(part)
        inner._code = self._code
        return inner.prose()

    def _aside(self, code: str) -> str:
        lines = _ESCAPE_IN_CODE.sub("", code).split("\n")
        first = len(self._code)
        self._code += lines
        return "\n".join(f"{SET_ASIDE}{first + offset}{SET_ASIDE}" for offset in range(len(lines)))

    def _span_of(self, closing: re.Pattern[str], start: int) -> tuple[int, int] | None:
        if closing not in self._absent and (found := closing.search(self._text, start)):
            return found.span()
        self._absent.add(closing)
        return None
