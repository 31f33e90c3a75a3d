"""An [[html]] source in a build: its pages and, of a folder, the names of the pictures beside them."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import cast

from converter.html.pictures import PICTURE_SUFFIXES, PictureFolder
from converter.html.settings import HtmlSettings
from converter.html.statements import PageContext
from converter.html.units import folder_unit
from converter.jobs.build.context import SourceContext
from converter.jobs.build.documents import open_source as open_documents
from converter.model.units import OpenSource
from converter.sources.folder.files import list_folder
from converter.sources.folder.source import FolderSource
from converter.sources.resolve import resolve_source


@contextmanager
def open_source(settings: HtmlSettings, context: SourceContext) -> Iterator[OpenSource]:
    with open_documents(settings, context) as pages:
        if "links" in settings.extract and isinstance(resolve_source(settings), FolderSource):
            yield _with_pictures(pages, Path(settings.source))
        else:
            yield pages


def _with_pictures(pages: OpenSource, root: Path) -> OpenSource:
    names, unlisted = defaultdict(list), []
    for entry in list_folder(root, PICTURE_SUFFIXES):
        if isinstance(entry, str):
            folder, slash, name = entry.rpartition("/")
            names[folder + slash].append(name)
        else:
            unlisted.append(entry.path)
    folders = (folder_unit(PictureFolder(folder, tuple(found))) for folder, found in names.items())
    site = replace(cast(PageContext, pages.context), unlisted=tuple(unlisted))
    return replace(pages, context=site, units=chain(pages.units, folders))
