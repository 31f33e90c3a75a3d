import pytest

import converter

OPTIONS = {"table": "field", "column": "body", "key": "entity_id,langcode"}
LINK = '<a href="https://old.example/{}">x</a>'


@pytest.fixture
def link_map(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "map.csv").write_text("old,new\nhttps://old.example/*,https://new.example/*\n")
    return tmp_path / "map.csv"


@pytest.mark.parametrize("index", ["entity_id, langcode", "entity_id, delta, langcode", None])
def test_each_row_is_read_changed_and_restored(database, link_map, index):
    primary = f", PRIMARY KEY ({index})" if index else ""
    database.run(f"CREATE TABLE field (entity_id INT, delta INT, langcode VARCHAR(9), body TEXT{primary})")
    # Only every other row has an old link, so a write by half the key would show.
    rows = [
        (n, code, LINK.format(n) if code != "en" else "none")
        for n in range(30)
        for code in ("a,b", "de", "en")
    ]
    database.run("INSERT INTO field VALUES (?, 0, ?, ?)", *rows)
    select = "SELECT entity_id, langcode, body FROM field ORDER BY entity_id, langcode"
    keys = [link.document for link in converter.extract_links(database.url, **OPTIONS)]
    assert keys == [f"{n},{code}" for n in range(30) for code in ('"a,b"', "de")]
    report = converter.relink(database.url, link_map, apply=True, **OPTIONS)
    assert database.run(select) == [(n, code, body.replace("old.", "new.")) for n, code, body in rows]
    assert converter.undo(report.documents.journal, source=database.url, apply=True).restored == 60
    assert database.run(select) == rows


def test_half_a_key_is_refused_with_the_whole_one(sqlite, link_map):
    sqlite.run("CREATE TABLE field (entity_id, langcode, body, PRIMARY KEY (entity_id, langcode))")
    sqlite.run("INSERT INTO field VALUES (1, 'de', 'a'), (1, 'en', 'b')")
    with pytest.raises(converter.InputError, match=r"not unique.*--key entity_id,langcode"):
        converter.relink(sqlite.url, link_map, apply=True, **OPTIONS | {"key": "entity_id"})


def test_texts_keep_the_key_in_a_dataset(link_map, tmp_path):
    (tmp_path / "rows.csv").write_text("entity_id,langcode,body\n1,de,<p>eins</p>\n1,en,<p>one</p>\n")
    converter.save_text("rows.csv", "texts.csv", column="body", key="entity_id,langcode")
    assert (tmp_path / "texts.csv").read_text().splitlines()[1:] == ['"1,de",eins', '"1,en",one']
