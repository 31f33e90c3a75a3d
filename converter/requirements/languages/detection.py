"""Which language a text is really in."""

import re
import threading
from functools import cache
from typing import Any

from converter.model.languages import primary

_SURE = 0.9
_SURE_OF_TWO_WORDS = 0.99
_SAMPLE = 3000
_LOADING = threading.Lock()

# Each Chinese, Japanese or Thai character counts, since those scripts set no spaces.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]|[^\W\d_]+")
_URL = re.compile(r"\w+://\S+")
# Not compiled at the start: such ranges take milliseconds, and few builds need them.
_KANA = r"[\u3041-\u30ff]"
_IN_OTHER_SCRIPT = r"[\u0370-\u1cff]+|[\u4e00-\ud7af]"
# Japanese does not run on for so long without kana.
_LONG_WITHOUT_KANA = r"(?:[\u4e00-\u9fff]{4,}+[，。、]?){8}|[\u4e00-\u9fff]{25}"
_HAN = r"[\u4e00-\u9fff]"
# Words of Chinese grammar, whose characters Japanese has too but hardly uses.
_CHINESE_WORD = "[這們沒嗎將會與應於從]|必須[\u4e00-\u9fff]{0,12}的"
_CHINESE = ("zh", "wuu", "yue")
_MODEL_CODE = {"nb": "no", "fil": "tl"}

# Words that only one of the two has. They settle most texts without the model, which is slow to load.
_COMMON_WORDS = {
    "en": """a all and any are as at be by can each for from has have if is it its may must not of on only or
        shall should that the their this to when which with""",
    "de": """alle auch auf aus bei das dass dem den der des die durch ein eine einem einen einer eines für
        im ist kann können mit muss müssen nach nicht oder sich sind soll sollen und von werden wird zu zum
        zur""",
}
_WORDS_OF = {language: frozenset(words.split()) for language, words in _COMMON_WORDS.items()}
_UNSHARED_WORDS = {
    "en": {"the", "shall", "should", "with", "which", "that"},
    "de": {"und", "nicht", "muss", "wird", "soll", "für", "ist", "eine"},
}
_ALL_COMMON_WORDS = frozenset[str]().union(*_WORDS_OF.values())


def real_language(prose: str, promised: str, languages: tuple[str, ...]) -> str:
    """`promised`, unless the text is clearly in another of `languages`."""
    own, tag_of = primary(promised), _tags_by_primary(languages)
    if tag_of.keys() <= {own} or _plainly_in(own, prose[:_SAMPLE], tag_of):
        return promised
    found = _classified(prose, frozenset([own, *tag_of]))
    return tag_of[found] if found and found != own and is_detectable(own) else promised


def clear_language(prose: str, candidates: frozenset[str] | None = None) -> str | None:
    """A text in a language that the model lacks must not pass for the nearest candidate."""
    return _classified(prose, candidates if candidates and all(map(is_detectable, candidates)) else None)


def obvious_language(text: str) -> str | None:
    """English, German or Japanese, where no model is needed to see it."""
    sample = text[:_SAMPLE]
    if not sample.isascii() and 10 * len(re.findall(_KANA, sample)) > count_words(sample):
        return "ja"
    words = set(sample.lower().split())
    # A text in another script may have English examples.
    if not sample.isascii() and 5 * len(re.findall(_IN_OTHER_SCRIPT, sample)) > len(words):
        return None
    common = {language: len(words & own) for language, own in _WORDS_OF.items()}
    language = max(common, key=common.__getitem__)
    # Other languages share a few of these words: "a", "des", "die", "is", "of".
    is_obvious = common[language] >= max(3, 3 * min(common.values()), min(8, len(words) / 12))
    return language if is_obvious and words & _UNSHARED_WORDS[language] else None


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


@cache
def is_detectable(tag: str) -> bool:
    return _MODEL_CODE.get(primary(tag), primary(tag)) in load_model().labels


def _classified(prose: str, candidates: frozenset[str] | None) -> str | None:
    sample = _URL.sub(" ", prose[:_SAMPLE])
    words = count_words(sample)
    if words < 2 or (candidates and not any(map(is_detectable, candidates))):
        return None
    model, language_of = _model_for(candidates) if candidates else (load_model(), {})
    code, probability = model.classify(sample)
    if code in _CHINESE and not candidates:  # traditional characters split the vote
        probability = sum(share for each, share in model.rank(sample) if each in _CHINESE)
    is_clear = probability >= (_SURE if words > 2 else _SURE_OF_TWO_WORDS)
    may_be_either = not candidates or "ja" in candidates
    if not is_clear or (code in (*_CHINESE, "ja") and may_be_either and _may_be_kanji(sample)):
        return None
    return language_of.get(code, "zh" if code in _CHINESE else code)


def _may_be_kanji(text: str) -> bool:
    """Whether it could be Japanese and Chinese alike. The model takes any text without kana for Chinese."""
    if re.search(_KANA, text) or re.search(_LONG_WITHOUT_KANA, text) or re.search(_CHINESE_WORD, text):
        return False
    characters = "".join(re.findall(_HAN, text))
    return characters.encode("shift_jis", "ignore").decode("shift_jis") == characters


@cache
def _tags_by_primary(languages: tuple[str, ...]) -> dict[str, str]:
    return {primary(tag): tag for tag in sorted(languages, reverse=True)}


def _plainly_in(language: str, prose: str, candidates: dict[str, str]) -> bool:
    if language not in _WORDS_OF or not candidates.keys() <= _WORDS_OF.keys():
        return False
    words = set(prose.lower().split())
    common = words & _ALL_COMMON_WORDS
    own = len(common & _WORDS_OF[language])
    return own > 3 * (len(common) - own) and own * 40 > len(words)


def load_model() -> Any:
    with _LOADING:  # a build loads it ahead, on another thread
        return _model()


@cache
def _model() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@cache
def _model_for(languages: frozenset[str]) -> tuple[Any, dict[str, str]]:
    from copy import copy

    model = copy(load_model())
    codes = {_MODEL_CODE.get(language, language): language for language in sorted(languages)}
    known = {code: language for code, language in codes.items() if code in model.labels}
    model.set_languages(list(known))
    return model, known
