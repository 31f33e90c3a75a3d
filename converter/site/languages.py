"""Showing a text in its language, and choosing the version for a reader."""

from functools import lru_cache

from markupsafe import Markup

from converter.graph.subjects import Subject
from converter.model.languages import primary
from converter.model.vocabulary import RQ

_RIGHT_TO_LEFT = frozenset(["ar", "ckb", "dv", "fa", "he", "ks", "ps", "sd", "ug", "ur", "yi"])


def direction(language: str) -> str:
    """By the tag, since a Persian text may well begin with a Latin word. Its script goes first."""
    subtags = language.split("-")[1:]
    if "arab" in subtags or (primary(language) in _RIGHT_TO_LEFT and not {"latn", "cyrl"} & {*subtags}):
        return "rtl"
    return "ltr" if language else "auto"


@lru_cache(maxsize=256)
def written_in(language: str) -> Markup:
    """The attributes of an element that holds such a text."""
    return Markup('lang="{}" dir="{}"').format(language, direction(language))


def text_language(file: Subject) -> str:
    return file.value(RQ.contentLanguage) or file.value(RQ.language)


def file_for(files: list[Subject], language: str) -> Subject:
    """The one in that language, or else the first."""
    return next((file for file in files if file.value(RQ.language) == language), files[0])
