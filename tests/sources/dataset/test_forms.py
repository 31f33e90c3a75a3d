import pytest

from converter.sources.dataset.file import open_dataset


@pytest.mark.parametrize(
    ("cell", "encoding"), [("x" * 40_000 + "😊", "utf-16"), ("grün\0", "utf-8")], ids=["emoji", "NUL"]
)
def test_one_cell_does_not_make_a_dataset_unreadable(tmp_path, cell, encoding):
    path = tmp_path / "a.csv"
    path.write_text(f"id,body\n1,{cell}\n", encoding)
    assert [row.fields["body"] for row in open_dataset(path, "body").records() if row.fields] == [cell]


def test_one_column_saved_with_semicolons_may_hold_unquoted_commas(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text('body\nHallo, Welt\n"a; b"\n')
    assert [row.fields["body"] for row in open_dataset(path, "body").records() if row.fields] == [
        "Hallo, Welt",
        "a; b",
    ]
