"""reqs2ttl for Python users: every command is also a call. See docs/python.md."""

from importlib import import_module
from typing import Any

from converter.model.version import VERSION as __version__  # noqa: F401

# A name's module is imported on first use, so that a program pays only for what it calls.
_MODULE_OF = {
    "build": "jobs.build",
    "fetch": "jobs.fetch",
    "extract_links": "jobs.pages.links",
    "extract_tables": "jobs.pages.tables",
    "extract_text": "jobs.pages.text",
    "order": "jobs.pages.order",
    "migrate_pages": "jobs.pages.migration",
    "relink": "jobs.pages.relink",
    "save_tables": "jobs.pages.tables",
    "save_text": "jobs.pages.text",
    "check": "jobs.check",
    "export": "jobs.export",
    "publish": "jobs.publish",
    "diff": "jobs.diff",
    "query": "jobs.query",
    "serve": "web.server",
    "status": "jobs.status",
    "to_graph": "jobs.to_graph",
    "extract_fields": "jobs.xml_extract",
    "extract_paths": "jobs.xml_extract",
    "migrate": "jobs.xml_migrate",
    "undo": "jobs.undo",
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
