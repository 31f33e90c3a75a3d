import re
from pathlib import Path

import pytest

import converter
from converter.graph.build import open_build
from converter.graph.bundled import bundled_names, bundled_queries, bundled_query, bundled_rows
from converter.graph.coverage import Coverage, coverage
from converter.store.directory import DataDirectory
from tests.repositories import graph_of_files


def column(opened, name, key="id", **values):
    return [row[key] for row in bundled_rows(opened, name, **values)]


def test_each_query_is_described_and_takes_its_parameters(opened):
    assert {"coverage", "missing", "outdated", "orphans", "traceability", "search"} <= set(bundled_names())
    for query in bundled_queries():
        assert query.description.endswith(".")
        values = {parameter.name: "nothing like this" for parameter in query.parameters}
        assert not (list(bundled_rows(opened, query.name, **values)) and values)


@pytest.mark.parametrize("name", ["coverage", "missing", "orphans", "traceability", "dangling-includes"])
def test_another_engine_gives_the_same_answer(opened, flawed, name):
    graph = graph_of_files(flawed)
    theirs = [
        [str(term if term is not None else "") for term in row]
        for row in graph.query(bundled_query(name).text)
    ]
    assert [list(row.values()) for row in bundled_rows(opened, name)] == theirs != []


def test_coverage_counts_each_language(opened):
    assert coverage(opened) == [
        Coverage("de", requirements=5, translated=4, current=3, outdated=1, untranslated=0, missing=1),
        Coverage("en", requirements=5, translated=4, current=4, outdated=0, untranslated=1, missing=0),
    ]


def test_coverage_of_the_real_repository(real_data):
    with open_build(DataDirectory.at(real_data)) as build:
        found = [(row.language, row.translated, row.percent) for row in coverage(build)]
    assert found == [("de", 88, 48), ("en", 133, 73)]


@pytest.mark.parametrize(
    ("name", "language", "other", "expected"),
    [
        ("missing", "DE", "en", "req0003"),
        ("outdated", "de", "en", "req0002"),
        ("untranslated", "en", "de", "req0004"),
        ("placeholders", "de", "en", "req0005"),
    ],
)
def test_a_language_narrows_the_answer(opened, name, language, other, expected):
    assert column(opened, name) == column(opened, name, language=language) == [expected]
    assert column(opened, name, language=other) == []


def test_traceability_goes_both_ways(opened):
    rows = bundled_rows(opened, "traceability", id="req0002")
    assert [(row["relation"], row["other"]) for row in rows] == [
        ("referenced by", "req0001"),
        ("used by", "manual"),
    ]


def test_search_finds_requirements_and_parts_whatever_the_case_and_accents_form(opened):
    assert column(opened, "search", text="PASSWORD") == ["req0001", "req0001/ac001"]
    assert column(opened, "search", "language", text="fu\u0308r zehn") == ["de"]


@pytest.mark.parametrize("text", ['")) || true #', "\\", ".*", "?content"])
def test_a_parameter_is_only_ever_text(opened, text):
    assert column(opened, "search", text=text) == []


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("search", {"text": ""}, "needs the parameter 'text'"),
        ("search", {"text": "\udcff"}, "not valid UTF-8"),
        ("missing", {"lang": "de"}, "no parameter 'lang'. It takes: language"),
        ("../bundled", {}, "There are: .*coverage"),
    ],
)
def test_a_wrong_name_or_parameter_is_named(name, values, message):
    with pytest.raises(converter.UsageError, match=message):
        bundled_query(name).bind(values)


def test_the_manual_lists_each_query_with_its_parameters():
    lines = (Path(__file__).parents[2] / "docs/query.md").read_text("utf-8").splitlines()
    listed = {
        cells[1].strip(" `"): cells[2] for cells in (line.split("|") for line in lines if line[:3] == "| `")
    }
    for query in bundled_queries():
        assert re.findall(r"`(\w+)`", listed[query.name]) == [each.name for each in query.parameters]
