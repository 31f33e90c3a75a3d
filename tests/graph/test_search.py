"""The search, and the catalog that it and the lists read."""

import json
import sqlite3
from dataclasses import astuple

import pytest

import converter
from converter.graph.build import open_build
from converter.graph.bundled import bundled_query, bundled_rows
from converter.graph.catalog import Catalog
from converter.graph.coverage import coverage
from converter.graph.search import holding, marked, ranked, search, search_words
from converter.store.catalog import CATALOG_FILES
from converter.store.directory import ABOUT_FILE, DataDirectory
from tests.servers import Project

FILES = {
    "en/requirements/req0001.md": "# Storage\n\nBackups of req0012 are kept where C++ programs find them.\n",
    "en/requirements/req0002.md": "# Restoring\n\nA backup can be restored by the operator.\n",
    "en/requirements/req0003.md": "# Backup\n\nIt is made every night.\n",
    "de/requirements/req0003.md": "TODO\n",
    "de/requirements/req0012.md": "Die Größe ist zentral\nkonfigurierbar, und das für alle.\n",
}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("searched")).commit(FILES).build()


def found(data, query):
    with open_build(DataDirectory.at(data)) as build:
        catalog, words = Catalog(build), search_words(query)
        return [
            catalog.iris[each][-2:]
            for each in ranked(catalog, words, holding(catalog, words, catalog.in_order))
        ]


def catalog_lines(data):
    return sorted(
        zip(*((data / "store" / name).read_text().splitlines() for name in CATALOG_FILES), strict=True)
    )


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("„zentral konfigurierbar“", ["12"]),
        ("«konfigurierbar zentral»", []),
        ("backup,", ["03", "02", "01"]),
        ("(c++)", ["01"]),
        ("req0012", ["12", "01"]),
        ("requirement", []),
    ],
)
def test_words_are_found_as_people_type_them_and_the_best_hit_is_first(data, query, ids):
    assert found(data, query) == ids


def test_the_matching_words_are_marked_in_their_own_spelling():
    pieces = marked("Die GRÖSSE der\nStraße, 検索する", search_words('groesse "der strasse" 検索'))
    assert [text for text, is_match in pieces if is_match] == ["GRÖSSE", "der Straße", "検索"]


def test_coverage_is_what_its_query_gives(data):
    with open_build(DataDirectory.at(data)) as build:
        rows = [tuple(row.values()) for row in bundled_rows(build, "coverage")]
        assert [tuple(map(str, astuple(each))) for each in coverage(build)] == rows


def test_the_search_query_gives_the_same_without_its_parameter_bound(data):
    written_in = bundled_query("search").text.replace("WHERE {", 'WHERE { BIND ("backup" AS ?text)')
    rows = converter.query("search", data=data, parameters={"text": "backup"})
    assert len(rows) == 3 and converter.query(written_in, data=data) == rows


def test_the_catalog_follows_edits_and_equals_that_of_a_fresh_build(tmp_path):
    project = Project(tmp_path).commit(FILES)
    project.build()
    edits = {
        "en/requirements/req0001.md": "The tape is changed weekly.\n",
        "en/requirements/req0002.md": None,
    }
    data = project.commit(edits).build()
    assert (found(data, "backup"), found(data, "tape")) == (["03"], ["01"])
    converter.build(str(project.folder), data=tmp_path / "fresh")
    assert catalog_lines(data) == catalog_lines(tmp_path / "fresh")


def test_a_build_without_a_catalog_is_searched_and_the_next_one_writes_it(tmp_path):
    project = Project(tmp_path).commit(FILES)
    data = project.build()
    lines, about = catalog_lines(data), data / "store" / ABOUT_FILE
    about.write_text(json.dumps({k: v for k, v in json.loads(about.read_text()).items() if k != "catalog"}))
    for name in CATALOG_FILES:
        (data / "store" / name).unlink()
    ledger = sqlite3.connect(data / "private" / "ledger.sqlite")
    ledger.executescript("DROP TABLE catalog; DELETE FROM notes WHERE name = 'catalog'")
    ledger.close()
    with open_build(DataDirectory.at(data)) as build:
        assert len(search(build, "backup")) == 3 and len(coverage(build)) == 2
    assert catalog_lines(project.build()) == lines
