"""Language codes, as people write them in folder and file names."""

import re

# ISO 639-1, and the three-letter codes that sites are translated into. The rest of ISO 639-3 would
# turn img/, doc/ and src/ into languages.
_CODES = """
aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee el en
eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io is it iu ja
jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb
nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq
sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu
ceb ckb dsb fil gsw haw hsb kab nds yue
"""
_SUBTAGS = r"(?:[-_](?:hans|hant|latn|cyrl|arab))?(?:[-_](?:[a-z]{2}|\d{3}))?"
CODE = rf"(?i:(?!to[-_]do)(?:{'|'.join(_CODES.split())}){_SUBTAGS})"

_CODE_OF_NAME = {
    name: code
    for code, names in {
        "de": "german deutsch",
        "en": "english englisch",
        "es": "spanish español",
        "fr": "french français",
        "it": "italian italiano",
        "ja": "japanese 日本語",
        "nl": "dutch nederlands",
        "pl": "polish polski",
        "pt": "portuguese português",
        "ru": "russian русский",
        "zh": "chinese 中文",
    }.items()
    for name in names.split()
}
# Translations are often named after a country.
LANGUAGE_OF_COUNTRY = {"cn": "zh-cn", "cz": "cs", "dk": "da", "gr": "el", "jp": "ja", "ua": "uk", "vn": "vi"}


def normal_tag(code: str) -> str:
    """pt_BR → pt-br, as the store spells it."""
    return code.strip().lower().replace("_", "-")


def language_tag(code: str) -> str | None:
    return normal_tag(code) if re.fullmatch(CODE, code.strip()) else None


def named_language(word: str) -> str | None:
    """The tag for a code or a common language's name."""
    return language_tag(word) or _CODE_OF_NAME.get(word.strip().lower())


def primary(tag: str) -> str:
    return tag.partition("-")[0]
