"""The [publish] table: the last step of a build."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class PublishSettings:
    url: str
    graph: str
