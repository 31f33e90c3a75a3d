"""What the sources in a data directory were built with, so that a command line drops none by mistake."""

import json
import os
import re
import sqlite3
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from urllib.parse import unquote

from converter.jobs.build.settings import AnyPath, Settings
from converter.model.credentials import redact
from converter.model.errors import UsageError
from converter.store.directory import ABOUT_FILE, DataDirectory
from converter.store.last_run import load_last_run
from converter.store.ledger import Ledger
from converter.store.update import ledger_file

_FILE = "inputs.json"


@dataclass(frozen=True)
class Input:
    kind: str | None  # None where only the ledger's key is known, which is a name or a location
    name: str | None
    source: list[str]  # its spellings, the plainest first
    base_iri: str
    exclude: list[str]
    config: list[str] | None  # the settings file's spellings; None if it was not recorded
    typed: list[str]  # which of source, base_iri and exclude the command line gave

    def is_same_source(self, other: "Input") -> bool:
        if not self.kind:
            return other.name in self.source or not set(self.source).isdisjoint(other.source)
        # One database holds many tables, which their names tell apart.
        is_alike = self.kind == other.kind and (self.name == other.name or self.kind == "requirements")
        return is_alike and not set(self.source).isdisjoint(other.source)


def inputs_of(
    settings: Settings, config: AnyPath | None, typed: list[str], directory: DataDirectory
) -> list[Input]:
    return [
        Input(
            source.kind.name,
            source.settings.name,
            _spellings(source.settings.source, directory),
            settings.base_iri,
            list(getattr(source.settings, "exclude", ())),
            _spellings(os.path.abspath(config), directory) if config else [],
            [option for option in typed if source.kind.name == "requirements" or option == "base_iri"],
        )
        for source in settings.sources
        if not source.beside
    ]


def require_nothing_dropped(old: list[Input], new: list[Input], directory: DataDirectory) -> None:
    """What an edit of the settings file takes away is meant. What a command line leaves out may not be."""
    changes = []
    for before, after in _paired(old, new):
        peer = after or next((each for each in new if before.kind in (each.kind, None)), None)
        typed = {*before.typed, *(peer.typed if peer else ())}
        config = set(new[0].config or ())
        is_same_file = config & set(before.config) if before.config is not None else config
        edited = {"source", "base_iri", "exclude"} - typed if is_same_file else set()
        label = f"{before.name} ({before.source[0]})" if before.name else before.source[0]
        if not after and "source" not in edited:
            changes.append(f"remove all that came from {label}")
        if before.base_iri != new[0].base_iri and "base_iri" not in {*edited, *new[0].typed}:
            changes.append(f"change every IRI to {new[0].base_iri}, for lack of --base-iri {before.base_iri}")
        if after and "exclude" not in edited:
            dropped = [pattern for pattern in before.exclude if pattern not in after.exclude]
            changes += [f"publish what --exclude {pattern!r} keeps out of {label}" for pattern in dropped]
    if changes:
        raise UsageError(
            f"{directory.root} was built with other sources or options. This build would\n"
            + "".join(f"  {change}\n" for change in dict.fromkeys(changes))
            + "Nothing was changed. Give them again, name another --data, or add --replace if you mean it."
        )


def load_inputs(directory: DataDirectory) -> list[Input]:
    try:
        return [Input(**each) for each in json.loads((directory.private / _FILE).read_bytes())]
    except (OSError, ValueError, TypeError):
        return _from_last_build(directory)


def save_inputs(directory: DataDirectory, old: list[Input], read: list[Input], is_all: bool) -> None:
    """Until all sources are read, the directory also holds what came from the old ones."""
    kept = [] if is_all else [before for before, after in _paired(old, read) if not after]
    content = json.dumps([asdict(each) for each in read + kept], indent=1)
    directory.replace_file(directory.private / _FILE, content.encode())


def _from_last_build(directory: DataDirectory) -> list[Input]:
    try:
        about = json.loads((directory.store / ABOUT_FILE).read_bytes())
    except (OSError, ValueError):
        return []
    reported = last_run.sources if (last_run := load_last_run(directory)) else []
    excluded = {(each.get("name"), each["source"]): each["exclude"] for each in about["requirements"]}
    inputs = [
        Input(
            each.kind,
            each.name,
            _spellings(each.source, directory),
            about["base_iri"],
            excluded.get((each.name, each.source), []),
            None,
            [],
        )
        for each in reported
        if (each.units or each.documents) and each.kind != "code"
    ]
    # After a failed build, the directory also holds sources that its report does not name.
    with suppress(sqlite3.Error), closing(Ledger(ledger_file(directory))) as ledger:
        keys = {key.partition(" (again)")[0] for key in ledger.sources() if key}
        for key in sorted(keys - {each.name or each.source for each in reported}):
            inputs.append(Input(None, None, _spellings(key, directory), about["base_iri"], [], None, []))
    return inputs


def _paired(old: list[Input], new: list[Input]) -> list[tuple[Input, Input | None]]:
    left, partners = list(new), {}
    # One repository may be listed twice, so namesakes pair up first.
    for by_name in (True, False):
        for number, before in enumerate(old):
            same = [
                one for one in left if before.is_same_source(one) and (one.name == before.name) >= by_name
            ]
            if same and number not in partners:
                partners[number] = same[0]
                left.remove(same[0])
    return [(before, partners.get(number)) for number, before in enumerate(old)]


def _spellings(location: str, directory: DataDirectory) -> list[str]:
    """A path stays the same one through a symbolic link, and when it moves with the data directory."""
    if location.startswith("file:///"):
        location = unquote(redact(location).removeprefix("file://"))
    if not os.path.isabs(location):
        url = redact(location).partition("?")[0]
        return [url, re.sub(r"(\.git)?/*$", "", url)]
    path = os.path.normpath(location)
    return [path, os.path.realpath(path), os.path.relpath(path, directory.root)]
