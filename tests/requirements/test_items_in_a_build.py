"""What a build makes of a file of many requirements, and what it reports of them."""

import pytest

import converter
from converter import InputError
from tests.repositories import values
from tests.requirements.files_of_many import IDS, findings, listed, table


def test_columns_are_matched_by_their_place(built):
    ask = built(
        {
            "en/srs.md": table(
                "| ID | Title | Text | Level |", "| R-1 | Lock | It must. | 1 |", "| R-2 | a | b | 2 |"
            ),
            "pl/srs.md": table("| ID | Tytuł | Treść | Poziom |", "| R-1 | Zamek do drzwi | Musi. | 1 |"),
        },
        "language_check = false",
    )
    query = (
        'SELECT ?t ?level { ?r dcterms:identifier "R-1" ; rq:hasContent ?t ; rq:hasSource/fm:level ?level }'
    )
    assert set(ask(query)) == {("Lock\nIt must.@en", "1"), ("Zamek do drzwi\nMusi.@pl", "1")}
    assert ask("SELECT ?v { ?r fm:poziom ?v }") == []


def test_the_file_is_a_document_that_lists_its_items_under_their_headings(built):
    ask = built({"srs.md": f"# Doors\n## Locks\n{listed('R-2', 'R-1')}## Bells\n{listed('R-3')}"})
    assert ask("SELECT ?t (COUNT(?r) AS ?n) { ?d dcterms:title ?t ; oslc_rm:uses ?r } GROUP BY ?t") == [
        ("Doors@en", "3")
    ]
    assert ask(
        "SELECT ?line ?h ?id { [] rq:heading ?h ; "
        "rq:lists [ dcterms:identifier ?id ; rq:hasSource/rq:line ?line ] }"
    ) == [("3", "Locks@en", "R-2"), ("4", "Locks@en", "R-1"), ("6", "Bells@en", "R-3")]


def test_a_mention_means_the_id_of_its_own_scope(built):
    text = listed("FR-001") + "- **FR-002**: It must follow FR-001.\n"
    ask = built({"specs/a/spec.md": text, "specs/b/spec.md": text})
    assert ask("SELECT ?r ?target { ?r dcterms:references ?target }") == [
        ("requirement/a/FR-002", "requirement/a/FR-001"),
        ("requirement/b/FR-002", "requirement/b/FR-001"),
    ]


def test_a_link_to_an_items_anchor_refers_to_it(built):
    ask = built({"srs.md": "## R-001 Lock\nIt must.\n## R-002 Key\nIt must fit [the lock](#r-001-lock).\n"})
    assert ask("SELECT ?r ?t { ?r dcterms:references ?t }") == [("requirement/R-002", "requirement/R-001")]


def test_a_missing_item_is_reported_at_its_own_line(built, tmp_path):
    built(
        {
            "Document/a.md": listed("R-1", "R-2", "R-3"),
            "Document-de/a.md": listed("R-1", "R-3", verb="muss zu"),
        }
    )
    assert findings(tmp_path, "missing-translation") == [("Document/a.md", 2, "R-2 has no text in de")]


def test_a_translation_with_other_ids_gets_one_finding(built, tmp_path):
    ask = built(
        {"en/a.md": listed("R-11", "R-12", "R-13"), "de/a.md": listed("R-11", "R-21", "R-31", verb="muss zu")}
    )
    assert ask(IDS) == ["R-11", "R-12", "R-13"]
    assert [place[0] for place in findings(tmp_path, "different-ids")] == ["de/a.md"]
    assert findings(tmp_path, "missing-translation") == []


def test_a_duplicate_fails_alone_and_keeps_its_last_triples(built, tmp_path):
    built({"srs.md": listed("R-1", "R-2", "R-3")})
    with pytest.raises(InputError, match=r"srs.md:4: error duplicate: R-2 is also defined at srs.md:2"):
        built({"srs.md": listed("R-1", "R-2", "R-3", "R-2", "R-4", verb="must open")})
    assert values(tmp_path / "data", "SELECT ?t { ?r rq:hasContent ?t }") == [
        "Door 1 must open.@en",
        "Door 2 must lock.@en",
        "Door 3 must open.@en",
        "Door 4 must open.@en",
    ]


def test_files_that_each_count_from_one_are_told_how_to_get_scopes(built):
    files = {
        "reqs/cart.md": listed("R-1", "R-2", "R-3"),
        "reqs/shop.md": listed("R-1", "R-2", verb="must open"),
    }
    with pytest.raises(InputError, match=r"--pattern 'reqs/\{scope\}.md'"):
        built(files)
    assert built({}, pattern="reqs/{scope}.md")(IDS)[-2:] == ["shop/R-1", "shop/R-2"]


@pytest.mark.parametrize(
    "broken", [b"\0\1\2\xff" * 9, "<<<<<<< HEAD\n" + listed("R-1") + "=======\n>>>>>>> b\n"]
)
@pytest.mark.parametrize("others", [{}, {"en/b.md": listed("S-1", "S-2", "S-3")}])
def test_a_broken_file_of_many_loses_none_of_them(built, tmp_path, broken, others):
    before = built({"en/a.md": listed("R-1", "R-2", "R-3")} | others)(IDS)
    with pytest.raises(InputError, match=r"en/a\.md"):
        built({"en/a.md": broken})
    assert values(tmp_path / "data", IDS) == before


def test_a_sheet_names_each_items_place(built, tmp_path):
    built({"srs.md": listed("R-1", "R-2")})
    rows = converter.export(tmp_path / "all.csv", data=tmp_path / "data").read_text("utf-8-sig").splitlines()
    assert (rows[0].split(",")[-1], rows[2].split(",")[-1]) == ("place", '"srs.md:2"')
