import pytest

from converter.model.text import inert


@pytest.mark.parametrize(
    "cell", ["=1", " @SUM(A1)", "-2+3", "+1+1", "-A1", "- item", "+49-351-1", "-1 cmd|x!A1"]
)
def test_what_a_spreadsheet_would_compute_gets_an_apostrophe(cell):
    assert inert(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["", "-", "-2.5", "-1.5E-10", "-5 °C", "+49 (0) 351", "a=b"])
def test_numbers_and_text_stay(cell):
    assert inert(cell) == cell
