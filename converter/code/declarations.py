"""The tests that a file declares, which of them a tag stands at, and what a runner may call them.

Nesting is read from indentation, so one set of rules serves all languages.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass, field

_QUOTED = r"""(?P<quote>["'`])(?P<name>(?:\\.|(?!(?P=quote)).){1,500})(?P=quote)"""
_ANNOTATION = r"(?:@(?:Parameterized|Repeated)?Test\b|\[(?:Fact|Theory|Test\w*)\b|#\[(?:\w+::)?test\b)"
_MODIFIERS = r"(?:(?:public|private|internal|static|final|abstract|sealed|partial|open|export|async|pub) )*"
_TABLE = r"(?:\.each(?:\((?s:.{0,4000}?)\)|`[^`]{0,4000}`)(?=\())?"  # of Jest's it.each([…])("name")
_GROUPS = (
    rf"{_MODIFIERS}(?:class|mod) (?P<name>\w+)",
    rf"(?:test\.|RSpec\.)?(?:describe|context|suite)(?:\.(?!each)\w+)*{_TABLE}[( ]\s*{_QUOTED}",
    r"(?:Feature|Rule): *(?P<name>.+)",
)
_TESTS = (
    rf"{_MODIFIERS}(?:def|func|function|void) (?P<name>[Tt]est\w*)",
    rf"(?:it|test|specify|TEST_CASE)(?:\.(?!describe|step|each)\w+)*{_TABLE}[( ]\s*{_QUOTED}",
    rf"{_ANNOTATION}(?:[^\n]*\n(?:[ \t]*+[@\[#/*\"')}}].*\n){{0,40}}?)??[ \t\]]*+(?:[\w<>]+ )+"
    r"(?P<name>\w+|`[^`\n]+`) ?\(",
    r"TEST(?:_F|_P|_FUNCTION)?\((?P<name>\w+(?:, *\w+)?)\)",
    r"(?:Scenario(?: Outline| Template)?|Example): *(?P<name>.+)",
)
_DECLARATIONS = [
    (re.compile(rf"(?m)^(?P<indent>[ \t]*+){pattern}"), patterns is _TESTS)
    for patterns in (_GROUPS, _TESTS)
    for pattern in patterns
]
_DISPLAY_NAME = re.compile(rf"(?:@DisplayName\(|\b(?:DisplayName|TestName) *=|\[TestMethod\()\s*{_QUOTED}")
_PACKAGE = re.compile(r"(?m)^(?:package|namespace) +([\w.\\]+)")
# What a runner fills in: ${n}, %i, $name, #{n} and Gherkin's <n>.
_PLACEHOLDER = re.compile(r"[$#]\{[^{}]*\}|%[sdifjop#$](?!\w)|\$[a-zA-Z][\w.]*|<[\w ]+>")
_ABOVE = ("#", "//", "/*", "@", "[", "--")
_BRACKETS = ("{", "}", ")", "]")
_DEEPEST = 30


@dataclass
class Declaration:
    name: str
    is_test: bool  # else a group of tests, such as a class
    line: int
    first_line: int  # of the comments and annotations above it
    last_line: int
    display_name: str  # what an annotation tells runners to call it; else its name
    groups: list["Declaration"] = field(default_factory=list)  # around it, outermost first


def plain_name(*parts: str) -> str:
    """A test's name without what runners spell differently: case and all between the words."""
    return " ".join(re.findall(r"\w+", " ".join(parts).casefold()))


def declarations(text: str) -> list[Declaration]:
    lines = text.split("\n")
    line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
    indents = [len(line) - len(line.lstrip()) for line in lines]
    found: dict[int, Declaration] = {}
    for pattern, is_test in _DECLARATIONS:
        for match in pattern.finditer(text):
            start, named = (bisect_right(line_starts, match.start(group)) for group in (0, "name"))
            whole_file = lines[start - 1].startswith("Feature:")
            last = len(lines) if whole_file else _last_line(lines, indents, named, indents[start - 1])
            first = _first_line(lines, indents, start)
            display = _DISPLAY_NAME.search(text, line_starts[first - 1], match.start("name")) or match
            found.setdefault(named, Declaration(match["name"], is_test, named, first, last, display["name"]))
    around: list[Declaration] = []
    ordered = [found[line] for line in sorted(found)]
    for each in ordered:
        around = [group for group in around if group.last_line >= each.line]
        each.groups = around[:_DEEPEST]
        around += [] if each.is_test else [each]
    return ordered


def _first_line(lines: list[str], indents: list[int], start: int) -> int:
    first = start
    for number in range(start - 1, 0, -1):
        line, deeper = lines[number - 1].strip(), indents[number - 1] - indents[start - 1]
        if not line:
            if first < start:
                break
        elif deeper == 0 and line.startswith(_ABOVE):
            first = number
        elif deeper < 0 or (deeper == 0 and not line.startswith((")", "]", "*"))):
            break
    return first


def _last_line(lines: list[str], indents: list[int], start: int, indent: int) -> int:
    for number in range(start, len(lines)):
        line = lines[number].lstrip()
        if line and indents[number] <= indent and not line.startswith(_BRACKETS):
            return number
    return len(lines)


def tests_at(line: int, declared: list[Declaration]) -> list[Declaration]:
    """The test that this line is in or above; else those of its group; at the top of the file, all."""
    index = bisect_right(declared, line, key=lambda each: each.first_line)
    if not index:
        return [each for each in declared if each.is_test]
    nearest = declared[index - 1]
    around = next((each for each in (nearest, *nearest.groups[::-1]) if line <= each.last_line), None)
    if around is None or around.is_test:
        return [around] if around else []
    start, end = (
        bisect_right(declared, limit, key=lambda each: each.line) for limit in (around.line, around.last_line)
    )
    return [each for each in declared[start:end] if each.is_test]


def package_of(text: str) -> str:
    match = _PACKAGE.search(text)
    return match[1].removesuffix("_test") if match else ""


def reported_names(test: Declaration, path: str, package: str) -> list[str]:
    """Runners put more or less of a test's place before its name: its groups, its file, its folders.

    A name with placeholders also gives globs, with * for each.
    """
    declared = tuple(group.name for group in test.groups)
    displayed = tuple(group.display_name for group in test.groups)
    names = [
        reported
        for groups in dict.fromkeys((declared, displayed))
        for name in dict.fromkeys((test.name, test.display_name))
        for reported in _with_places(name, list(groups), path, package)
    ]
    return list(dict.fromkeys(names))


def _with_places(name: str, groups: list[str], path: str, package: str) -> list[str]:
    *folders, stem = re.sub(r"\.\w+$", "", path).split("/")
    is_in_file = not path.endswith(".go") and groups[:1] != [stem]
    place = [*folders, *[stem] * is_in_file, *groups]
    starts = [place[start:] for start in range(len(place) + 1)] + [[package, *groups]] * bool(package)
    names = [plain_name(*start, name) for start in starts]
    # A name that is nothing but placeholders would fit its neighbours too.
    if plain_name(_PLACEHOLDER.sub("", name)) and _PLACEHOLDER.search(" ".join([*groups, name])):
        names += [_glob(" ".join([*start, name])) for start in starts if len(start) >= len(groups)]
    return names


def _glob(name: str) -> str:
    return "*".join(map(plain_name, _PLACEHOLDER.split(name)))
