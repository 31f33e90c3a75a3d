import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import converter
from converter.model.escapes import respelled_json
from converter.sources.records import base

POSTS = r"""[
{"id":1, "n": 1.50, "content": {"rendered": "<a href=\"https:\/\/old.example\/a\">\u00e9\ud83d\ude00<\/a>"}},
{"content": {"raw":[1,{"rendered": "x"}], "rendered": "\u003ca href='https://old.example/b'>é</a>"}, "id": 2}
]"""
OPTIONS = {"key": "id", "column": "content.rendered"}
FORMS = {
    "posts.json": (POSTS, None),
    "ghost.json": (
        f'{{"meta": [[], "]"], "db": [{{"v": 12345, "data": {{"posts": {POSTS}}}}}]}}',
        "db.data.posts",
    ),
    "indexed.json": (f'{{"db": [{{"posts": [{{"id": 9}}]}}, {{"posts": {POSTS}}}]}}', "$.db[1].posts[*]"),
    "posts.jsonl": (POSTS[2:-1].replace("}},\n", "}}\n"), None),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "map.csv").write_text("old,new\nhttps://old.example/*,https://new.example/blog/*\n")
    return tmp_path


@pytest.mark.parametrize("block", [1, 1 << 18])
@pytest.mark.parametrize("packed", ["", ".gz"])
@pytest.mark.parametrize("name", FORMS)
def test_only_the_addresses_change_and_undo_restores_each_byte(folder, monkeypatch, name, packed, block):
    monkeypatch.setattr(base, "_BLOCK", block)
    (text, records), path = FORMS[name], folder / (name + packed)
    pack, unpack = (gzip.compress, gzip.decompress) if packed else (bytes, bytes)
    path.write_bytes(pack(text.encode()))
    links = converter.extract_links(path, records=records, **OPTIONS)
    assert [(link.document, link.label) for link in links] == [("1", "é😀"), ("2", "é")]
    report = converter.relink(path, "map.csv", records=records, apply=True, **OPTIONS)
    moved = text.replace(r"old.example\/", r"new.example\/blog\/").replace(
        "old.example/", "new.example/blog/"
    )
    assert unpack(path.read_bytes()).decode() == moved
    converter.undo(report.documents.journal, apply=True)
    assert unpack(path.read_bytes()).decode() == text


@given(st.text(min_size=1), st.text(), st.booleans())
def test_a_respelled_string_reads_back(old, new, is_ascii):
    raw = json.dumps(old, ensure_ascii=is_ascii)
    assert json.loads(respelled_json(raw, new, raw)) == new


def test_a_copy_in_another_format_has_the_new_value_in_its_place(folder):
    (folder / "p.json").write_text(POSTS)
    converter.relink("p.json", "map.csv", output="o.jsonl", **OPTIONS)
    converter.relink("p.json", "map.csv", output="o.csv.gz", **OPTIONS)
    assert "old.example" not in (folder / "o.jsonl").read_text()
    for copy in ("o.jsonl", "o.csv.gz"):
        assert next(converter.extract_links(copy, **OPTIONS)).url == "https://new.example/blog/a"


def test_text_becomes_a_member(folder):
    (folder / "p.json").write_text(POSTS)
    converter.save_text("p.json", apply=True, **OPTIONS)
    first, second = json.loads((folder / "p.json").read_text())
    assert "é😀" in first["processed_text"] and "é" in second["processed_text"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (FORMS["ghost.json"][0], OPTIONS, "Give --records one of these: meta, db, db.data.posts"),
        (POSTS, {}, "with --column"),
        (POSTS, {"column": "body"}, "Its columns are: id, n, content.rendered"),
        (POSTS[:-1], OPTIONS, "p.json:4: the file is cut short"),
        (POSTS.replace('"id": 2', "id: 2"), OPTIONS, "p.json:3: this is not JSON"),
        ("[" * 500_000, OPTIONS, "nested too deeply"),
    ],
    ids=range(6),
)
def test_what_does_not_fit_is_refused_with_its_cause(folder, text, options, message):
    (folder / "p.json").write_text(text)
    with pytest.raises(converter.Reqs2ttlError, match=message):
        list(converter.extract_links("p.json", **options))


def test_a_gzipped_page_is_one_document(folder):
    (folder / "a.html.gz").write_bytes(gzip.compress(b"<a href=https://old.example/a>x</a>"))
    converter.relink("a.html.gz", "map.csv", apply=True)
    assert gzip.decompress((folder / "a.html.gz").read_bytes()) == b"<a href=https://new.example/blog/a>x</a>"
