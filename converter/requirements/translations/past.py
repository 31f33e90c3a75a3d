"""What a requirement's earlier versions have come to, so that an update reads only the new ones."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from converter.model.revisions import UNCOMMITTED, Version
from converter.requirements.translations.outdated import Replay
from converter.requirements.translations.rewording import child_history, has_parents, last_demand
from converter.requirements.translations.wording import Wording

_Name = tuple[str, str]  # of a version: its language and blob


@dataclass
class Past:
    """Of one requirement or part. In the tables, None stands for a version that cannot be read."""

    replay: Replay | None = None
    digests: dict[_Name, bytes | None] = field(default_factory=dict)  # of every version's words
    wordings: dict[_Name, Wording | None] = field(default_factory=dict)  # those that rewording.py reads


class Wordings:
    """The versions of one requirement's texts, each read once at most."""

    def __init__(self, read: Callable[[str, str], Wording | None], past: Past) -> None:
        self._read = read
        self._known, self._digests = dict(past.wordings), dict(past.digests)

    def of(self, language: str, blob: str) -> Wording | None:
        if (language, blob) not in self._known:
            self._known[language, blob] = self._read(language, blob)
        return self._known[language, blob]

    def digest(self, language: str, blob: str) -> bytes | None:
        if (language, blob) not in self._digests:
            wording = self.of(language, blob)
            self._digests[language, blob] = wording.digest if wording else None
        return self._digests[language, blob]

    def past(self, histories: Mapping[str, list[Version]], replay: Replay | None) -> Past | None:
        """None while what has been read may yet come to something else."""
        if any(versions[-1].step == UNCOMMITTED for versions in histories.values()):
            return None
        if replay and not replay.has_lasting_originals(histories):
            return None
        past = Past(replay)

        def noted(language: str, blob: str) -> Wording | None:
            return past.wordings.setdefault((language, blob), self.of(language, blob))

        for language, versions in histories.items():
            past.digests |= {(language, each.blob): self.digest(language, each.blob) for each in versions}
            latest = self.of(language, versions[-1].blob)
            last_demand(versions, partial(self.digest, language), partial(noted, language))
            if latest and has_parents(latest.item):
                child_history(versions, partial(noted, language), None)
        return past
