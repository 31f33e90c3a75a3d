"""Cells that a program has packed. PHP itself writes and reads the serialized ones."""

import json
import marshal
import pickle
import shutil
import subprocess
from pathlib import Path

import pytest

import converter

OLD, NEW = "https://old.example/a", "https://new.example/größe/😀"
LINK = f'<a href="{OLD}">Ä";</a>'
VALUES = """
enum Side { case Left; }
class Widget {
    public $a; protected $b; private $c;
    function __construct($x) { $this->a = $this->b = $this->c = $x; }
}
$x = $argv[1]; $shared = new Widget($x); $list = [$x, 'ü']; $list[] = &$list[0];
echo json_encode(array_map('serialize', [
    $x, ['text' => $x], [$shared, $shared], $list,
    [1.5, -INF, null, true, -3, '', [], Side::Left, 's:3:"', [[[$x]]]],
    ['twice' => serialize(['thrice' => serialize($x), 'é' => $x])],
    [$argv[2] => $x, 'json' => '{"a":"<b/>"}'],
]));
"""


def serialized_by_php(text):
    command = ["php", "-r", VALUES, "--", text, LINK]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


@pytest.fixture
def rewritten(sqlite, tmp_path, monkeypatch):
    """Applies the map to these cells; gives them afterwards, the findings and the journal."""
    monkeypatch.chdir(tmp_path)

    def run(command, cells, rows=f"old,new\n{OLD},{NEW}\n"):
        Path("map.csv").write_text(rows)
        sqlite.run("CREATE TABLE options (id INTEGER PRIMARY KEY, value)")
        sqlite.run("INSERT INTO options VALUES (?, ?)", *enumerate(cells))
        findings = []
        how = {"table": "options", "column": "value", "apply": True, "on_finding": findings.append}
        how |= {"xpath": "//@href"} if command == "migrate" else {}
        getattr(converter, command)(sqlite.url, map="map.csv", journal="j", **how)
        return [cell for (cell,) in sqlite.run("SELECT value FROM options ORDER BY id")], findings

    return run


@pytest.mark.parametrize("stored_as", [str, str.encode])
@pytest.mark.parametrize("command", ["relink", "migrate"])
def test_serialized_cells_become_what_php_would_write(rewritten, sqlite, command, stored_as, missing_program):
    if not shutil.which("php"):
        missing_program("php")
    before, after = (list(map(stored_as, serialized_by_php(LINK.replace(OLD, url)))) for url in (OLD, NEW))
    assert rewritten(command, before) == (after, [])
    converter.undo("j", apply=True)
    assert sqlite.run("SELECT value FROM options ORDER BY id") == list(zip(before))


PLAIN = f"<a href='{OLD}'>A</a>"
COUNTED = f's:{len(PLAIN)}:"{PLAIN}";'
NOT_UNDERSTOOD = [
    json.dumps({"text": LINK}).replace("/", "\\/"),
    json.dumps([1, LINK]).replace("<", "\\u003c"),
    json.dumps({"text": PLAIN})[:-1],
    json.dumps(PLAIN),
    "\ufeff" + json.dumps([[], PLAIN]),
    repr({"text": LINK}),
    f"---\ntext: '{LINK}'\n",
    f"{len(PLAIN)}:{PLAIN},",
    f'a:1:{{i:0;s:5:"{PLAIN}";}}',
    f"a:2:{{i:0;{COUNTED}",
    f"user|{COUNTED}",
    f'C:3:"Own":{len(PLAIN)}:{{{PLAIN}}}',
    f'a:2:{{i:0;{COUNTED}i:1;s:{len(PLAIN) + 4}:"["{PLAIN}"]";}}',
    f"<meta>a:1:{{i:0;{COUNTED}}}</meta>",
    pickle.dumps({"text": PLAIN}),
    marshal.dumps([PLAIN]),
]


@pytest.mark.parametrize("command", ["relink", "migrate"])
def test_other_wrappers_are_left_whole_and_named(rewritten, command):
    cells, findings = rewritten(command, NOT_UNDERSTOOD)
    assert cells == NOT_UNDERSTOOD
    assert [(f.path, f.severity) for f in findings] == [(str(n), "error") for n in range(len(cells))]


def test_a_label_map_leaves_escaped_html_whole(rewritten):
    escaped = ['<a href=\\"/a\\">A</a>', json.dumps({"text": '<a href="/a">A</a>'})]
    cells, findings = rewritten("relink", escaped, 'Old,New,URL\nA,"say ""B""",/b\n')
    assert (cells, len(findings)) == (escaped, 2)


def test_text_that_only_resembles_a_wrapper_is_changed(rewritten):
    starts = [
        "[caption]",
        "[ ] ",
        "--- Quote ---\n",
        "1:",
        "[1] ",
        "{{ name }}",
        '"Hi", ',
        "---\ntitle: x\n---\n",
        "10:30 ",
        'PHP has s:1:"a"; ',
    ]
    idle = ['{"text": "<a href=\\"/other\\">"}', 'a:1:{i:0;s:9:"broken";}']
    cells, findings = rewritten("relink", [*(start + PLAIN for start in starts), *idle])
    assert (cells, findings) == ([*(start + PLAIN.replace(OLD, NEW) for start in starts), *idle], [])


def test_a_bare_address_in_damaged_serialized_data_is_named_as_such(tmp_path):
    (tmp_path / "map.csv").write_text(f"old,new\n{OLD},{NEW}\n")
    (tmp_path / "cells.jsonl").write_text(json.dumps({"id": 1, "value": f'a:1:{{i:0;s:76:"{OLD}";}}'}))
    findings = []
    how = {"key": "id", "column": "value", "resources": True, "on_finding": findings.append}
    converter.relink(tmp_path / "cells.jsonl", map=tmp_path / "map.csv", **how)
    assert [(each.path, "wrong lengths" in each.message) for each in findings] == [("1", True)]
