"""The [publish] table: the last step of a build."""

from dataclasses import dataclass

from converter.model.errors import UsageError


@dataclass(frozen=True, kw_only=True)
class PublishSettings:
    url: str
    graph: str
    timeout: float = 600.0  # seconds of silence; a store loads the whole graph before it answers

    def __post_init__(self) -> None:
        if not 0 < self.timeout < 1e9:
            raise UsageError("the timeout must be a number of seconds above 0")
