import csv
import resource

import openpyxl
import pytest
from rdflib import Graph

import converter
from tests.flawed_project import SOUND
from tests.repositories import graph_of_files

AWKWARD = {
    "en/req0114.md": "=1+1\n",
    "de/req0114.md": 'Größe, "Preis" & mehr\n\nZweite Zeile 😀\n',
    "en/req0115.md": "---\ntags: [b, a]\nGröße: 1.10\n---\n`<r>&</r>`\n",
    "en/req0116.md": "@SUM(A1)\n",
    "de/req0116.md": "https://example.org/\n",
}


def csv_rows(data, folder):
    with converter.export(folder / "out.csv", data=data).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(
    ("ending", "syntax"), [("ttl", "turtle"), ("nt", "nt"), ("JSONLD", "json-ld"), ("rdf", "xml")]
)
def test_rdf_holds_the_triples_of_the_ttl_files(flawed, built, tmp_path, ending, syntax):
    for data in (flawed, built(AWKWARD)):
        expected = graph_of_files(data)
        exported = Graph().parse(converter.export(tmp_path / f"out.{ending}", data=data), format=syntax)
        assert set(exported) == set(expected) != set()


@pytest.mark.parametrize(
    ("text", "message"),
    [("A page\x0cbreak\n", "control character in .* of .*req0001"), ("---\n2024: a\n---\nText\n", "#2024")],
)
def test_what_rdf_xml_cannot_hold_is_refused_and_the_old_file_stays(built, tmp_path, text, message):
    data = built({"en/req0001.md": text})
    (tmp_path / "out").mkdir()
    (tmp_path / "out/old.rdf").write_text("old")
    with pytest.raises(converter.InputError, match=message):
        converter.export(tmp_path / "out/old.rdf", data=data)
    assert [file.read_text() for file in (tmp_path / "out").iterdir()] == ["old"]


def test_csv_has_a_row_a_requirement_and_runs_no_formula(built, tmp_path):
    assert csv_rows(built(AWKWARD), tmp_path) == [
        ["id", "number", "de", "en", "fm:größe", "fm:tags"],
        ["req0114", "0114", 'Größe, "Preis" & mehr\nZweite Zeile 😀', "'=1+1", "", ""],
        ["req0115", "0115", "", "<r>&</r>", "1.10", "a\nb"],
        ["req0116", "0116", "https://example.org/", "'@SUM(A1)", "", ""],
    ]


def test_rows_follow_the_numbers_and_indonesian_is_not_the_id(built, tmp_path):
    rows = csv_rows(
        built({"en/req10.md": "Ten\n", "en/req9.md": "Nine\n", "id/req9.md": "Sembilan\n"}), tmp_path
    )
    assert rows == [
        ["id", "number", "en", "id (Indonesian)"],
        ["req9", "9", "Nine", "Sembilan"],
        ["req10", "10", "Ten", ""],
    ]


def test_every_xlsx_cell_is_text_as_written(built, tmp_path):
    sheet = openpyxl.load_workbook(converter.export(tmp_path / "out.xlsx", data=built(AWKWARD))).active
    assert [row[:4] for row in sheet.values] == [
        ("id", "number", "de", "en"),
        ("req0114", "0114", 'Größe, "Preis" & mehr\nZweite Zeile 😀', "=1+1"),
        ("req0115", "0115", None, "<r>&</r>"),
        ("req0116", "0116", "https://example.org/", "@SUM(A1)"),
    ]
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}


def test_a_text_too_long_for_a_cell_goes_on_in_a_second_sheet(built, tmp_path):
    text = " ".join(f"word{number}😀" for number in range(5000))
    book = openpyxl.load_workbook(converter.export(tmp_path / "out.xlsx", data=built({"en/req1.md": text})))
    rest = list(book["Continued"].values)[1:]
    assert {row[:2] for row in rest} == {("req1", "en")}
    assert book["Requirements"]["C2"].value + "".join(row[2] for row in rest) == text


def test_the_real_repository_gives_180_rows(real_data, tmp_path):
    assert len(csv_rows(real_data, tmp_path)) == 1 + 180


def test_the_command_makes_folders_and_keeps_a_files_mode(reqs2ttl, flawed, tmp_path):
    assert "Wrote new/out.nt" in reqs2ttl("export", "new/out.nt", "--data", flawed).stderr
    (tmp_path / "new/out.nt").chmod(0o600)
    done = reqs2ttl("export", "new/out.nt", "--data", flawed, "--quiet")
    assert (done.returncode, done.stdout + done.stderr) == (0, "")
    assert (tmp_path / "new/out.nt").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("out.pdf", "Use one of .ttl"),
        ("reqs2ttl-data/ttl/req0001.ttl", "the build's own files"),
        ("reqs2ttl-data/store/all.nt", "the build's own files"),
    ],
)
def test_a_wrong_destination_is_refused(built, tmp_path, name, message):
    with pytest.raises(converter.UsageError, match=message):
        converter.export(tmp_path / name, data=built(SOUND))


@pytest.mark.parametrize("ending", ["ttl", "csv", "xlsx", "reqif", "reqifz"])
def test_a_failed_write_leaves_the_old_file(reqs2ttl, flawed, tmp_path, ending):
    def cap_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    (tmp_path / f"out.{ending}").write_text("old")
    done = reqs2ttl("export", f"out.{ending}", "--data", flawed, preexec_fn=cap_files)
    assert (done.returncode, done.stderr) == (
        3,
        f"error: cannot write {tmp_path}/out.{ending}: File too large\n",
    )
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
