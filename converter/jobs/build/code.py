"""Code in a build: each file with a tag is a unit."""

import pickle
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b

from converter.code.files import is_code, linguist_rules
from converter.code.forms import tag_forms
from converter.code.series import IdForms, id_forms
from converter.code.triples import TagRules, describe_code
from converter.jobs.build.context import SourceContext
from converter.jobs.build.tag_rules import tag_rules
from converter.model.errors import InputError
from converter.model.settings.code import CodeScan, CodeSettings
from converter.model.text import decode
from converter.model.units import CODE_FOLDER, Description, OpenSource, Unit
from converter.requirements.address import find_address
from converter.requirements.patterns import glob_matcher
from converter.sources.git.search import changed_since, files_holding, is_tracked
from converter.sources.git.trees import CommitTree, Tree, fetch, open_tree

_WEIGHT = 4000  # a file's size is not known before it is read
_MOST_NAMED = 300  # paths on a command line
# Files that say which others are no code, and a word that each of them holds.
_MARKERS = {".gitattributes": "linguist-", ".doorstop.yml": "digits:"}

_Payload = tuple[str, str | None, bytes]


@dataclass(frozen=True)
class _Checkpoint:
    cache_key: str
    ids_digest: bytes
    ids: IdForms
    commit: str
    uncommitted: frozenset[str]
    markers: dict[str, bytes]


@contextmanager
def open_source(settings: CodeSettings, context: SourceContext) -> Iterator[OpenSource]:
    if not context.is_fetched:
        fetch(settings.source, context.cache, settings.timeout)
    with open_tree(settings, context.cache) as tree:
        last = pickle.loads(context.checkpoint) if context.checkpoint else None
        identifiers = context.requirement_ids()
        ids_digest = blake2b("\0".join(identifiers).encode(errors="replace")).digest()
        ids = last.ids if last and last.ids_digest == ids_digest else id_forms(identifiers)
        rules = tag_rules(context, settings.name, CODE_FOLDER, ids, settings.tag_forms)
        address = find_address(settings.address or tree.remote, tree.branch, tree.prefix, ())
        cache_key = repr((rules, address))
        is_known = is_tracked(tree)
        uncommitted = (changed_since(tree, str(tree.commit)) if is_known else None) or set()
        changed = (
            _changed(tree, last, uncommitted) if is_known and last and last.cache_key == cache_key else None
        )
        paths, markers = find_code(tree, settings, rules, changed, last.markers if last else {})
        checkpoint = _Checkpoint(
            cache_key, ids_digest, ids, str(tree.commit), frozenset(uncommitted), markers
        )
        yield OpenSource(
            context=(rules, address),
            units=(_unit(tree, context.label, path, address.url_of(path)) for path in paths),
            describe=_describe,
            load=partial(_load, tree),
            total=len(paths),
            commit=tree.commit,
            has_uncommitted=tree.has_uncommitted(list(filter(is_code, uncommitted))),
            scope=None if changed is None else [(CODE_FOLDER, context.label + path) for path in changed],
            checkpoint=pickle.dumps(checkpoint) if is_known else None,
        )


def _changed(tree: Tree, last: _Checkpoint, uncommitted: set[str]) -> list[str] | None:
    """None where all files must be searched."""
    changed = uncommitted if last.commit == tree.commit else changed_since(tree, last.commit)
    if changed is None:
        return None
    paths = sorted(filter(is_code, changed | last.uncommitted))
    is_plain = not any(posixpath.basename(path) in _MARKERS or "\ufffd" in path for path in paths)
    return paths if is_plain and len(paths) <= _MOST_NAMED else None


def find_code(
    tree: Tree, scan: CodeScan, rules: TagRules, only: list[str] | None, markers: dict[str, bytes]
) -> tuple[list[str], dict[str, bytes]]:
    """The files that may hold a tag, and the marker files' contents. With `only`, the given markers hold."""
    if only == []:
        return [], markers
    words = {word.lower() for form in tag_forms(rules.ids, rules.templates) for word in form.words}
    words = {word for word in words if not any(other in word for other in words - {word})}
    found = files_holding(tree, sorted({*words, *_MARKERS.values()}), only)
    included, excluded = glob_matcher(scan.include).match, glob_matcher(scan.exclude).match
    found = [path for path in found if is_code(path) and "\ufffd" not in path]
    # A commit's tree is listed whole where a command line could not hold the paths.
    is_listed_whole = len(found) > _MOST_NAMED if isinstance(tree, CommitTree) else not is_tracked(tree)
    present = set(tree.paths(None if is_listed_whole else found)) if found else set()
    found = [path for path in found if path in present]
    if only is None:
        markers = {path: tree.content(path) for path in found if posixpath.basename(path) in _MARKERS}
    marked = _marked(found, markers)
    wanted = (path for path in found if (included(path) or not scan.include) and not excluded(path))
    return [path for path in wanted if path not in marked], markers


def _marked(paths: list[str], markers: dict[str, bytes]) -> set[str]:
    """Those that are generated or vendored by a .gitattributes file, and Doorstop's items."""
    verdicts: dict[tuple[str, str], bool] = {}
    for marker in sorted(markers, key=lambda path: path.count("/")):
        start = marker.removesuffix(name := posixpath.basename(marker))
        text = markers[marker].decode(errors="replace")
        rules = linguist_rules(text) if name == ".gitattributes" else [("*.yml", "item", True)]
        below = [path for path in paths if path.startswith(start)]
        for glob, kind, is_set in rules:
            matches = glob_matcher([glob]).match
            verdicts |= {(path, kind): is_set for path in below if matches(path[len(start) :])}
    return {*markers, *(path for (path, _), is_set in verdicts.items() if is_set)}


def _unit(tree: Tree, label: str, path: str, url: str | None) -> Unit:
    blob = tree.blob(path)
    return Unit(
        label + path, blake2b(blob.encode(), digest_size=16).digest(), (path, url, blob), _WEIGHT, CODE_FOLDER
    )


def _load(tree: Tree, files: list[tuple[str, str | None, str]]) -> list[_Payload]:
    """A file past the size limit counts as generated."""
    contents = tree.read(blob for _, _, blob in files)
    return [
        (path, url, data if isinstance(data := contents[blob], bytes) else b"") for path, url, blob in files
    ]


def code_text(content: bytes) -> str:
    """Empty for a binary file."""
    with suppress(InputError):
        return decode(content).text
    return ""


def _describe(context: tuple[TagRules, object], payload: _Payload) -> Description | None:
    path, url, content = payload
    return describe_code(context[0], path, url, code_text(content))
