"""The limits and the results of the inputs that benchmarks/readers times."""

import pytest

import converter
from benchmarks.readers.__main__ import TABLES, run
from benchmarks.readers.table import write_files

SHALL = "The pump shall stop."


@pytest.mark.parametrize(
    ("reader", "title", "below", "past", "cause"),
    [
        ("front matter", "TOML nesting", 40, 60, "deeper than the limit of 50"),
        ("MHTML", "one header", 500, 2000, "Content-Type of more than 10,000 bytes"),
        ("MHTML", "nesting", 10, 30, "more than 20 parts"),
        ("XML records", "namespaces", 20, 6000, "longer than 100,000 characters"),
        ("XML migration", "nesting", 200, 200_000, "Excessive depth"),
    ],
)
def test_an_input_past_a_limit_is_refused_by_name(reader, title, below, past, cause):
    table = next(table for table in TABLES if table.reader == reader)
    assert run(table, table.cases[title], below).outcome.endswith(" read")
    assert cause in run(table, table.cases[title], past).outcome


def test_records_without_end_tags_are_refused_at_the_limit_on_nesting(tmp_path):
    write_files(tmp_path, {"a.xml": "<p>" + "<item><id>1</id>" * 300 + "</p>"})
    with pytest.raises(converter.InputError, match="more than 256 <item> lie in one another"):
        list(converter.extract_fields(tmp_path / "a.xml", {"id": "id"}, records="//item"))


def test_the_limit_on_cells_holds_for_all_tables_of_a_text_together(tmp_path):
    table = "<table><tr>" + "<th>a</th>" * 1700 + "</tr>" + "<tr><td>1</td></tr>" * 1700 + "</table>"
    write_files(tmp_path, {"one.html": table, "two.html": table * 2})
    findings = []
    texts = converter.extract_text(tmp_path, on_finding=findings.append)
    assert [each.document for each in texts] == ["one.html"]
    assert "more than 5,000,000 cells" in findings[0].message


def test_json_ld_with_too_many_terms_is_left_out(tmp_path):
    terms = ", ".join(f'"t{number}": "urn:t"' for number in range(1001))
    page = f'<script type="application/ld+json">{{"@context": {{{terms}}}, "name": "a"}}</script>'
    write_files(tmp_path, {"pages/a.html": page, "a.toml": '[[html]]\nname = "site"\nsource = "pages"'})
    converter.build(config=tmp_path / "a.toml", data=tmp_path / "data")
    findings = converter.check(data=tmp_path / "data").findings
    assert any("limit of 1,000 terms" in finding.message for finding in findings)


def test_rows_of_a_map_that_differ_only_after_a_star_each_find_their_link(tmp_path):
    rows = {"*/pump/": "/1/*", "*/pumps": "/2/*", "*pump*x": "/3", "*/a/*/pump": "/4", "*": "/5"}
    links = ["2020/pump/", "b/pumps", "b/airpumpx", "b/a/c/pump", "b/pumped"]
    files = {
        "map.csv": "".join(
            f"https://old.example/{old},https://new.example{new}\n" for old, new in rows.items()
        ),
        "a.html": "".join(f'<a href="https://old.example/{link}">a</a>' for link in links),
    }
    write_files(tmp_path, files)
    records = []
    converter.relink(tmp_path / "a.html", tmp_path / "map.csv", on_record=records.append)
    assert [each.new_href.split("/")[3] for each in records] == ["1", "2", "3", "4", "5"]


def test_each_text_between_many_elements_is_mapped_by_itself(tmp_path):
    document = "<p>" + "light<a>light</a>other<!-- b --><![CDATA[light]]><c/>" * 50 + "</p>"
    write_files(tmp_path, {"a.xml": document})
    converter.migrate(tmp_path / "a.xml", xpath="//text()", map={"light": "dark"}, output=tmp_path / "b.xml")
    assert (tmp_path / "b.xml").read_text() == document.replace("light", "dark")


def test_items_that_share_a_line_each_keep_their_own_part(tmp_path):
    parts = [f"**SRS_PUMP_01_00{number}: [** {SHALL} **]**" for number in (1, 2, 3)]
    write_files(tmp_path, {"spec/requirements.md": " ".join(parts)})
    converter.build(tmp_path / "spec", data=tmp_path / "data")
    rows = converter.query("SELECT ?m { [ rq:line [] ; rq:markdown ?m ] }", data=tmp_path / "data")
    assert sorted(row["m"].value.strip() for row in rows) == parts


def test_a_tag_is_found_among_very_many_series(tmp_path):
    files = {f"spec/en/requirements/P{number}X-001.md": SHALL for number in range(150)}
    write_files(tmp_path, files | {"spec/pump.py": "# P123X-001\n"})
    converter.build(tmp_path / "spec", data=tmp_path / "data")
    assert [tag.path for tag in converter.trace("P123X-001", data=tmp_path / "data")[0].tags] == ["pump.py"]
