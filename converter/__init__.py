"""reqs2ttl for Python users: every command is also a call. See docs/python.md."""

import re
from importlib import import_module
from typing import Any

from converter.model.version import VERSION as __version__  # noqa: F401

# A name's module is imported on first use, so that a program pays only for what it calls.
with open(f"{__file__.rpartition('.')[0]}.pyi", encoding="utf-8") as _stub:
    _MODULE_OF = {name: module for module, name in re.findall(r"from (\S+) import (\w+) as", _stub.read())}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'converter' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)
