"""Code in a build: each file with a tag is a unit."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from typing import NamedTuple

from converter.code.files import FileTraits, is_code
from converter.code.rules import TagRules
from converter.code.series import IdForms, id_forms
from converter.jobs.build.code_files import MOST_NAMED, code_text, find_code, find_code_among, is_marker
from converter.jobs.build.context import SourceContext
from converter.jobs.build.tag_rules import tag_rules
from converter.model.errors import InputError
from converter.model.settings.code import CodeSettings
from converter.model.units import CODE_FOLDER, Description, OpenSource, Unit
from converter.requirements.address import find_address
from converter.sources.git.search import changed_since, is_tracked
from converter.sources.git.trees import Tree, fetch, open_tree

_WEIGHT = 4000  # a file's size is not known before it is read


class _CodeFile(NamedTuple):
    path: str
    url: str | None
    blob: str
    traits: FileTraits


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
        if last and changed is not None:
            paths, markers = find_code_among(changed, tree, settings, ids, last.markers)
        else:
            paths, markers = find_code(tree, settings, ids)
        checkpoint = _Checkpoint(
            cache_key, ids_digest, ids, str(tree.commit), frozenset(uncommitted), markers
        )
        files = (_CodeFile(path, address.url_of(path), tree.blob(path), paths[path]) for path in paths)
        yield OpenSource(
            context=(rules, address),
            units=(_unit(context.label, file) for file in files),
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
    is_plain = not any(is_marker(path) or "\ufffd" in path for path in paths)
    return paths if is_plain and len(paths) <= MOST_NAMED else None


def _unit(label: str, file: _CodeFile) -> Unit:
    fingerprint = blake2b(f"{file.blob} {file.traits}".encode(), digest_size=16).digest()
    return Unit(label + file.path, fingerprint, file, _WEIGHT, CODE_FOLDER)


def _load(tree: Tree, files: list[_CodeFile]) -> list[tuple[_CodeFile, bytes | InputError]]:
    contents = tree.read(file.blob for file in files)
    return [(file, contents[file.blob]) for file in files]


def _describe(
    context: tuple[TagRules, object], payload: tuple[_CodeFile, bytes | InputError]
) -> Description | None:
    # A run with nothing new does not pay for compiling the patterns.
    from converter.code.triples import describe_code

    file, content = payload
    return describe_code(context[0], file.path, file.url, code_text(content), file.traits)
