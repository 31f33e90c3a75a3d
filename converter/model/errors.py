"""The exit codes, and the errors that lead to them."""

from enum import IntEnum

from converter.model.credentials import redact


class ExitCode(IntEnum):
    DONE = 0
    INPUT = 1
    USAGE = 2
    ENVIRONMENT = 3


class Reqs2ttlError(Exception):
    """A failure with a message for the user. The message never holds a URL's credentials."""

    exit_code: ExitCode

    def __init__(self, message: str) -> None:
        super().__init__(redact(message))


class InputError(Reqs2ttlError):
    """The input is at fault, and will be until someone mends it."""

    exit_code = ExitCode.INPUT
    finding_code = "unreadable"

    def __init__(self, message: str, *, path: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message = redact(message)
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part)
        return f"{redact(place)}: {self.message}" if self.path else self.message


class ConflictMarkers(InputError):
    finding_code = "conflict-markers"


class UsageError(Reqs2ttlError):
    """The options or settings are wrong."""

    exit_code = ExitCode.USAGE


class EnvironmentFailure(Reqs2ttlError):
    """Network, disk, database or lock: the same call may work later."""

    exit_code = ExitCode.ENVIRONMENT


class DamagedCache(EnvironmentFailure):
    """What a source keeps in the data directory is unusable. A build discards it and tries once more."""


def missing_extra(extra: str, purpose: str) -> EnvironmentFailure:
    return EnvironmentFailure(f"{purpose} needs the {extra} extra. In the checkout: pip install '.[{extra}]'")


def refuse_newer(path: object, version: int, known: int) -> None:
    if version > known:
        raise EnvironmentFailure(
            f"{path} has format {version}, from a newer reqs2ttl; this one knows format {known}. Upgrade."
        )
