"""The first stage: from a repository's files to its conventions, requirements and documents."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from urllib.parse import unquote

from converter.model.errors import InputError, UsageError
from converter.model.iris import escape, url_node
from converter.model.languages import language_tag
from converter.model.reqif import is_reqif
from converter.model.revisions import Files
from converter.model.settings.requirements import RequirementSettings
from converter.model.text import decode
from converter.requirements.address import find_address
from converter.requirements.choose import WholeFiles, choose
from converter.requirements.conventions import Conventions, Layout
from converter.requirements.evidence import unproven_languages
from converter.requirements.folders import LANGUAGE_LIST, find_folders, listed_folders
from converter.requirements.identifiers import folded, id_shape, stem
from converter.requirements.item_files import ItemFiles
from converter.requirements.patterns import PatternLayout, fitting_patterns, glob_matcher, is_markdown
from converter.requirements.pointers import refuse_pointer
from converter.requirements.splitter import Splitter
from converter.requirements.survey import Member, Survey, survey

_ADDRESS_SAMPLES = 100
# What editors, macOS and site generators leave lying around.
_LITTER = re.compile(r"(?:^|/)(?:\.[_#]|node_modules/|_book/)")


class NoRequirements(InputError):
    pass


@dataclass(frozen=True)
class FoundFiles:
    conventions: Conventions
    settings: RequirementSettings  # with the patterns that were evident
    requirements: dict[str, list[Member]]  # those that are whole files
    items: ItemFiles
    consulted: frozenset[str]  # the requirement files whose content went into the conventions
    summary: str = ""  # what was read
    documents: dict[str, list[Member]] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)  # Markdown files that may be documents


def find_files(
    tree: Files, settings: RequirementSettings, base_iri: str, splitter: Splitter | None = None
) -> FoundFiles:
    splitter = splitter or Splitter(tree.read, settings.item_shapes, settings.id_regex, {}, settings.reqif)
    paths = wanted_paths(tree.paths(), settings)
    _refuse_absent_submodules(tree, paths, settings)
    given = settings
    settings, (layout, found, judged), items, left_out = choose(
        tree, paths, given, splitter, partial(_survey, tree)
    )
    _refuse_linked_folders(tree, found.others)
    # Beside other requirements, a ReqIF file is more likely their export than a source.
    if not (found.members or items.files or settings.pattern or settings.shape) and any(map(is_reqif, paths)):
        return find_files(tree, replace(settings, shape=("reqif",)), base_iri, splitter)
    if not found.members and not items.files:
        raise NoRequirements(_nothing_found(paths, layout, settings))
    samples = _samples(found) or list(filter(is_markdown, items.files))[:3]
    address = find_address(
        settings.address or tree.remote, tree.branch, tree.prefix, contents_of(tree, samples)
    )
    shape = id_shape([*found.members, *sorted(items.identifiers.get("", ()))], found.other_spellings)
    present = found.languages | {tag for file in items.files.values() for tag in file.languages}
    languages = tuple(sorted(set(settings.languages) or present))
    if settings.source_language not in (None, *languages):
        raise UsageError(f"source_language {settings.source_language} is none of {', '.join(languages)}")
    conventions = Conventions(
        base_iri=base_iri,
        source_name=settings.name,
        iri_template=_absolute_template(settings.iri_template, base_iri),
        document_base=f"{base_iri}document/{escape(settings.name) + '/' if settings.name else ''}",
        layout=layout,
        exclude=(*settings.exclude, *(f"/{path}" for path in sorted(left_out))),
        shape=shape,
        part_owners=tuple(sorted(owner for owner in found.part_owners if not shape.in_series(owner))),
        address=address,
        languages=languages,
        known_languages=tuple(sorted({*languages, *present})),
        default_language=settings.default_language,
        source_language=settings.source_language,
        language_check=settings.language_check,
        file_languages=settings.file_languages,
        submodules=tuple(
            sorted(f"{folder}/" for folder, is_read in tree.submodules.items() if is_read and tree.commit)
        ),
        needs=settings.needs_by_glob,
        warns_of_many="file" not in settings.shape,
        scopes=items.scopes(languages, is_fixed=bool(settings.languages)),
    )
    documents, unread = _documents(
        tree, [path for path in found.others if path not in items.files], conventions
    )
    summary = _summary(conventions, items, () if given.pattern else settings.pattern)
    consulted = frozenset(samples + judged)
    return FoundFiles(conventions, settings, found.members, items, consulted, summary, documents, unread)


def _samples(found: Survey) -> list[str]:
    files = [members[0][0] for members in found.members.values()]
    return files[:: len(files) // _ADDRESS_SAMPLES + 1]


def _summary(conventions: Conventions, items: ItemFiles, evident: tuple[str, ...]) -> str:
    parts = [", ".join(conventions.languages)]
    if conventions.layout.passed_over:
        parts.append(f"not taken for a language: {', '.join(conventions.layout.passed_over)}")
    if evident:
        parts.append(f"a file for each, in {' and '.join(evident)}")
    return "; ".join(parts + items.summary())


def wanted_paths(paths: list[str], settings: RequirementSettings) -> list[str]:
    if settings.exclude:
        excluded = glob_matcher(settings.exclude).match
        paths = [path for path in paths if not excluded(path)]
    return [path for path in paths if not (("_" in path or "#" in path) and _LITTER.search(path))]


def _survey(tree: Files, paths: list[str], settings: RequirementSettings) -> WholeFiles:
    judged: list[str] = []

    def read(samples: list[str]) -> Iterator[tuple[str, bytes]]:
        judged.extend(samples)
        return contents_of(tree, samples)

    layout, listed = _layout(tree, paths, settings)
    stated_id = cache(partial(_stated_id, tree)) if settings.id_from == "content" else None
    found = survey(paths, layout, settings.default_language, (), None if settings.languages else stated_id)
    named = {settings.default_language, *listed, *settings.languages, *settings.file_languages.values()}
    named |= {settings.source_language or settings.default_language}
    unproven = unproven_languages(found.members, layout, named, read)
    if unproven or settings.languages:
        layout = layout.without(unproven)
        found = survey(paths, layout, settings.default_language, settings.languages, stated_id)
    return WholeFiles(layout, found, judged)


def _layout(tree: Files, paths: list[str], settings: RequirementSettings) -> tuple[Layout, set[str]]:
    """With the languages that LANGS.md vouches for."""
    if settings.pattern:
        return PatternLayout(settings.file_patterns, settings.default_language, settings.languages), set()
    lists = contents_of(tree, [LANGUAGE_LIST] if LANGUAGE_LIST in paths else [])
    listed = next((listed_folders(content) for _, content in lists), {})
    layout = find_folders(paths, listed, settings.languages)
    return layout, {language for language, _ in layout.folders.values() if listed}


def contents_of(tree: Files, paths: list[str]) -> Iterator[tuple[str, bytes]]:
    """Of those that can be read."""
    for start in range(0, len(paths), 200):
        blobs = {path: tree.blob(path) for path in paths[start : start + 200]}
        contents = tree.read(blobs.values())
        yield from ((path, data) for path, blob in blobs.items() if isinstance(data := contents[blob], bytes))


def _stated_id(tree: Files, path: str) -> str | None:
    from converter.requirements.shapes.whole_file import read_file, stated_id

    # Without its ID, nothing tells which requirement should keep its triples: the whole source fails.
    text = read_file(tree.content(path), path, None)
    for finding in text.findings:
        raise InputError(finding.message, path=path, line=finding.line)
    return stated_id(text)


def _documents(
    tree: Files, others: list[str], conventions: Conventions
) -> tuple[dict[str, list[Member]], list[str]]:
    """The files that include others or that an include tag names, and those that may but cannot be read."""
    visible = [path for path in others if not path.startswith(".") and "/." not in path]
    unread = dict.fromkeys(filter(is_markdown, visible))
    including, included = set(), set()
    for path, content in contents_of(tree, list(unread)):
        try:
            refuse_pointer(content, path)
            hrefs = _included(decode(content).text) if b"include" in content.replace(b"\0", b"") else []
        except InputError:
            continue
        del unread[path]
        including |= {path} if hrefs else set()
        included |= {_file_name(unquote(re.split("[?#]", href)[0]).strip()) for href in hrefs}
    documents: dict[str, list[Member]] = {}
    for path in visible if included else ():
        if path in including or _file_name(path) in included:
            identifier, language = conventions.document_place(path)
            documents.setdefault(identifier, []).append((path, language, ""))
    return documents, list(unread)


def _included(markdown: str) -> list[str]:
    from converter.requirements.markup.templates import INCLUDE
    from converter.requirements.markup.visible import visible_markdown

    return INCLUDE.findall(visible_markdown("\n".join(markdown.splitlines()))) if "{%" in markdown else []


def _file_name(path: str) -> str:
    return folded(stem(path, suffix=False))


def _refuse_linked_folders(tree: Files, others: list[str]) -> None:
    """Passed over in silence, such a link would make a whole language look deleted."""
    for path in others:
        name = _file_name(path)
        if (
            "." not in name
            and (name == "requirements" or language_tag(name))
            and tree.is_unfollowed_link(path)
        ):
            message = "a symbolic link to a folder is not followed: --exclude it, and use a --pattern"
            raise InputError(message, path=path)


def _refuse_absent_submodules(tree: Files, paths: list[str], settings: RequirementSettings) -> None:
    """Passed over in silence, a submodule's requirements would look deleted."""
    for folder in wanted_paths([name for name, is_read in tree.submodules.items() if not is_read], settings):
        examples = wanted_paths(_layout(tree, paths, settings)[0].examples_in(folder), settings)
        layout, _ = _layout(tree, paths + examples, settings)
        if survey(examples, layout, settings.default_language, settings.languages).members:
            message = (
                "a submodule is read only in a folder, after `git submodule update --init`, and without --ref"
            )
            raise InputError(f"{message}: build that, or --exclude it", path=folder)


def _absolute_template(template: str, base_iri: str) -> str:
    absolute = template if re.match(r"[a-zA-Z][\w+.-]*:", template) else base_iri + template.lstrip("/")
    example = absolute.replace("{id}", "x").replace("{number}", "1")
    node = url_node(example)
    if node is None or node.value != example:
        raise UsageError(f"iri_template does not give an IRI: {absolute}")
    return absolute


def _nothing_found(paths: list[str], layout: Layout, settings: RequirementSettings) -> str:
    if exchanges := list(filter(is_reqif, paths)) if "reqif" in settings.shape else []:
        return (
            f"no requirements found: {exchanges[0]} has no objects but headings, or is in a folder of tests"
        )
    sought = " or ".join(settings.pattern) or "language folders such as en/ and de/, and IDs inside files"
    languages = f", in {', '.join(settings.languages)}" if settings.languages else ""
    fitting = [f"\n  --pattern '{pattern}'  (files: {count:,})" for pattern, count in fitting_patterns(paths)]
    advice = "These would fit:" + "".join(fitting) if fitting else "There is no Markdown file."
    if layout.passed_over:
        advice = f"If {', '.join(layout.passed_over)} stands for a language, name it in --languages. {advice}"
    return f"no requirements found: looked for {sought}{languages}. {advice}"
