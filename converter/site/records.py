"""/records: a source's records with their fields, and for each field its values to filter on."""

from typing import NamedTuple

from converter.graph.build import Build
from converter.graph.records import FieldValues, by_source, fields
from converter.model.vocabulary import RQ
from converter.site.addresses import view_address
from converter.site.paging import Slice, slice_of
from converter.site.rendering import render
from converter.site.visit import View, Visit

_VALUES_SHOWN = 12
_VALUES_A_PAGE = 500


class _Choice(NamedTuple):
    value: str
    records: int
    address: str
    is_chosen: bool


class _Facet(NamedTuple):
    field: FieldValues
    choices: list[_Choice]
    values: int


class _Filter(NamedTuple):
    """In an address, `is.theme=dark` or `no.theme=1`."""

    source: str
    values: dict[str, str]  # by field; empty for "has none"

    def address(self, visit: Visit, **more: str) -> str:
        pairs = sorted(self.values.items())
        parameters = {f"{'is' if value else 'no'}.{name}": value or "1" for name, value in pairs}
        return view_address(visit, "records", "", source=self.source, **parameters, **more)

    def without(self, name: str) -> "_Filter":
        return _Filter(self.source, {each: value for each, value in self.values.items() if each != name})


def show(build: Build, visit: Visit) -> View:
    parameters, sources = visit.parameters(), build.derived(by_source, RQ.Record.value)
    source = parameters.get("source", "") or (next(iter(sources)) if len(sources) == 1 else "")
    known = build.derived(fields, source) if source in sources else []
    chosen = _Filter(source, _chosen_values(known, parameters))
    records = [iri for name, iris in sources.items() if source in ("", name) for iri in iris]
    for field in known:
        if field.name in chosen.values:
            records = list(
                filter(set(field.records.get(chosen.values[field.name], ())).__contains__, records)
            )
    opened = next((field for field in known if field.name == parameters.get("values")), None)
    page = slice_of(list(_counts(opened, known, chosen, visit)), visit, _VALUES_A_PAGE) if opened else None
    facets = [_facet(field, known, chosen, visit, page) for field in ([opened] if opened else known)]
    rows = slice_of([] if opened else records, visit)
    return render(
        "records.html",
        build,
        visit,
        sources=sources,
        source=source,
        chosen=chosen,
        all_values=lambda name: _others(chosen, name, visit).address(visit, values=name),
        facets=facets,
        page=page or rows,
        records=None if opened else [build.subject(iri) for iri in rows.entries],
    )


def _chosen_values(known: list[FieldValues], parameters: dict[str, str]) -> dict[str, str]:
    names = (field.name for field in known if {f"is.{field.name}", f"no.{field.name}"} & parameters.keys())
    return {name: parameters.get(f"is.{name}", "") for name in names}


def _others(chosen: _Filter, name: str, visit: Visit) -> _Filter:
    """What stays chosen beside a value of this field. A static site has no file for every combination."""
    return _Filter(chosen.source, {}) if visit.static else chosen.without(name)


def _counts(field: FieldValues, known: list[FieldValues], chosen: _Filter, visit: Visit) -> dict[str, int]:
    """How many records each value's link opens, the most first."""
    others = _others(chosen, field.name, visit).values
    sets = [set(each.records.get(others[each.name], ())) for each in known if each.name in others]
    if not sets:
        return {value: len(records) for value, records in field.records.items()}
    allowed = set.intersection(*sets)
    counts = ((value, sum(map(allowed.__contains__, records))) for value, records in field.records.items())
    return dict(sorted((each for each in counts if each[1]), key=lambda each: -each[1]))


def _facet(
    field: FieldValues, known: list[FieldValues], chosen: _Filter, visit: Visit, page: Slice[str] | None
) -> _Facet:
    counts, others = _counts(field, known, chosen, visit), _others(chosen, field.name, visit)
    own = [chosen.values[field.name]] if field.name in chosen.values else []
    choices = []
    for value in page.entries if page else dict.fromkeys([*list(counts)[:_VALUES_SHOWN], *own]):
        target = _Filter(chosen.source, {**others.values, field.name: value})
        choices.append(_Choice(value, counts.get(value, 0), target.address(visit), value in own))
    return _Facet(field, choices, len(counts))
