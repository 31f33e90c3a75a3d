"""The setting `accepted`: translations that a team declares up to date at a commit."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import chain

from converter.model.errors import InputError
from converter.model.findings import Finding
from converter.model.settings.requirements import RequirementSettings
from converter.model.units import FailedUnit
from converter.requirements.files import Accepted
from converter.requirements.found import FoundFiles
from converter.requirements.identifiers import folded
from converter.sources.git.history import History


def accepted_steps(settings: RequirementSettings, history: History | None) -> dict[str, Accepted]:
    """By folded ID."""
    step_of = cache(lambda name: history.step_of(name) if history else None)
    accepted: dict[str, Accepted] = {}
    for identifier, commits in settings.accepted_commits.items():
        for language, name in commits.items():
            if (step := step_of(name)) is None:
                raise InputError(f"accepted.{identifier}: {name} is no commit on the branch that is built")
            accepted.setdefault(folded(identifier), {})[language] = step
    return accepted


def accepted_times(accepted: dict[str, Accepted], history: History | None) -> dict[int, int]:
    """By step, where all languages are accepted."""
    steps = sorted({each[""] for each in accepted.values() if "" in each})
    return {step: history.time_of(step) for step in steps} if history else {}


def accepted_within(
    accepted: Mapping[str, str | dict[str, str]], is_reached: Callable[[str], bool]
) -> dict[str, str | dict[str, str]]:
    """The setting for another revision, whose history may not have all of its commits."""
    is_reached = cache(is_reached)
    kept: dict[str, str | dict[str, str]] = {}
    for identifier, at in accepted.items():
        if not isinstance(at, str):
            kept[identifier] = {language: name for language, name in at.items() if is_reached(name)}
        elif is_reached(at):
            kept[identifier] = at
    return kept


def unknown_accepted(found: FoundFiles, settings: RequirementSettings) -> Iterator[FailedUnit]:
    """A mistyped ID fails the build, but holds nothing back: its requirement may just have been deleted."""
    if not settings.accepted:
        return
    known = set(map(folded, chain(found.requirements, *found.items.identifiers.values())))
    for identifier, commits in settings.accepted_commits.items():
        strange = sorted(commits.keys() - {"", *found.conventions.known_languages})
        if folded(identifier) not in known:
            yield _unknown(f"accepted.{identifier}", "requirement")
        elif strange:
            yield _unknown(f"accepted.{identifier}.{strange[0]}", "language in the repository")


def _unknown(key: str, what: str) -> FailedUnit:
    message = f"there is no such {what}: correct or remove this setting"
    return FailedUnit(key, Finding("unknown-id", "error", key, None, message))
