"""Tells one version of the converter from another, so that a new one redoes every unit."""

import os
import sys
from functools import cache
from hashlib import blake2b
from pathlib import Path

import pyoxigraph

_OWN_PARTS = ("model", "requirements", "html", "xml", "sources", "store", "jobs")
_LIBRARIES = (
    "can_ada-",
    "lxml-",
    "markdown_it_py-",
    "py3langid-",
    "pyoxigraph-",
    "pyyaml-",
    "trafilatura-",
    "turbohtml-",
)


@cache
def converter_fingerprint() -> str:
    """Of the code itself: an install from git changes it without changing the version."""
    digest = blake2b(repr(sys.version_info[:2]).encode(), digest_size=16)
    for part in _OWN_PARTS:
        for folder, _, names in sorted(os.walk(Path(__file__).parents[1] / part)):
            for name in sorted(name for name in names if name.endswith(".py")):
                with open(os.path.join(folder, name), "rb") as file:
                    digest.update(file.read())
    # The names of the .dist-info folders hold the versions; importlib.metadata would take 30 ms to say so.
    installed = os.listdir(Path(pyoxigraph.__file__).parents[1])
    digest.update(repr(sorted(name for name in installed if name.lower().startswith(_LIBRARIES))).encode())
    return digest.hexdigest()
