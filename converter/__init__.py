"""reqs2ttl for Python users: every command is also a call. See docs/python.md."""

from importlib import import_module
from typing import Any

from converter.model.version import VERSION as __version__  # noqa: F401

# A name's module is imported on first use, so that a program pays only for what it calls.
_MODULE_OF = {
    "build": "jobs.build",
    "fetch": "jobs.html.fetch",
    "extract_links": "jobs.html.links",
    "extract_tables": "jobs.html.tables",
    "extract_text": "jobs.html.text",
    "order": "jobs.html.order",
    "migrate_pages": "jobs.html.migration",
    "relink": "jobs.html.relink",
    "save_tables": "jobs.html.tables",
    "save_text": "jobs.html.text",
    "check": "jobs.check",
    "export": "jobs.export",
    "publish": "jobs.publish",
    "diff": "jobs.diff",
    "query": "jobs.query",
    "serve": "server.serve",
    "status": "jobs.status",
    "to_graph": "jobs.to_graph",
    "extract_fields": "jobs.xml.extract",
    "extract_paths": "jobs.xml.extract",
    "migrate": "jobs.xml.migrate",
    "undo": "jobs.rewrite.undo",
    "Reqs2ttlError": "model.errors",
    "InputError": "model.errors",
    "UsageError": "model.errors",
    "EnvironmentFailure": "model.errors",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'converter' has no attribute {name!r}")
    return getattr(import_module(f"converter.{_MODULE_OF[name]}"), name)
