"""Credentials for a remote store, and the answers to its challenges."""

import hashlib
import os
import re
from base64 import b64encode
from dataclasses import dataclass
from urllib.parse import SplitResult, unquote
from urllib.request import parse_http_list, parse_keqv_list

from converter.model.errors import UsageError

USER, PASSWORD, TOKEN = "REQS2TTL_PUBLISH_USER", "REQS2TTL_PUBLISH_PASSWORD", "REQS2TTL_PUBLISH_TOKEN"

_HASHES = {"MD5": "md5", "SHA-256": "sha256", "SHA-512-256": "sha512_256"}


@dataclass(frozen=True, repr=False)
class Login:
    user: str
    password: str
    token: str

    @classmethod
    def of(cls, url: SplitResult) -> "Login":
        login = cls(
            unquote(url.username or "") or os.environ.get(USER, ""),
            unquote(url.password or "") or os.environ.get(PASSWORD, ""),
            os.environ.get(TOKEN, "").strip(),
        )
        if login.password and not login.user:
            raise UsageError(f"there is a password for the store, but {USER} is not set")
        if login.user and login.token:
            raise UsageError(f"set {USER} or {TOKEN}, not both")
        if not ((login.user + login.token).isprintable() and login.token.isascii()):
            raise UsageError(f"{USER} or {TOKEN} holds a character that HTTP does not allow")
        return login

    def answer(self, challenges: list[str], method: str, target: str) -> str | None:
        """An Authorization header. The password itself goes only to a store that offers no Digest."""
        if self.token:
            return f"Bearer {self.token}"
        if not (self.user and challenges):
            return None
        for challenge in challenges:
            if digest := re.search(r"(?i)(?:^|,)\s*Digest\s+(.*)", challenge):
                return self._digest(_parameters(digest[1]), method, target)
        return f"Basic {self._basic()}"

    def _basic(self) -> str:
        return b64encode(os.fsencode(f"{self.user}:{self.password}")).decode()

    def _digest(self, challenge: dict[str, str], method: str, target: str) -> str:
        """RFC 7616. The libraries' own handlers would send the whole graph once only to be challenged."""
        algorithm = challenge.get("algorithm", "MD5")
        if algorithm.upper() not in _HASHES:
            raise UsageError(f"the store asks for Digest with {algorithm}; known are {', '.join(_HASHES)}")

        def hashed(*parts: str) -> str:
            return hashlib.new(_HASHES[algorithm.upper()], os.fsencode(":".join(parts))).hexdigest()

        realm, nonce = challenge.get("realm", ""), challenge.get("nonce", "")
        own = {"nc": "00000001", "cnonce": os.urandom(16).hex(), "qop": "auth"} if "qop" in challenge else {}
        response = hashed(
            hashed(self.user, realm, self.password), nonce, *own.values(), hashed(method, target)
        )
        fields = {"username": self.user, "realm": realm, "nonce": nonce, "uri": target, "response": response}
        fields |= own | {name: challenge[name] for name in ("opaque", "algorithm") if name in challenge}
        return "Digest " + ", ".join(_field(name, value) for name, value in fields.items())

    def hidden_in(self, text: str) -> str:
        """A store's error page may repeat the request."""
        for secret in filter(None, (self.token, self.user and self._basic(), self.password)):
            text = text.replace(secret, "***")
        return text


def _parameters(text: str) -> dict[str, str]:
    pairs = [item for item in parse_http_list(text) if item.partition("=")[2]]
    # Reversed, since the parameters of another scheme may follow in the same header.
    return {name.lower(): value for name, value in parse_keqv_list(pairs[::-1]).items()}


def _field(name: str, value: str) -> str:
    if name in ("nc", "qop", "algorithm"):
        return f"{name}={value}"
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'{name}="{escaped}"'
