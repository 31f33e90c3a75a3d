import csv

import openpyxl
import pytest

import converter
from tests.repositories import Repository


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    repo = Repository(tmp_path_factory.mktemp("list") / "repo")
    repo.commit({"en/req1.md": "=8 signs", "en/req1/ac1.md": "It is red", "en/req2.md": "Alone"})
    repo.commit({"de/req1.md": "=8 Zeichen", "de/req1/ac1.md": "Es ist rot"})
    repo.commit({"en/req1.md": "=12 signs", "en/req1/ac1.md": "It is blue"})
    converter.build(repo.path, data=repo.path.parent / "data")
    return repo.path.parent / "data"


def test_xlsx_has_a_row_for_each_text(data, tmp_path):
    header, *rows = openpyxl.load_workbook(converter.export(tmp_path / "a.xlsx", data=data))[
        "Translations"
    ].values
    assert header == ("id", "language", "status", "path", "line", "was", "now", "words", "mismatches")
    assert [row[:3] for row in rows if row[1] == "de"] == [
        ("req1", "de", "outdated"),
        ("req1/ac1", "de", "outdated"),
        ("req2", "de", "missing"),
    ]
    assert rows[1][3:] == (
        *("de/req1.md", "1", "=8 signs", "=12 signs", "[-=8-] {+=12+} signs"),
        'the number is "8" at de/req1.md:1, but "12" at en/req1.md:1',
    )


def test_csv_has_columns_for_each_language_and_runs_no_formula(data, tmp_path):
    with converter.export(tmp_path / "a.csv", data=data).open(encoding="utf-8-sig", newline="") as file:
        first, second = csv.DictReader(file)
    assert (first["de status"], first["en status"], second["de status"]) == ("outdated", "current", "missing")
    assert first["de was"] == "'=8 signs\nreq1/ac1: It is red"
