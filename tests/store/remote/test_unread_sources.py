import json
import shutil

import pytest

import converter
from tests.repositories import write_files

GRAPH = "https://reqs.example.org/graph"


@pytest.fixture
def config(tmp_path, site):
    def write(second):
        settings = (
            f'[[requirements]]\nsource = "a"\n{second}\n[publish]\nurl = "{site.url}"\ngraph = "{GRAPH}"'
        )
        write_files(tmp_path, {"a/en/req1.md": "One", "reqs2ttl.toml": settings})

    return write


@pytest.mark.parametrize(
    ("second", "files"),
    [
        ('[[requirements]]\nname = "b"\nsource = "b"', {}),
        ('[[requirements]]\nname = "b"\nsource = "b"', {"b/notes.txt": "no requirements"}),
        ('[[requirements]]\nname = "b"\nsource = "b"', {"b/en/req2.md": b"\0\1\2\xff" * 9}),
        ('[[html]]\nname = "b"\nsource = "b"', {}),
    ],
    ids=["missing", "empty", "unreadable", "pages"],
)
def test_nothing_is_uploaded_until_every_source_was_read(config, reqs2ttl, site, tmp_path, second, files):
    config(second)
    write_files(tmp_path, files)
    for command in (["build"], ["build"], ["publish", site.url, "--graph", GRAPH, "--force"]):
        done = reqs2ttl(*command, "--quiet")
        assert done.returncode and "nothing was uploaded" in done.stderr
    assert site.requests == []
    write_files(tmp_path, {"b/en/req2.md": "Two", "b/two.html": "<title>Two</title>"})
    assert reqs2ttl("build").returncode == 0
    shutil.rmtree(tmp_path / "b")
    write_files(tmp_path, {"a/en/req1.md": "Edited"})
    assert reqs2ttl("build").returncode
    assert b"Edited" in site.requests[-1].body and b"Two" in site.requests[-1].body


def test_a_build_that_did_not_record_it_is_judged_by_its_report(config, reqs2ttl, site, tmp_path):
    config('[[html]]\nname = "b"\nsource = "b"')
    reqs2ttl("build")
    about = tmp_path / "reqs2ttl-data/store/reqs2ttl.json"
    about.write_text(json.dumps({k: v for k, v in json.loads(about.read_text()).items() if k != "unread"}))
    with pytest.raises(converter.InputError, match="no build has read yet: b"):
        converter.publish(site.url, GRAPH, data=tmp_path / "reqs2ttl-data")
