"""Which translations of some requirements are outdated, in one revision."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from converter.jobs.build.accepted import accepted_steps, accepted_within
from converter.jobs.build.items import ItemUnits
from converter.jobs.build.requirements import load, units
from converter.jobs.workers import Workers, batched, map_batches
from converter.model.errors import InputError
from converter.model.units import Unit
from converter.requirements.conventions import Conventions
from converter.requirements.convert import merged
from converter.requirements.files import UnitFiles, Versions
from converter.requirements.found import FoundFiles
from converter.requirements.identifiers import folded
from converter.requirements.item_history import ItemHistory
from converter.sources.git.history import open_history
from converter.sources.git.trees import Tree

# (the folded ID of a requirement or part, a language) → the language of its original
Outdated = dict[tuple[str, str], str]


def outdated_translations(
    tree: Tree, found: FoundFiles, identifiers: Collection[str], cache: Path, workers: Workers
) -> Outdated:
    settings, wanted = found.settings, set(map(folded, identifiers))
    whole = {name: files for name, files in found.requirements.items() if folded(name) in wanted}
    with open_history(tree, cache, "") as history:
        reached = accepted_within(settings.accepted, lambda name: history.step_of(name) is not None)
        accepted, lineages = accepted_steps(replace(settings, accepted=reached), history), history.lineages()
        past = ItemHistory(found.items.splitter, history.all_files, {})
        leading = settings.source_language or settings.default_language
        items = ItemUnits(found.items, leading, lineages, past, settings.languages)
        listed = [
            *units(tree, replace(found, requirements=whole, documents={}), lineages, accepted),
            *items.requirements(items.holders(set(identifiers)), accepted),
        ]
        readable = (unit.payload for unit in listed if isinstance(unit, Unit))
        batches = (load(tree, batch, items) for batch in batched(readable, lambda unit: 0))
        results = map_batches(_outdated, found.conventions, batches, workers)
        return {text: original for result in results for text, original in result.items()}


def _outdated(conventions: Conventions, payloads: list[tuple[UnitFiles, Versions]]) -> Outdated:
    outdated: Outdated = {}
    for payload in payloads:
        with suppress(InputError):  # what cannot be read has no status
            requirement = merged(conventions, payload)
            for part in (requirement, *requirement.parts.values()):
                for each in part.translations:
                    if each.status.missed and each.is_translated:
                        outdated[folded(part.identifier), each.file.language] = each.status.missed.original
    return outdated
