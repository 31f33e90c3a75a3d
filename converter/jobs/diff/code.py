"""The code and tests that carry the tags of changed requirements."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from copy import copy
from typing import NamedTuple

from converter.code.forms import TEST, tag_forms
from converter.code.series import id_forms
from converter.code.tags import find_tags
from converter.graph.tags import TagTarget, meant, without_scope
from converter.jobs.build.code_files import code_text, find_code
from converter.model.findings import in_source
from converter.model.settings.code import CodeSettings
from converter.sources.git.trees import Tree


class TaggedLine(NamedTuple):
    source: str
    path: str
    line: int
    is_test: bool


def tagged_lines(
    code: Iterable[tuple[Tree, CodeSettings]], identifiers: Collection[str]
) -> dict[str, set[TaggedLine]]:
    """By ID. `identifiers` are all of one revision, since only they tell which a tag means."""
    candidates = defaultdict(list)
    for identifier in identifiers:
        candidates[without_scope(identifier)].append(TagTarget("", identifier, ""))
    ids, found = id_forms(identifiers), defaultdict(set)
    for shared, settings in code:
        tree = copy(shared)  # a tree keeps only its last listing, which the caller still needs
        forms = tag_forms(ids, settings.tag_forms)
        for path, traits in find_code(tree, settings, ids).paths.items():
            (content,) = tree.read([tree.blob(path)]).values()
            for tag in find_tags(path, code_text(content), forms, traits):
                if len(targets := meant(candidates.get(tag.identifier, []), tag.scope or "", "")) == 1:
                    line = TaggedLine(settings.name or "", path, tag.line, tag.role.endswith(TEST))
                    found[targets[0].identifier].add(line)
    return found


def code_and_tests(lines: Iterable[TaggedLine]) -> tuple[list[str], list[str]]:
    """Each as path:line."""
    places = [
        (in_source(f"{each.path}:{each.line}", each.source), each.is_test) for each in sorted(set(lines))
    ]
    return [place for place, is_test in places if not is_test], [
        place for place, is_test in places if is_test
    ]
