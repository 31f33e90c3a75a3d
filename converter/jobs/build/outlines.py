"""Where a build has several sources of requirements, each is looked over before any is converted.

So a link to another source is read against that source as it is now, whichever of them comes first.
"""

import pickle

from converter.jobs.build.context import BuildOptions
from converter.jobs.build.entries import SourceResult
from converter.jobs.build.opening import kind_fingerprint, outline_of
from converter.jobs.build.settings import BuildSource, Settings
from converter.model.credentials import redact
from converter.model.errors import InputError
from converter.model.units import DOCUMENTS_FOLDER
from converter.requirements.find import find_files
from converter.sources.git.trees import CommitTree, fetch, open_tree
from converter.store.update import Update


def save_outline(
    source: BuildSource, update: Update, settings: Settings, options: BuildOptions
) -> SourceResult:
    """A source that cannot be read keeps its last outline, as it keeps its triples."""
    own, ledger, cache = source.settings, update.ledger, update.directory.cache(source.key)
    fetch(own.source, cache, own.timeout)
    with open_tree(own, cache) as tree:
        version = redact(repr((own, settings.base_iri, tree.commit, tree.branch, tree.remote)))
        saved = outline_of(source, ledger)
        if saved and saved[0] == version and isinstance(tree, CommitTree) and not options.full:
            return SourceResult(source)
        found = find_files(tree, own, settings.base_iri, outlines=())
    has_requirements = ledger.count(source.key) > ledger.count(source.key, source.folder(DOCUMENTS_FOLDER))
    if found.settings.documents_only and not own.documents_only and has_requirements:
        raise InputError("no requirements found any more. If that is right, set documents_only = true.")
    note = kind_fingerprint(source.kind).encode() + pickle.dumps((version, found.outline()))
    ledger.set_note(f"outline {source.key}", note)
    return SourceResult(source)
