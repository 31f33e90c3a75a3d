"""Whether a host is on the internet or in a private network."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.resolver import ThreadedResolver

_NAT64 = ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address):
        inner = IPv4Address(parsed.packed[-4:]) if parsed in _NAT64 else parsed.ipv4_mapped
        parsed = inner or parsed.sixtofour or parsed
    return parsed.is_global and not parsed.is_multicast


class PinnedResolver(AbstractResolver):
    """A resolver that keeps each name in the zone of its first answer.

    Otherwise a name could be public when a redirect is checked, and private when it is followed.
    """

    def __init__(self) -> None:
        self._resolver = ThreadedResolver()
        self._public: dict[str, bool] = {}

    async def is_public_host(self, host: str) -> bool:
        try:
            return is_public(host)
        except ValueError:
            if _spelling(host) not in self._public:
                await self.resolve(host, family=socket.AF_UNSPEC)
            return self._public[_spelling(host)]

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        answers = await self._resolver.resolve(host, port, family)
        public = self._public.setdefault(_spelling(host), any(is_public(each["host"]) for each in answers))
        if in_zone := [answer for answer in answers if is_public(answer["host"]) == public]:
            return in_zone
        raise OSError(0, f"{host} moved between a public and a private address")

    async def close(self) -> None:
        await self._resolver.close()


def _spelling(host: str) -> str:
    """aiohttp drops surplus dots before it resolves a name."""
    return host.rstrip(".")
