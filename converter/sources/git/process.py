"""Running git, through GitPython, so that it never prompts and never outlasts its time."""

import os
import signal
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from converter.model.errors import EnvironmentFailure

_UNATTENDED = {
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS_REQUIRE": "never",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_NO_LAZY_FETCH": "1",  # see partial.py
    "GIT_FLUSH": "0",
    "LC_ALL": "C",
}
_CONFIG = {"safe.bareRepository": "all"}  # the only bare repository that git runs in is our own clone
# A git hook that starts a build passes these on, and they would lead every call to the hook's repository.
_NOT_INHERITED = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "SSH_ASKPASS",
)


class GitError(EnvironmentFailure):
    """Git ran and refused."""


@contextmanager
def started_git(
    folder: Path, *arguments: str, config: Mapping[str, str] | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    """Git with pipes. It and its helpers end with the block."""
    environment = dict(_UNATTENDED)
    # Settings go by the environment, where other users cannot see a URL's password and no file keeps it.
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    for number, (key, value) in enumerate((_CONFIG | dict(config or {})).items(), first):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        environment["GIT_CONFIG_COUNT"] = str(number + 1)
    # GitPython can add to the environment, but takes nothing out of it.
    unset = [f"-u{name}" for name in _NOT_INHERITED if name in os.environ]
    command = [*(["env", *unset] if unset else []), "git", "-C", str(folder), *arguments]
    missing = EnvironmentFailure(f"git is not on the PATH ({os.environ.get('PATH', os.defpath)})")
    try:
        from git import Git, GitCommandNotFound
    except ImportError:  # GitPython looks for git as it is imported
        raise missing from None
    runner: Any = Git()
    try:
        # In a session of its own, ssh finds no terminal to prompt on, and one signal reaches every helper.
        # GitPython's own time-out would leave those helpers running.
        running = runner.execute(
            command, istream=subprocess.PIPE, as_process=True, env=environment, start_new_session=True
        )
    except GitCommandNotFound:
        raise missing from None
    process = running.proc
    with suppress(BrokenPipeError), process:
        try:
            yield process
        finally:
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def git(
    folder: Path,
    *arguments: str,
    config: Mapping[str, str] | None = None,
    timeout: float | None = None,
    lines: Iterable[str] = (),
) -> str:
    """What git prints when given `lines` to read. Bytes that are not UTF-8 become U+FFFD."""
    with started_git(folder, *arguments, config=config) as process:
        try:
            output, errors = process.communicate("".join(f"{line}\n" for line in lines).encode(), timeout)
        except subprocess.TimeoutExpired:
            raise EnvironmentFailure(f"the remote did not answer within {timeout:g} seconds") from None
    if process.returncode:
        raise GitError("git: " + " ".join(errors.decode(errors="replace").split()))
    return output.decode(errors="replace")
