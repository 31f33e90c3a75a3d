import csv
import io
import random
from pathlib import Path

import pytest

import converter
from converter.jobs.xml.maps import map_from_file, map_from_table

EXPECTED = {"grün": "01", "a, b": "c;d"}


def read(text, encoding="utf-8"):
    Path("map.csv").write_bytes(text.encode(encoding))
    return map_from_file(Path("map.csv")).new_values


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('grün,01\n"a, b",c;d', "utf-8"),
        ('old,new\ngrün, 01\n\n"a, b",c;d\ngrün,01\n', "utf-8-sig"),
        ('Themes;\r\n;\r\nAlter Wert;Neuer Wert\r\ngrün;01\r\na, b;"c;d"\r\n;\r\n', "cp1252"),
        ('sep=;\r\n;grün;01;\r\n;a, b;"c;d";\r\n', "utf-8"),
        ("note\tnewTheme\toldTheme\r\nx\t01\tgrün\r\n\tc;d\ta, b\r\n", "utf-16"),
        ('Exported,today\nOld,New\ngrün,01\n"a, b",c;d\n', "utf-8"),
    ],
)
def test_a_map_is_read_however_it_was_saved(text, encoding):
    assert read(text, encoding) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("old,new\na,b\na,c\n", "map.csv:3: 'a' is mapped both to 'b' and to 'c'"),
        ("old,new\na,\n", "map.csv:2: 'a' has no new value"),
        ("a,b\nc,d,e\n", "map.csv:2: this row has more than two cells"),
        ("old,new\na,b\nc,d,e\n", "map.csv:3: this row has more cells than the header"),
        ("a,b\nc\n", "map.csv:2: 'c' has no new value"),
        ("a,b\x01c\n", "XML does not allow"),
        ('a,b\nc,"d\ne,f\n', "map.csv:2: not valid CSV"),
        ("a,b;c\nd;e,f\n", "could be the separator"),
        ("a\nb\n", "two columns"),
        ("", "two columns"),
        ("old,new\n", "no rows"),
        ("PK\3\4", "workbook"),
    ],
)
def test_a_faulty_map_is_refused_with_its_place(text, message):
    with pytest.raises(converter.InputError, match=message):
        read(text)


def test_a_plain_header_whose_word_is_a_value_is_pointed_out():
    Path("map.csv").write_text("old,new\na,b\n")
    Path("a.xml").write_text("<p>old</p>")
    findings = []
    converter.migrate("a.xml", xpath="/p", map="map.csv", on_finding=findings.append)
    assert [finding.code for finding in findings] == ["header-or-value"]


@pytest.mark.parametrize(
    ("columns", "row"),
    [("a, b", "'x', 2"), ("id, a, b", "1, 'x', '2'"), ("theme_new, why, theme_old", "'2', '', 'x'")],
)
def test_a_lookup_tables_columns_are_found(sqlite, columns, row):
    sqlite.run(f"CREATE TABLE renames ({columns})")
    sqlite.run(f"INSERT INTO renames VALUES ({row})")
    assert map_from_table(sqlite.url, "renames").new_values == {"x": "2"}


@pytest.mark.parametrize("header", [[], [("old", "new")]])
def test_separators_inside_cells_never_give_a_wrong_map(header):
    chance, refusals = random.Random(1), []

    def cell(name):
        return name + "".join(chance.choices(["", ",x", ", x", ";x", "|x", '"x', "\nx"], k=2))

    for _ in range(500):
        pairs = {cell(f"a{n}"): cell("b") for n in range(chance.randint(1, 4))}
        text = io.StringIO()
        csv.writer(text, delimiter=chance.choice(",;\t|")).writerows([*header, *pairs.items()])
        try:
            assert read(text.getvalue()) == pairs, text.getvalue()
        except converter.InputError as error:
            refusals.append(str(error))
    assert len(refusals) <= (0 if header else 50)
    assert all("could be the separator" in refusal for refusal in refusals)
