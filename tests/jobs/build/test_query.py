import json
import os
import pty
import subprocess

import pytest

import converter
from tests.conftest import PROGRAM

TEXTS = "SELECT ?t { ?r rq:hasId '1' ; rq:hasContent ?t } ORDER BY LANG(?t)"


@pytest.fixture(autouse=True)
def _built(repo, data):
    converter.build(repo.url, data=data)


def test_a_query_is_text_a_file_or_stdin(reqs2ttl, tmp_path):
    (tmp_path / "my query.rq").write_text(TEXTS, "utf-16")
    answers = [
        reqs2ttl("query", TEXTS),
        reqs2ttl("query", "my query.rq"),
        reqs2ttl("query", "-", input=TEXTS),
    ]
    assert {answer.stdout for answer in answers} == {"t\nDie Tür 1 ist verschlossen\nThe door 1 is locked\n"}


def test_every_query_form_answers(reqs2ttl):
    results = json.loads(reqs2ttl("query", TEXTS, "--format", "json").stdout)["results"]["bindings"]
    assert [row["t"]["xml:lang"] for row in results] == ["de", "en"]
    assert reqs2ttl("query", "ASK { ?r rq:hasId '9' }").stdout == "false\n"
    assert 'rq:hasId "1"' in reqs2ttl("query", "DESCRIBE <requirement/req1>").stdout
    assert (
        reqs2ttl("query", "CONSTRUCT WHERE { ?r rq:hasId ?n }", "--format", "ntriples").stdout.count("\n")
        == 3
    )


def test_a_parameter_is_a_term(reqs2ttl):
    query = "SELECT ?id ?n { ?r rq:hasId ?n; dcterms:identifier ?id }"
    assert reqs2ttl("query", query, "--param", "n=2").stdout == "id,n\nreq2,2\n"
    assert reqs2ttl("query", query, "--param", "n=2' } #").stdout == "id,n\n"


def test_mistakes_are_placed_or_named(reqs2ttl):
    done = reqs2ttl("query", "SELECT *\n{ ?s ?p }")
    assert (done.returncode, "line 2" in done.stderr) == (1, True)
    done = reqs2ttl("query", "covrage")
    assert (done.returncode, "coverage" in done.stderr) == (2, True)


def test_python_gets_terms(data):
    assert [(row["t"].value[:3], row["t"].language) for row in converter.query(TEXTS, data=data)] == [
        ("Die", "de"),
        ("The", "en"),
    ]
    assert converter.query("ASK { ?s ?p ?o }", data=data) is True


def test_a_terminal_gets_a_progress_bar_and_a_table(repo, tmp_path):
    def on_terminal(*arguments):
        reader, writer = pty.openpty()
        environment = os.environ | {"TERM": "xterm"}
        subprocess.run(
            [PROGRAM, *arguments], stdout=writer, stderr=writer, cwd=tmp_path, env=environment, check=True
        )
        shown = os.read(reader, 65536).decode()
        os.close(reader)
        os.close(writer)
        return shown

    assert "Building" in on_terminal("build", repo.url)
    assert "The door 1 is locked @en" in on_terminal("query", TEXTS)
