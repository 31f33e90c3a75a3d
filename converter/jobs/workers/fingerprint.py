"""Tells one version of some code from another, by all that it imports."""

import os
import re
import sys
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import pyoxigraph

_ROOT = str(Path(__file__).parents[3])
_IMPORT = re.compile(rb"\n *(?:from ([\w.]+) import|import ([\w.]+))")


class _PackageFile(NamedTuple):
    digest: bytes
    imports: set[str]


@cache
def code_fingerprint(*modules: str) -> str:
    """Of the code itself, since an install from git changes it without changing the version.

    A package counts with all its files.
    """
    files: dict[str, _PackageFile] = {}
    pending, seen = list(modules), set(modules)
    for module in pending:
        for path in _files(module) if module.startswith("converter.") else ():
            files[path] = _read(path)
            pending += files[path].imports - seen
            seen |= files[path].imports
    digest = blake2b(repr(sys.version_info[:2]).encode(), digest_size=16)
    for path in sorted(files):
        digest.update(files[path].digest)
    digest.update(repr(_versions({module.partition(".")[0] for module in seen})).encode())
    return digest.hexdigest()


@cache
def _read(path: str) -> _PackageFile:
    with open(f"{_ROOT}/{path}", "rb", buffering=0) as file:
        content = file.read()
    found = _IMPORT.findall(content) if path.endswith(".py") else []
    return _PackageFile(blake2b(content).digest(), {b"".join(names).decode() for names in found})


@cache
def _files(module: str) -> list[str]:
    path = module.replace(".", "/")
    if os.path.isfile(f"{_ROOT}/{path}.py"):
        return [f"{path}.py"]
    files: list[str] = []
    for folder, subfolders, names in os.walk(f"{_ROOT}/{path}"):
        subfolders[:] = set(subfolders) - {"__pycache__"}
        files += [f"{folder[len(_ROOT) + 1 :]}/{name}" for name in names if name[0] != "."]
    return files


def _versions(packages: set[str]) -> list[str]:
    libraries = packages - sys.stdlib_module_names - {"converter"}
    # A distribution's name holds that of its package: pyyaml, gitpython, markdown_it_py.
    return [name for name in _installed() if any(map(name.lower().__contains__, libraries))]


@cache
def _installed() -> list[str]:
    """The names of the .dist-info folders hold the versions; importlib.metadata would take 30 ms for them."""
    names = os.listdir(Path(pyoxigraph.__file__).parents[1])
    return sorted(name for name in names if name.endswith(".dist-info"))
