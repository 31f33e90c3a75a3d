"""The language of the files whose paths name none."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from converter.model.errors import InputError
from converter.model.languages import primary
from converter.model.settings.requirements import RequirementSettings
from converter.model.text import decode
from converter.requirements.languages.detection import clear_language, count_words, obvious_language
from converter.requirements.languages.evidence import Reader
from converter.requirements.layout.choose import Choice, having_consulted
from converter.requirements.layout.patterns import is_markdown

_FEWEST_WORDS = 5
_SAMPLE = 6000
_FILES = 20


def choose_in_own_language(
    choose: Callable[[RequirementSettings], Choice], settings: RequirementSettings, read: Reader
) -> tuple[Choice, list[str]]:
    """With the default language settled. Also gives the languages that texts are in and no path names."""
    choice, unnamed = _with_default_language(choose, settings, read)
    marked = _files_of_only_language(choice) if settings.language_check else []
    samples = marked[:: len(marked) // _FILES + 1]
    # As where a German team has taken over a template's en/ folder.
    unnamed += filter(None, {obvious_language(text) for _, text in _decoded(read(samples))})
    return having_consulted(choice, samples), unnamed


def _files_of_only_language(choice: Choice) -> list[str]:
    """Those whose path names it."""
    found, files = choice.whole.found, choice.items.files
    if len(found.languages | {file.language for file in files.values()}) != 1:
        return []
    whole = {own[0][0] for own in found.members.values()}.difference(found.unmarked)
    holding_items = (path for path, file in files.items() if "{lang}" in file.place.pattern)
    return sorted([*whole, *filter(is_markdown, holding_items)])


def _with_default_language(
    choose: Callable[[RequirementSettings], Choice], settings: RequirementSettings, read: Reader
) -> tuple[Choice, list[str]]:
    """Also gives English, if some texts are in it and most are not."""
    if settings.default_language:
        return choose(settings), []
    listed = {primary(tag): tag for tag in reversed(settings.languages)}
    assumed = "en" if "en" in listed or not listed else settings.languages[0]
    choice = choose(replace(settings, default_language=assumed))
    unmarked = _unmarked_files(choice) if settings.language_check else []
    samples = unmarked[:: len(unmarked) // _FILES + 1]
    found = languages_of_texts([*read(samples), *(_exchanges(choice) if settings.language_check else ())])
    # Beside rule.de.md, a German rule.md must not give way to it.
    taken = choice.whole.found.languages | {file.language for file in choice.items.files.values()}
    is_other = found and found[0] not in {primary(tag) for tag in (*taken, assumed)}
    language = (listed.get(found[0]) if listed else found[0]) if is_other else None
    if language:
        choice = choose(replace(settings, default_language=language))
    return having_consulted(choice, samples), ["en"] if language and "en" in found else []


def _unmarked_files(choice: Choice) -> list[str]:
    """Also those that gave way to a file which names the assumed language."""
    found, documents = choice.whole.found, choice.items.documents
    holding_items = [
        path for path in found.others if is_markdown(path) and path.rpartition(".")[0] in documents
    ]
    return sorted(found.unmarked + holding_items)


def _exchanges(choice: Choice) -> list[tuple[str, bytes]]:
    """Samples of the ReqIF files whose paths name no language."""
    inventories = choice.items.splitter.inventories
    return [
        (path, sample.encode())
        for path, file in choice.items.files.items()
        if "{lang}" not in file.place.pattern and (sample := inventories[path, file.blob].sample)
    ][:_FILES]


def languages_of_texts(samples: Iterable[tuple[str, bytes]]) -> list[str]:
    """First the one that most of these (path, content) are in, then the rest. None where that is unclear."""
    texts = dict(_decoded(samples))
    votes = Counter(map(obvious_language, texts.values()))
    if 2 * votes[None] >= len(texts) > 0 and obvious_language("\n".join(texts.values())) != "en":
        votes = _votes_of_model(texts)
    found = [language for language, _ in votes.most_common() if language]
    return found if found and 2 * votes[found[0]] > votes.total() - votes[None] else []


def _decoded(samples: Iterable[tuple[str, bytes]]) -> Iterable[tuple[str, str]]:
    for path, content in samples:
        try:
            yield path, decode(content).text[:_SAMPLE]
        except InputError:
            continue


def _votes_of_model(texts: dict[str, str]) -> Counter[str | None]:
    """A few words can pass for any of a hundred languages, so the texts must also agree as a whole."""
    from converter.requirements.shapes.whole_file import read_file

    proses = []
    for path, text in texts.items():
        try:
            proses.append(read_file(text.encode(errors="replace"), path, path).prose)
        except InputError:
            continue
    whole = "\n".join(prose[: _SAMPLE // 2 // len(proses)] for prose in proses)
    language = clear_language(whole) if count_words(whole) >= _FEWEST_WORDS else None
    if language in (None, "la", "zxx"):  # lorem ipsum, and codes in place of words
        return Counter()
    return Counter([language, *(clear_language(prose, frozenset([str(language), "en"])) for prose in proses)])
