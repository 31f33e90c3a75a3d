"""How pages are downloaded."""

from dataclasses import dataclass, fields

from converter.model.errors import UsageError
from converter.model.version import VERSION

USER_AGENT = f"reqs2ttl/{VERSION}"
MAX_MISSES = 10


@dataclass(frozen=True, kw_only=True)
class FetchSettings:
    """The fields are the options of `html fetch`, and of a source that is downloaded."""

    per_host: int = 4
    delay: float = 0.0
    retries: int = 3
    timeout: float = 30.0
    max_size: int = 50_000_000
    ignore_robots: bool = False
    user_agent: str = USER_AGENT

    def given(self) -> list[str]:
        """The fields that differ from their defaults."""
        return [each.name for each in fields(FetchSettings) if getattr(self, each.name) != each.default]

    def __post_init__(self) -> None:
        for name in ("per_host", "timeout", "max_size"):
            if not getattr(self, name) > 0:
                raise UsageError(f"--{name.replace('_', '-')} must be above 0")
        for name in ("delay", "retries"):
            if not getattr(self, name) >= 0:
                raise UsageError(f"--{name} must not be below 0")
        if not self.user_agent.isprintable():
            raise UsageError("--user-agent must be one line of text")
