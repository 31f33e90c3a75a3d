"""A partial clone (`git clone --filter`) lacks old files, which git would fetch one at a time, for ever."""

from dataclasses import dataclass
from pathlib import Path

from converter.sources.git.log import read_log
from converter.sources.git.minor import minor_edits
from converter.sources.git.process import git

_FETCH = "fetch --quiet --no-tags --no-write-fetch-head --recurse-submodules=no --filter=blob:none --stdin"
_CONFIG = {"fetch.negotiationAlgorithm": "noop", "gc.auto": "0", "maintenance.auto": "false"}


@dataclass(frozen=True)
class PartialClone:
    folder: Path
    remote: str  # the name of the one that promises what is missing
    timeout: float

    def complete(self, commit: str, suffixes: tuple[str, ...]) -> None:
        """Fetches every version of the files with these suffixes in one request, after one for folders."""
        self._fetch(self._missing(commit, "--filter=blob:none"))
        commits = list(read_log(self.folder, None, commit, "--no-renames"))
        versions = [version for each in commits for version in each.written.items()]
        for by_path in minor_edits(self.folder, commits).values():
            versions += [(path, edit.after) for path, edits in by_path.items() for edit in edits]
        wanted = {blob for path, blob in versions if path.lower().endswith(suffixes)}
        listing = git(self.folder, "ls-tree", "-rz", commit).split("\0")
        links = {entry.split()[2] for entry in listing if entry.startswith("120000")}
        self._fetch((wanted | links) & self._missing(commit))

    def fetch_files(self, commit: str, skipped_endings: tuple[str, ...]) -> None:
        """Those of this commit, as a checkout would."""
        self._fetch(self._missing(commit, "--max-count=1", "--filter=blob:none"))
        entries = git(self.folder, "ls-tree", "-rz", commit).split("\0")[:-1]
        wanted = {entry.split()[2] for entry in entries if not entry.endswith(skipped_endings)}
        self._fetch(wanted & self._missing(commit, "--max-count=1"))

    def _missing(self, commit: str, *options: str) -> set[str]:
        listing = git(self.folder, "rev-list", "--objects", "--missing=print", *options, commit, "--")
        return {line[1:] for line in listing.split("\n") if line.startswith("?")}

    def _fetch(self, objects: set[str]) -> None:
        if objects:
            arguments = [*_FETCH.split(), "--", self.remote]
            git(self.folder, *arguments, config=_CONFIG, timeout=self.timeout, lines=sorted(objects))
