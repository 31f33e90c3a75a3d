"""What a file's path says of its part in a project: a specification, one requirement, or something else."""

import re
from collections.abc import Collection
from posixpath import dirname

from converter.model.reqif import is_reqif
from converter.requirements.identifiers import stem
from converter.requirements.layout.patterns import is_markdown
from converter.requirements.layout.places import feature_folder

NAMES_REQUIREMENTS = re.compile(
    r"(?i)requirement|anforderung|lastenheft|pflichtenheft|exigence|requisit|requerimiento|требован|要件|需求|요구"
    r"|wymagani|yêu cầu|gereksinim|機能(?:一覧|仕様)|功能(?:列表|清单|规格)|기능 ?명세"
    r"|use[-_ ]?cases|casos[-_ ]de[-_ ]uso"
    r"|(?<![a-z])(?:reqs?|srs|prd|frd|brd|nfrs?)(?![a-z])"
)
ABOUT_REQUIREMENTS = re.compile(r"(?i)(?<![a-z])(?:traceability|rtm|matrix|checklist|template)(?![a-z])")

_NAMES_SPECIFICATION = re.compile(
    r"(?i)(?<![a-z])(?:specs?|spe[cz]ifi[ck]ations?|user[-_ ]?stories)(?![a-z])|仕様|规格|명세"
)
_OTHER_FOLDERS = re.compile(
    r"(?i)(?:^|/)(?:\.(?!kiro/)[^/]*|_?(?:archived?s?|templates?|tests?|testdata|fixtures?|examples?|samples?"
    r"|changes|plans?|planning|tasks|reviews?|reports?|checklists|vendor|third[-_]party|adrs?|decisions|old"
    r"|backup|deprecated|research|notes|meetings|audits?))/"
)
_TESTS = re.compile(r"(?i)(?<![^/])tests?/")
_OTHER_FILES = re.compile(
    r"(?i)(?<![a-z])(?:change_?log|changes|history|release[-_ ]?notes|templates?|plans?|tasks?|todo|roadmap"
    r"|backlog|research|adrs?|decisions|test[-_ ]?(?:cases?|plans?|reports?|results?))(?![a-z])"
)
# REQ-12, UC01, req7 and story-001, but not base32, esp8266, chapter-02, V10 or ISO27001.
_ID_NAME = re.compile(
    r"(?!(?i:0x|v\d|ch(?:ap\w*)?[-_.]?\d|kap|part|teil|sec(?:tion)?[-_.]?\d|iso|iec|rfc))"
    r"(?:(?:[A-Z]+[-_.]?){1,4}\d{2}|(?:[A-Z]+[-_]){1,4}\d|(?:[^\W\d_]+[-_.]?){1,3}0\d\d"
    r"|(?i:req|us|uc|n?fr)[-_.]?(?:[a-z]+[-_.])?\d)(?!\d*[-_.]\d\d[-_.]\d\d(?!\d))"
)
_NAMES_MANY = re.compile(r"(?i)\d.*(?:requirements|anforderungen)")


def is_named_by_id(path: str) -> bool:
    """Such a file is one requirement, whatever it lists."""
    name = stem(path)
    return bool(_ID_NAME.match(name)) and not _NAMES_MANY.search(name)


def is_current(folder: str) -> bool:
    """It is no archive, template, test, example or plan."""
    return not _OTHER_FOLDERS.search(folder + "/")


def path_rank(path: str) -> int:
    """How surely the path announces requirements, from 0 to 3."""
    folder, _, name = path.rpartition("/")
    if NAMES_REQUIREMENTS.search(name):
        return 3
    return 2 if NAMES_REQUIREMENTS.search(folder) else int(bool(_NAMES_SPECIFICATION.search(path)))


def candidates(paths: list[str]) -> list[str]:
    """The files worth looking into for items when no pattern names any."""
    features = {folder for path in paths if (folder := feature_folder(path))}
    doorstop = doorstop_items(paths)

    def is_candidate(path: str) -> bool:
        folder = path.rpartition("/")[0]
        if not is_markdown(path):
            return path in doorstop
        if feature_folder(path):
            # A feature may well be called "tests".
            above = re.split(r"(?i)(?<![^/])(?:(?:\.[\w-]+/)?specs/|features/|\d{3}-)", path)[0]
            return is_current(above) and not re.search("(?i)/(?:checklists|_?archived?)/", path)
        if _OTHER_FILES.fullmatch(stem(path)) and path_rank(path) < 2:
            return False
        return is_current(folder) and not _is_within(path, features) and not is_named_by_id(path)

    return list(filter(is_candidate, paths))


def doorstop_items(paths: list[str]) -> set[str]:
    """In YAML or Markdown, below a `.doorstop.yml`."""
    marks = [path.partition(".doorstop.") for path in paths if ".doorstop." in path]
    documents = {folder for folder, _, kind in marks if kind == "yml"}
    documents -= {folder for folder, _, kind in marks if kind == "skip"}
    skipped = {folder for folder, _, kind in marks if kind == "skip-all"}
    # A document may be called "tests". Among the tests it is test data, unless the project has others.
    above = {folder: dirname(folder.removesuffix("/")) for folder in documents}
    if any(map(is_current, above.values())):
        above = {folder: _TESTS.sub("", parent + "/") for folder, parent in above.items()}
    documents = {folder for folder in documents if is_current(above[folder])}
    return {
        path
        for path in (paths if documents else ())
        if (path.endswith((".yml", ".yaml")) or (is_markdown(path) and is_named_by_id(path)))
        and _is_within(path, documents)
        and not _is_within(path, skipped)
    }


def is_named_as_other(path: str) -> bool:
    """As a changelog, a plan or a matrix is. But so is the chapter "Recovery plan"."""
    if not is_markdown(path) or feature_folder(path):
        return False
    name = re.sub("(?<=[a-z])(?=[A-Z])", " ", stem(path))
    return bool(ABOUT_REQUIREMENTS.search(name) or (_OTHER_FILES.search(name) and path_rank(path) < 2))


def exchange_files(paths: list[str]) -> list[str]:
    return [path for path in paths if is_reqif(path) and is_current(path.rpartition("/")[0])]


def _is_within(path: str, folders: Collection[str]) -> bool:
    return any(path[: match.end()] in folders for match in re.finditer("^|/", path))
