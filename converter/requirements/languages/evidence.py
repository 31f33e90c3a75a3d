"""Whether a name that looks like a language is one: hr/, it/ and socket.io.md often are not."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from converter.model.errors import InputError
from converter.model.languages import named_language, primary
from converter.requirements.conventions import Layout
from converter.requirements.identifiers import folded
from converter.requirements.languages.detection import clear_language, is_detectable
from converter.requirements.layout.survey import Member

_SAMPLES = 20

Reader = Callable[[list[str]], Iterable[tuple[str, bytes]]]


def unproven_languages(
    members: dict[str, list[Member]], layout: Layout, named: set[str], read: Reader
) -> set[str]:
    """Those that are not `named`, and for which neither layout, IDs nor text speak."""
    files: dict[str, dict[str, str]] = defaultdict(dict)  # language → path → ID, without its number
    for identifier, own in members.items():
        kin = folded(identifier).rstrip("0123456789")
        for path, language, part in own:
            if not part:
                files[language][path] = kin
    proven = files.keys() & (named | layout.certain_languages())
    kins = {kin for language in proven for kin in files[language].values()}

    def shares_ids(language: str) -> bool:
        return 2 * sum(kin in kins for kin in files[language].values()) >= len(files[language])

    def has_other_reading(language: str) -> bool:
        return all(map(layout.fits_without_language, files[language]))

    # One socket.io.md beside socket.md may be chance.
    doubtful = {
        language
        for language in files.keys() - proven
        if not shares_ids(language) or (len(files[language]) == 1 and has_other_reading(language))
    }
    rivals = {primary(language) for language in (*proven, *named, "en")}
    votes = {language: _text_votes(language, list(files[language]), rivals, read) for language in doubtful}
    by_text = {language for language in doubtful if votes[language] > 0}
    kins |= {kin for language in by_text for kin in files[language].values()}

    def counts(language: str) -> bool:
        if shares_ids(language):
            return is_detectable(language) or votes[language] == 0
        is_alike = not layout.certain_languages() and not has_other_reading(language)
        return votes[language] == 0 and is_alike and (is_detectable(language) or not kins)

    return {language for language in doubtful - by_text if not counts(language)}


def _text_votes(language: str, paths: list[str], rivals: set[str], read: Reader) -> int:
    """Above 0 if the texts are in the language, below if in a rival, 0 if they do not tell."""
    from converter.requirements.shapes.whole_file import read_file

    own = primary(language)
    found: Counter[str | None] = Counter()
    for path, content in read(paths[:: len(paths) // _SAMPLES + 1]):
        try:
            text = read_file(content, path, path)
        except InputError:
            continue
        stated = named_language(text.first("lang"))
        found[primary(stated) if stated else clear_language(text.prose, frozenset([own, *rivals]))] += 1
    against = sum(found[rival] for rival in rivals - {own})
    # A translation that has only begun is mostly copies.
    return 4 * found[own] - against or found[own]
