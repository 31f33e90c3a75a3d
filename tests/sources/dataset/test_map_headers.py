"""One rule says what a map's header is, for `html relink` and `xml migrate`."""

from pathlib import Path

import pytest

import converter

pytestmark = pytest.mark.parametrize("command", ["migrate", "relink"])


@pytest.fixture
def mapped(command, tmp_path, monkeypatch):
    """Applies a map to a page with these links, and gives its links afterwards."""
    monkeypatch.chdir(tmp_path)

    def run(rows, *hrefs):
        Path("map.csv").write_text(rows.replace(" / ", "\n"))
        page = Path("page.xml")
        page.write_text(before := "<p>" + "".join(f'<a href="{href}">x</a>' for href in hrefs) + "</p>")
        options = {"xpath": "//@href"} if command == "migrate" else {}
        try:
            getattr(converter, command)(page, map="map.csv", apply=True, **options)
        except converter.InputError:
            assert page.read_text() == before
            raise
        return page.read_text().split('"')[1::2]

    return run


@pytest.mark.parametrize(
    "rows",
    [
        "old,new / a,b",
        "source,target / a,b",
        "Source URL;Target URL / a;b",
        "FROM,TO / a,b",
        "Redirect from,Redirect to / a,b",
        "newValue,oldValue / b,a",
        "Alte URL;Neue URL / a;b",
        "id,source,matching,destination / 1,a,exact,b",
        "Moves /  / old,new / a,b",
        "old,new / new-blue,old-blue / a,b",
    ],
)
def test_the_usual_headers_are_headers(mapped, rows):
    assert mapped(rows, "a", "b") == ["b", "b"]


@pytest.mark.parametrize(
    "rows",
    [
        "New page,Old page / /b,/a",
        "Exported,today / from,to / /a,/b",
        "/new,/old / /a,/b",
        "/a,/b / /old,/new",
    ],
)
def test_an_address_is_never_a_name_nor_a_name_an_address(mapped, rows):
    assert mapped(rows, "/a", "/b") == ["/b", "/b"]


@pytest.mark.parametrize(
    ("rows", "value"),
    [
        ("new-blue,old-blue / red,green", "green"),
        ("old-blue,new-blue / red,green", "old-blue"),
        ("old-blue,new-blue", "red"),
        ("Old Town;New Town / red;green", "Old Town"),
        ("after,before / red,green", "green"),
        ("original,new / red,green", "original"),
        ("red,green / old,new / x,y", "red"),
        ("/a,/b / old_url,new_url / /x,/y", "/a"),
        ("red,green / new,old / x,y", "y"),
        ("new-blue,old-blue,why / red,green,because", "new-blue"),
    ],
)
def test_a_row_that_could_be_values_is_refused_before_writing(mapped, rows, value):
    with pytest.raises(converter.InputError, match=r"map\.csv:1: .* put the row old,new above it"):
        mapped(rows, "red", value)


def test_a_doubtful_header_serves_where_both_readings_agree(mapped, command):
    rows = "old_theme,new_theme / /a,/b" if command == "relink" else "old_theme,new_theme / a,/b"
    assert mapped(rows, "a", "/a") in (["/b", "/a"], ["/b", "/b"])
