"""A JUnit XML report → its test cases. Messages and output are left out: they quote code, or worse."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, Literal, NamedTuple

from converter.code.declarations import plain_name
from converter.model.errors import InputError

Verdict = Literal["passed", "failed", "skipped"]

_PROPERTY = re.compile(r"(?i)req(?:uirement)?s?(?:[-_ ]?ids?)?")
_FILE_SUFFIX = re.compile(r"\.(?:[cm]?[jt]sx?|py|rb|php|feature)$")
_ENDS_AS_CALL = re.compile(r"\)(?:\[\d+\])?$")


class ReportedCase(NamedTuple):
    line: int
    title: str
    name: str  # comparable with `reported_names`
    outcome: Verdict
    requirements: list[str]  # from its properties


def is_report(root: Any) -> bool:
    return root.tag.rpartition("}")[2] in ("testsuites", "testsuite")


def read_cases(root: Any) -> Iterator[ReportedCase]:
    """`root` is an lxml element."""
    if not is_report(root):
        raise InputError(f"this is no JUnit report: it starts with <{root.tag}>, not <testsuites>")
    stated_by_suite = cache(_stated_requirements)
    for case in root.iter("{*}testcase"):
        suites = list(case.iterancestors("{*}testsuite"))[::-1]
        requirements = [name for suite in suites for name in stated_by_suite(suite)]
        requirements += _stated_requirements(case)
        name = case.get("name", "").strip()
        place = _place(case.get("classname", "").strip(), name, [suite.get("name", "") for suite in suites])
        yield ReportedCase(
            case.sourceline,
            " ".join([*place, name]),
            plain_name(*(_FILE_SUFFIX.sub("", each) for each in place), _declared_name(name)),
            _outcome(case),
            list(dict.fromkeys(requirements)),
        )


def _stated_requirements(owner: Any) -> list[str]:
    """In the properties of a suite or a case."""
    names = (
        name
        for properties in owner.iterchildren("{*}properties")
        for each in properties.iterchildren("{*}property")
        if _PROPERTY.fullmatch(each.get("name", ""))
        for name in re.findall(r"[\w./~-]+", each.get("value") or each.text or "")
    )
    return list(dict.fromkeys(names))


def _place(classname: str, name: str, suites: list[str]) -> list[str]:
    """What stands before the name."""
    if classname in ("", "test"):  # node:test nests its suites instead
        return suites if classname else []
    # Jest, Mocha and .NET repeat the class in the name, and Rust gives the whole path there.
    has_path = "::" in _declared_name(name)
    if name.startswith((classname + " ", classname + ".")) or name.endswith(classname) or has_path:
        return []
    is_go_package = "/" in classname and name.startswith("Test") and not _FILE_SUFFIX.search(classname)
    return [classname.rpartition("/")[2] if is_go_package else classname]


def _declared_name(name: str) -> str:
    """Without parameters, or the name of a Go subtest."""
    if go_test := re.match(r"(Test\w*)/", name):
        return go_test[1]
    if not re.match(r"[\w.]+[\[(]", name):
        return name
    parameters = r"(?<=\w)[\[(]" if _ENDS_AS_CALL.search(name) else r"(?<=\w)\["
    return re.split(parameters, name, maxsplit=1)[0]


def _outcome(case: Any) -> Verdict:
    children = {child.tag.rpartition("}")[2] for child in case.iterchildren("*")}
    if children & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in children or case.get("status") in ("notrun", "disabled") else "passed"
