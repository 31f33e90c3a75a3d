"""Which documents and requirements depend on a requirement, in one revision."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from converter.jobs.build.requirements import load, unit_files
from converter.jobs.workers import Workers, batched, map_batches
from converter.model.errors import InputError
from converter.model.text import decode
from converter.model.vocabulary import DCTERMS, OSLC_RM, PARENT_LINKS, RQ
from converter.requirements.conventions import Conventions
from converter.requirements.convert import describe
from converter.requirements.files import UnitFiles, Versions
from converter.requirements.find import contents_of
from converter.requirements.found import FoundFiles
from converter.requirements.identifiers import folded, stem
from converter.sources.git.trees import Tree

# Up to this many requirements, it pays to parse only the files that name one.
_MOST_SOUGHT = 200


@dataclass(frozen=True)
class Impact:
    documents: set[str] = field(default_factory=set)  # that include it, also through others
    requirements: set[str] = field(default_factory=set)  # that refer to it
    children: set[str] = field(default_factory=set)  # those of them that name it as their parent


class _User(NamedTuple):
    identifier: str
    is_document: bool
    is_child: bool


def impacts(
    tree: Tree, found: FoundFiles, identifiers: Collection[str], workers: Workers
) -> dict[str, Impact]:
    conventions = found.conventions
    bundles = unit_files(tree, found)
    if len(identifiers) <= _MOST_SOUGHT:
        naming = _naming(tree, found, bundles, identifiers)
        bundles = [unit for unit in bundles if unit.is_document or unit.identifier in naming]
    batches = (load(tree, batch) for batch in batched(bundles, lambda bundle: 0))
    users: dict[str, set[_User]] = defaultdict(set)
    for uses in map_batches(_uses, conventions, batches, workers):
        for target, user in uses:
            users[target].add(user)

    def impact(identifier: str) -> Impact:
        pending = list(users[conventions.requirement_iri(conventions.shape.spelling(identifier))])
        result = Impact(requirements={user.identifier for user in pending if not user.is_document})
        result.children.update(user.identifier for user in pending if user.is_child)
        while pending:
            user = pending.pop()
            if user.is_document and user.identifier not in result.documents:
                result.documents.add(user.identifier)
                pending += users[conventions.document_iri(user.identifier)]
        return result

    return {identifier: impact(identifier) for identifier in identifiers}


def descendants(
    tree: Tree, found: FoundFiles, known: dict[str, Impact], workers: Workers
) -> dict[str, set[str]]:
    """For each requirement whose impact is known, itself and all below it."""
    children = {identifier: impact.children for identifier, impact in known.items()}
    while unknown := set().union(*children.values()) - children.keys():
        children |= {name: impact.children for name, impact in impacts(tree, found, unknown, workers).items()}
    families = {identifier: {identifier} for identifier in known}
    for family in families.values():
        newest = set(family)
        while newest := set().union(*(children[name] for name in newest)) - family:
            family |= newest
    return families


def _naming(
    tree: Tree, found: FoundFiles, bundles: list[UnitFiles], identifiers: Collection[str]
) -> set[str]:
    """The requirements that may refer to one of these."""
    aliases = [alias for alias, meant in found.conventions.shape.exceptions.items() if meant in identifiers]
    names = {folded(stem(name, suffix=False)) for name in (*identifiers, *aliases)}
    owner_of = {path: name for name, members in found.requirements.items() for path, _, _ in members}
    naming = {
        unit.identifier
        for unit in bundles
        for file in unit.files
        if file.excerpt
        and (file.excerpt.links or any(map(folded(file.excerpt.markdown).__contains__, names)))
    }
    for path, content in contents_of(tree, list(owner_of)):
        with suppress(InputError):
            if any(map(folded(unquote(decode(content).text)).__contains__, names)):
                naming.add(owner_of[path])
    return naming


def _uses(conventions: Conventions, payloads: list[tuple[UnitFiles, Versions]]) -> list[tuple[str, _User]]:
    uses = []
    for bundle, contents in payloads:
        # A file that is broken elsewhere in that revision is no reason to withhold the answer.
        with suppress(InputError):
            uses += [
                (target.value, _User(bundle.identifier, bundle.is_document, predicate in PARENT_LINKS))
                for _, predicate, target in describe(conventions, (bundle, contents)).triples
                if predicate in (DCTERMS.references, OSLC_RM.uses, RQ.includes, *PARENT_LINKS)
            ]
    return uses
