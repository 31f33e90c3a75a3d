"""The first stage: from a repository's files to its conventions, requirements and documents."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from converter.model.errors import InputError, UsageError
from converter.model.iris import escape, url_node
from converter.model.languages import language_tag
from converter.model.reqif import is_reqif
from converter.model.revisions import Files
from converter.model.settings.requirements import RequirementSettings
from converter.requirements.address import find_address
from converter.requirements.conventions import Conventions, Layout
from converter.requirements.found import LITTER, FoundFiles, wanted_paths
from converter.requirements.identifiers import folded, id_shape, stem
from converter.requirements.languages.default import choose_in_own_language
from converter.requirements.languages.evidence import unproven_languages
from converter.requirements.languages.unknown_codes import unknown_codes
from converter.requirements.layout.choose import WholeFiles, choose
from converter.requirements.layout.documents import OtherFiles, page_names, read_other_files
from converter.requirements.layout.documents_only import as_documents, holds_only_documents, refers_to_any
from converter.requirements.layout.file_names import exchange_files
from converter.requirements.layout.folders import LANGUAGE_LIST, FolderLayout, find_folders, listed_folders
from converter.requirements.layout.item_files import ItemFiles
from converter.requirements.layout.patterns import PatternLayout, fitting_patterns, is_markdown
from converter.requirements.layout.survey import Survey, survey
from converter.requirements.layout.titled_names import are_titles_translated
from converter.requirements.other_sources import SourceOutline, as_seen_from
from converter.requirements.splitter import Splitter

_ADDRESS_SAMPLES = 100


class NoRequirements(InputError):
    pass


def find_files(
    tree: Files,
    settings: RequirementSettings,
    base_iri: str,
    splitter: Splitter | None = None,
    outlines: Sequence[SourceOutline] | None = None,
) -> FoundFiles:
    """`outlines` are those of the build's other sources, as far as they are known; None if there are none."""
    splitter = splitter or Splitter(tree.read, settings.item_shapes, settings.id_regex, {}, settings.reqif)
    paths = wanted_paths(tree.paths(), settings)
    _refuse_absent_submodules(
        tree, paths, replace(settings, default_language=settings.default_language or "en")
    )
    given, read = settings, partial(contents_of, tree)
    choice, text_languages = choose_in_own_language(
        partial(choose, tree, paths, splitter=splitter, find_whole=partial(_survey, tree)), given, read
    )
    if given.documents_only or (outlines is not None and holds_only_documents(given, choice, paths, read)):
        if outlines and not given.documents_only and not refers_to_any(outlines, paths, read):
            raise NoRequirements(_nothing_found(paths, choice.whole.layout, given))
        choice = as_documents(choice, given, paths)
    settings, (layout, found, judged), items, left_out = choice
    _refuse_linked_folders(tree, found.others)
    if not (found.members or items.files or settings.documents_only):
        # Beside other requirements, a ReqIF file is more likely their export than a source.
        if not (settings.pattern or settings.shape) and any(map(is_reqif, paths)):
            return find_files(tree, replace(given, shape=("reqif",)), base_iri, splitter, outlines)
        raise NoRequirements(_nothing_found(paths, layout, settings))
    other_files = read_other_files([path for path in found.others if path not in items.files], read)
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
        known_languages=tuple(sorted({*languages, *present, *text_languages})),
        default_language=settings.default_language,
        source_language=settings.source_language,
        language_check=settings.language_check,
        file_languages=settings.file_languages,
        submodules=tuple(
            sorted(f"{folder}/" for folder, is_read in tree.submodules.items() if is_read and tree.commit)
        ),
        needs=settings.needs_by_glob,
        has_items=bool(items.files),
        warns_of_many="file" not in settings.shape,
        scopes=items.scopes(languages, is_fixed=bool(settings.languages)),
        pages=_pages(tree, layout, found, other_files),
    )
    summary = _summary(conventions, items, () if given.pattern else settings.pattern, settings.documents_only)
    if layout.cuts_titles:
        settings = replace(settings, id_from="prefix")
    consulted = frozenset(samples + judged)
    own = FoundFiles(conventions, settings, found.members, items, consulted, summary, other_files=other_files)
    if outlines:
        conventions = replace(conventions, others=as_seen_from(own.outline(), outlines))
    included = [href for outline in outlines or () for href in outline.outside_includes]
    documents = other_files.documents(conventions, included, are_all=settings.documents_only)
    return replace(own, conventions=conventions, documents=documents)


def _pages(tree: Files, layout: Layout, found: Survey, other_files: OtherFiles) -> dict[str, str]:
    """A link to a site's page cannot be taken for one into a requirements folder."""
    if not found.members or (
        isinstance(layout, FolderLayout) and all(has for _, has in layout.folders.values())
    ):
        return {}
    owned = {path for members in found.members.values() for path, _, _ in members}
    excluded_too = [path for path in tree.paths() if path not in owned and not LITTER.search(path)]
    return page_names(excluded_too, other_files.addresses, set(map(folded, found.members)))


def _samples(found: Survey) -> list[str]:
    files = [members[0][0] for members in found.members.values()]
    return files[:: len(files) // _ADDRESS_SAMPLES + 1]


def _summary(
    conventions: Conventions, items: ItemFiles, evident: tuple[str, ...], documents_only: bool
) -> str:
    parts = [", ".join(conventions.languages), *(["documents only"] if documents_only else [])]
    if conventions.layout.cuts_titles:
        parts.append("IDs from the start of file names")
    if unknown := conventions.layout.unknown_codes:
        parts.append(f"unknown language code: {', '.join(each.code for each in unknown)}")
    if conventions.layout.passed_over:
        parts.append(f"not taken for a language: {', '.join(conventions.layout.passed_over)}")
    if evident:
        parts.append(f"a file for each, in {' and '.join(evident)}")
    return "; ".join(parts + items.summary())


def _survey(tree: Files, paths: list[str], settings: RequirementSettings) -> WholeFiles:
    judged: list[str] = []

    def read(samples: list[str]) -> Iterator[tuple[str, bytes]]:
        judged.extend(samples)
        return contents_of(tree, samples)

    layout, listed = _layout(tree, paths, settings)
    stated_id = cache(partial(_stated_id, tree)) if settings.id_from == "content" else None
    found = survey(paths, layout, settings.default_language, (), None if settings.languages else stated_id)
    if settings.id_from == "prefix" or (settings.id_from is None and are_titles_translated(found.members)):
        layout = replace(layout, cuts_titles=True)
        found = survey(paths, layout, settings.default_language, ())
    named = {settings.default_language, *listed, *settings.languages, *settings.file_languages.values()}
    named |= {settings.source_language or settings.default_language, *settings.language_codes.values()}
    unproven = unproven_languages(found.members, layout, named, read)
    unknown = unknown_codes(found, layout, {*settings.language_codes, *settings.languages}, read)
    if unproven or unknown or settings.languages:
        layout = replace(layout.without(unproven), unknown_codes=tuple(unknown))
        found = survey(paths, layout, settings.default_language, settings.languages, stated_id)
    return WholeFiles(layout, found, judged)


def _layout(tree: Files, paths: list[str], settings: RequirementSettings) -> tuple[Layout, set[str]]:
    """With the languages that LANGS.md vouches for."""
    if settings.pattern:
        patterns, codes = settings.file_patterns, settings.language_codes
        return PatternLayout(patterns, settings.default_language, settings.languages, codes=codes), set()
    lists = contents_of(tree, [LANGUAGE_LIST] if LANGUAGE_LIST in paths else [])
    listed = next((listed_folders(content) for _, content in lists), {})
    layout = find_folders(paths, listed, settings.languages, settings.language_codes)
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


def _refuse_linked_folders(tree: Files, others: list[str]) -> None:
    """Passed over in silence, such a link would make a whole language look deleted."""
    for path in others:
        name = folded(stem(path, suffix=False))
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
        if read := exchange_files(exchanges):
            return f"no requirements found: {read[0]} is empty, or has no objects but headings"
        return f"no requirements found: name {exchanges[0]} in --pattern, as such a folder is passed over"
    sought = " or ".join(settings.pattern) or "language folders such as en/ and de/, and IDs inside files"
    languages = f", in {', '.join(settings.languages)}" if settings.languages else ""
    fitting = [f"\n  --pattern '{pattern}'  (files: {count:,})" for pattern, count in fitting_patterns(paths)]
    advice = "These would fit:" + "".join(fitting) if fitting else "There is no Markdown file."
    if layout.passed_over:
        advice = f"If {', '.join(layout.passed_over)} stands for a language, name it in --languages. {advice}"
    return f"no requirements found: looked for {sought}{languages}. {advice}"
