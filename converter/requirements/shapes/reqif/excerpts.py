"""One version of a ReqIF file → an excerpt for each requirement and language."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from converter.model import reqif
from converter.model.errors import InputError
from converter.model.text import one_line
from converter.requirements.files import Listing
from converter.requirements.front_matter import Value
from converter.requirements.relations import link_type
from converter.requirements.shapes.excerpt import Excerpt, StatedLink, attribute_name
from converter.requirements.shapes.reqif.attributes import attributes_of
from converter.requirements.shapes.reqif.content import Content, SpecObject, read_content
from converter.requirements.shapes.reqif.headings import heading_identifiers, heading_of
from converter.requirements.shapes.reqif.identifiers import own_ids, stated_ids
from converter.requirements.shapes.reqif.outline import listing_of, parents_in
from converter.requirements.shapes.reqif.roles import Roles, roles_by_type
from converter.requirements.shapes.reqif.texts import texts_of

_TO_CHILD = ("child", "has_child", "parent_of", "is_parent_of")


class Exchange(NamedTuple):
    excerpts: list[Excerpt]
    listing: Listing
    notes: tuple[str, ...]  # for the summary: what is in the file and not among the excerpts
    ids: dict[str, str]  # by IDENTIFIER, which is how the relations of other files name them


def read_exchange(data: bytes, path: str, named: Mapping[str, str]) -> Exchange:
    try:
        content = read_content(data)
        objects = [each for each in content.objects.values() if each.named("ReqIF.ForeignDeleted") != "true"]
        roles = roles_by_type(objects, named)
    except InputError as error:
        raise InputError(error.message, path=path, line=error.line) from None
    heads = heading_identifiers(objects, roles, content)
    headings = {
        each.identifier: heading_of(each, roles[each.type]) for each in objects if each.identifier in heads
    }
    requirements = [each for each in objects if each.identifier not in heads]
    stated = stated_ids(requirements, roles, content.specifications)
    ids = stated | own_ids([each.identifier for each in requirements if each.identifier not in stated])
    links, loose = _links(content, ids)
    # DOORS Next exports an artifact once for itself, and again for each module that shows it.
    excerpts: dict[tuple[str, str, str, str], Excerpt] = {}
    for each in requirements:
        for excerpt in _excerpts(each, roles[each.type], ids[each.identifier], links[ids[each.identifier]]):
            excerpts.setdefault((excerpt.id, excerpt.language, excerpt.title, excerpt.body), excerpt)
    counts = {
        "headings": len(headings),
        "deleted objects": len(content.objects) - len(objects),
        "objects named by their IDENTIFIER for want of an ID": len(ids) - len(stated),
        "relations left out that join no requirements": loose,
    }
    notes = tuple(f"{what}: {count:,}" for what, count in counts.items() if count)
    return Exchange(list(excerpts.values()), listing_of(content, ids, headings), notes, ids)


def _links(content: Content, ids: Mapping[str, str]) -> tuple[dict[str, list[StatedLink]], int]:
    """By the ID of their source, and how many relations give none."""
    links: dict[str, list[StatedLink]] = defaultdict(list)
    loose = 0
    for kind, source, target, line in content.relations:
        kind = attribute_name(kind or "references")
        if kind in _TO_CHILD:
            kind, source, target = "parent", target, source
        # An object that is not in the file keeps its IDENTIFIER: another file may have it.
        if source in ids and target and (target in ids or target not in content.objects):
            links[ids[source]].append(StatedLink(kind, ids.get(target, target), line))
        else:
            loose += 1
    for specification in content.specifications:
        for child, parent in parents_in(specification, ids):
            links[ids[child]].append(StatedLink("parent", ids[parent], content.objects[child].line))
    return links, loose


def _excerpts(found: SpecObject, roles: Roles, identifier: str, links: list[StatedLink]) -> Iterator[Excerpt]:
    texts, taken = texts_of(found, roles, identifier)
    if identifier.endswith(one_line(found.plain(roles.id))):
        taken.add(roles.id)
    attributes = list(attributes_of(found, taken))
    if found.description and (roles.text in found.values or any(texts)):
        attributes.append(("description", found.description))
    if found.type.name.lower() not in ("", "requirement", "requirement type"):
        attributes.append(("object_type", found.type.name))
    # A type of relation that the graph has no term for is kept as a key, as front matter would have it.
    attributes += [
        (link.kind, link.target) for link in links if link.kind != "references" and not link_type(link.kind)
    ]
    listed = (line.partition(" ") for line in found.named(reqif.LINKS).splitlines())
    own_links = (*links, *(StatedLink(kind, target, found.line) for kind, _, target in listed if target))
    for language, (title, body) in texts.items():
        markdown = _as_file(title, body, attributes)
        yield Excerpt(
            identifier,
            found.line,
            found.end_line,
            body,
            "reqif",
            title,
            tuple(attributes),
            own_links,
            shape="reqif",
            markdown=markdown,
            language=language,
        )


def _as_file(title: str, body: str, attributes: list[tuple[str, Value]]) -> str:
    """In place of its XML, an item's own lines are the Markdown file that would say the same."""
    by_key: dict[str, list[Value]] = defaultdict(list)
    for key, value in attributes:
        by_key[key].append(value)
    front_matter = f"---\n{json.dumps(by_key, default=str, ensure_ascii=False)}\n---" if by_key else ""
    heading = f"# {title}" if title not in ("", body.partition("\n")[0]) else ""
    return "\n\n".join(filter(None, (front_matter, heading, body)))
