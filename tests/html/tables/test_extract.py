import csv
import json

import pytest

import converter
from converter.html.tables.extract import TableChoice, tables_of
from converter.model.documents import Document


def read(markup, **choice):
    return tables_of(Document("a.html", markup), TableChoice(**choice))


@pytest.mark.parametrize(
    ("markup", "columns", "rows"),
    [
        (
            "<tr><th rowspan=2>City<th colspan=2>People<tr><th>2010<th>2020<tr><td>A<td>1<td>2",
            ["City", "People 2010", "People 2020"],
            [["A", "1", "2"]],
        ),
        ("<tr><th>a<th>A<th>a 2<th><tr><td>1", ["a", "A 3", "a 2", "column 4"], [["1", "", "", ""]]),
        ("<tr><td>a<td>1<tr><td>b<td>2", ["column 1", "column 2"], [["a", "1"], ["b", "2"]]),
        ("<tr><th>a<td>1<tr><th>b<td>2", ["column 1", "column 2"], [["a", "1"], ["b", "2"]]),
        ("<tr><td><b>a</b><td><strong>b</strong><tr><td>1<td>2", ["a", "b"], [["1", "2"]]),
        ("<tr><td><th>x<tr><th>r<td><tr><th>s<td>1", ["column 1", "x"], [["r", ""], ["s", "1"]]),
        ("<tr><th colspan=99>Title<tr><td><td><tr><th>a<th>b<tr><td>1<td>2", ["a", "b"], [["1", "2"]]),
        ("<tfoot><tr><td>sum</tfoot><thead><tr><td>a</thead><tr><td>1", ["a"], [["1"], ["sum"]]),
        (
            "<tr><th>a<th>b<th>c<tr><td rowspan=0>1<td colspan='2;' rowspan=2>2<tr><tr><td>3<td>4"
            "<tbody><tr><td>5<td colspan=x>6",
            ["a", "b", "c"],
            [["1", "2", "2"], ["1", "2", "2"], ["1", "3", "4"], ["5", "6", ""]],
        ),
        ("<tr><th>a<th hidden>key<th>b<tr hidden><td>1<td hidden>0<td>2", ["a", "b"], [["1", "2"]]),
    ],
)
def test_headers_are_merged_and_spans_expanded(markup, columns, rows):
    (table,) = read(f"<table>{markup}</table>")
    assert (table.columns, table.rows) == (columns, rows)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("01067", "01067"),
        (" 53,2\n", "53,2"),
        ("[1]", "[1]"),
        ("<span style='DISPLAY: none'>0007</span><span class=sortkey>!</span>7", "7"),
        ("<span style='border:none'>7</span>", "7"),
        ("7<sup class=reference>1</sup><sup>[a][b]</sup>", "7"),
        (
            "7<sup><a href=#n>2</a></sup><a href=#m><sup>3</sup></a>",
            "7",
        ),
        ("<a href=#part>Part 1</a>", "Part 1"),
        ("1825<br>2200<ul><li>a<li>b</ul>", "1825\n2200\na\nb"),
        ("10<sup>9</sup> H<sub>2</sub>O 1<sup>st</sup>", "10^9 H2O 1st"),
        ("<del>20</del><ins>15</ins>", "15"),
        ("a <del>b</del>", "a"),
        ("<s><span class=sr-only>was</span>20 €</s><b>15 €</b>", "15 €"),
        ("<span style='text-decoration: line-through'>20</span>15", "15"),
        ("<s>Ben</s> *", "Ben *"),
        ("<i class=icon></i><span class=sr-only>Yes</span>", "Yes"),
        ("<select><option>1<option>2<option>3</select>", "1"),
        ("<select><optgroup label=g><option>1<option selected>2</optgroup></select>kg", "2 kg"),
        ("<select><option disabled>0<option label=one>1</select>", "one"),
        ("<select multiple><option selected>1<option>2<option selected>3</select>", "1, 3"),
        ("<input value=4><input type=hidden value=token><input type=password value=x>", "4"),
        ("<input type=checkbox checked><input type=checkbox>", "☑ ☐"),
        ("<button>Edit</button><button>Delete</button>", "Edit Delete"),
        ("<svg><title>icon</title></svg>7<datalist><option>8</datalist>", "7"),
        ("<ruby>漢<rp>(</rp><rt>kan</rt><rp>)</rp></ruby>字", "漢字"),
        ("<img alt=Yes><style>p{}</style>", "Yes"),
    ],
)
def test_a_cell_holds_what_a_reader_sees(cell, text):
    assert read(f"<table><tr><th>a<tr><td>{cell}</table>")[0].rows == [[text]]


def test_a_nested_table_is_separate():
    outer, inner = read("<table><tr><th>a<tr><td>x<table><tr><th>b<tr><td>1</table>y</table>")
    assert (outer.number, outer.rows, inner.number, inner.rows) == (1, [["x\ny"]], 2, [["1"]])


def test_tables_are_chosen_by_selector_or_caption_and_keep_their_numbers():
    markup = (
        "<table><tr><td>1</table><div id=d><table><caption>Release  Dates</caption><tr><td>2</table></div>"
    )
    for choice in ({"selector": "#d"}, {"selector": "#d > table"}, {"caption": "release dates"}):
        assert [table.number for table in read(markup, **choice)] == [2]


def test_the_number_of_header_rows_can_be_given():
    assert read("<table><tr><td>a<tr><td>1</table>", header_rows=1)[0].columns == ["a"]


def test_spans_past_the_limit_are_refused():
    markup = "<table><tr>" + "<td colspan=1000 rowspan=0>x" * 20 + "<tr>" * 60000
    with pytest.raises(converter.InputError, match="5,000,000 cells"):
        read(markup)


@pytest.fixture
def page(tmp_path):
    path = tmp_path / "a.html"
    path.write_text("<table><tr><th>zip<th>note<tr><td>01067<td>=1+1<tr><td>-5 °C<td>Größe</table>")
    return path


def test_the_command_prints_records_and_refuses_a_bad_selector(reqs2ttl, page):
    assert json.loads(reqs2ttl("html", "tables", page, "--format", "json").stdout) == [
        {
            "document": "a.html",
            "table": 1,
            "columns": ["zip", "note"],
            "rows": [["01067", "=1+1"], ["-5 °C", "Größe"]],
        }
    ]
    assert reqs2ttl("html", "tables", page, "--selector", "td[").returncode == 2


def test_each_table_becomes_a_csv_file_in_which_no_formula_runs(page, tmp_path):
    converter.save_tables(page, tmp_path / "out")
    with open(tmp_path / "out/a_table_1.csv", newline="", encoding="utf-8") as file:
        assert list(csv.reader(file)) == [["zip", "note"], ["01067", "'=1+1"], ["-5 °C", "Größe"]]


def test_a_staging_table_is_replaced_only_with_apply(page, database):
    cells = "SELECT row_no, value FROM html_tables WHERE column_name = 'zip' ORDER BY row_no"
    converter.save_tables(page, database.url)
    page.write_text("<table><tr><th>zip<tr><td>04109</table>")
    assert converter.save_tables(page, database.url).is_preview
    assert database.run(cells) == [(1, "01067"), (2, "-5 °C")]
    converter.save_tables(page, database.url, apply=True)
    assert database.run(cells) == [(1, "04109")]


def test_a_title_in_place_of_the_header_is_the_caption():
    (table,) = read("<table><thead><tr><th colspan=2>Languages</thead><tr><td>de<td>en</table>")
    assert (table.caption, table.rows) == ("Languages", [["de", "en"]])


def test_preformatted_text_keeps_its_lines():
    (table,) = read("<table><tr><td><pre>cd <b>a\nls</b>\npwd</pre><td>one\ntwo</table>")
    assert table.rows == [["cd a\nls\npwd", "one two"]]
