"""A rule gives one answer, whichever command asks."""

import pytest

import converter
from converter.graph.build import open_build
from converter.graph.bundled import bundled_rows
from converter.graph.search import search
from converter.store.directory import DataDirectory
from tests.repositories import write_files


@pytest.mark.parametrize("words", ["groesse", "req0001", "Datei Größe"])
def test_the_query_finds_what_the_page_finds(built, words):
    data = built({"de/req0001.md": "Die Größe der Datei ist begrenzt.", "de/req0002.md": "Es ist anders."})
    with open_build(DataDirectory.at(data)) as build:
        assert len(search(build, words)) == 1
        assert [row["id"] for row in bundled_rows(build, "search", text=words)] == ["req0001"]


def test_order_and_the_graph_agree_on_the_same_page(tmp_path):
    pages = {"a.html": '<a href="http://www.x.example/b.html#top">b</a>', "b.html": "<p>b</p>"}
    write_files(tmp_path / "pages", pages)
    config = tmp_path / "reqs2ttl.toml"
    config.write_text('[[html]]\nname = "pages"\nsource = "pages"\nbase_url = "https://x.example/"\n')
    converter.build(config=config, data=tmp_path / "data")
    with open_build(DataDirectory.at(tmp_path / "data")) as build:
        assert [(row["page"], row["from"]) for row in bundled_rows(build, "backlinks")] == [
            ("b.html", "a.html")
        ]
        assert list(bundled_rows(build, "broken-links")) == []
    waves = converter.order(tmp_path / "pages", base_url="https://x.example/")
    assert [each.document for each in waves] == ["b.html", "a.html"]
