"""An object's title and text, in each language that it has."""

from typing import NamedTuple

from converter.model import reqif
from converter.model.languages import language_tag
from converter.model.text import one_line
from converter.requirements.shapes.reqif.content import AttributeDefinition, SpecObject
from converter.requirements.shapes.reqif.roles import Roles
from converter.requirements.shapes.reqif.xhtml import escaped, from_plain


class ObjectTexts(NamedTuple):
    by_language: dict[str, tuple[str, str]]  # title and body, as Markdown; "" where no language is named
    taken: set[AttributeDefinition | None]  # the attributes that say no more than these


def texts_of(found: SpecObject, roles: Roles, identifier: str) -> ObjectTexts:
    title_from = roles.title if roles.title in found.values else roles.heading
    title, text = one_line(found.plain(title_from)), found.rich(roles.text)
    named = {tag: found.rich(each) for tag, each in roles.languages.items() if each in found.values}
    texts = ObjectTexts(
        {tag: ("", each.markdown) for tag, each in named.items()}, set(roles.languages.values())
    )
    texts.taken.add(roles.text)
    if named and not text.markdown:
        return texts
    texts.taken.add(title_from)
    copied, _, exported = found.named(reqif.COPY_OF).partition(" ")
    digests = {tag: reqif.digest(title, each.plain) for tag, each in named.items()}
    digest = reqif.digest(title, text.plain)
    if named and digest == exported:
        return texts
    # It may repeat a text that names its language, or be a partner's edit of the one that we copied.
    copied = copied if copied in named else language_tag(copied) or ""
    language = next((tag for tag in named if digests[tag] == digest), copied)
    if (
        language in named
        and digests[language] != digest
        and reqif.digest("", named[language].plain) != exported
    ):
        texts.taken.discard(roles.languages[language])
    if not title and found.long_name != identifier:
        title = one_line(found.long_name)
    # A title that a tool cut from the start of the text says nothing of its own.
    if title.endswith(("...", "…")) and one_line(text.plain).startswith(title.rstrip(". …")):
        title = ""
    texts.by_language[language] = escaped(title), text.markdown or from_plain(found.description).markdown
    return texts
