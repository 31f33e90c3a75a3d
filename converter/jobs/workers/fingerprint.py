"""Tells one version of some code from another, by all that it imports."""

import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b
from pathlib import Path

import pyoxigraph

_ROOT = str(Path(__file__).parents[3])
_IMPORT = re.compile(rb"\n *(?:from ([\w.]+) import|import ([\w.]+))")


@cache
def code_fingerprint(*modules: str) -> str:
    """Of the code itself, since an install from git changes it without changing the version.

    A package counts with all its files.
    """
    contents: dict[str, bytes] = {}
    pending, seen = list(modules), set(modules)
    for module in pending:
        for path in _files(module) if module.startswith("converter.") else ():
            if path not in contents:
                with open(os.path.join(_ROOT, path), "rb") as file:
                    contents[path] = file.read()
                found = _IMPORT.findall(contents[path]) if path.endswith(".py") else []
                imported = {b"".join(names).decode() for names in found} - seen
                pending += imported
                seen |= imported
    digest = blake2b(repr(sys.version_info[:2]).encode(), digest_size=16)
    for path in sorted(contents):
        digest.update(contents[path])
    digest.update(repr(_versions({module.partition(".")[0] for module in seen})).encode())
    return digest.hexdigest()


def _files(module: str) -> Iterator[str]:
    path = module.replace(".", "/")
    if os.path.isfile(f"{_ROOT}/{path}.py"):
        yield f"{path}.py"
    for folder, subfolders, names in os.walk(f"{_ROOT}/{path}"):
        subfolders[:] = set(subfolders) - {"__pycache__"}
        yield from (f"{folder[len(_ROOT) + 1 :]}/{name}" for name in names if name[0] != ".")


def _versions(packages: set[str]) -> list[str]:
    """The names of the .dist-info folders hold them; importlib.metadata would take 30 ms to say so."""
    libraries = packages - sys.stdlib_module_names - {"converter"}
    # A distribution's name holds that of its package: pyyaml, gitpython, markdown_it_py.
    return sorted(
        name
        for name in os.listdir(Path(pyoxigraph.__file__).parents[1])
        if name.endswith(".dist-info") and any(library in name.lower() for library in libraries)
    )
