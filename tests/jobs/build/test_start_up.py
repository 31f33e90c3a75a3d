import os


def imported_by_a_build(reqs2ttl, repo):
    run = reqs2ttl("build", repo.url, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert run.returncode == 0
    return {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}


def test_an_update_loads_only_what_it_needs(reqs2ttl, repo):
    parser, shapes = "markdown_it.main", "converter.requirements.shapes.split"
    assert {parser, shapes} <= imported_by_a_build(reqs2ttl, repo)
    assert not {parser, shapes, "converter.xml"} & imported_by_a_build(reqs2ttl, repo)
    repo.commit({"en/requirements/req1.md": "The door shall be open"})
    assert parser in imported_by_a_build(reqs2ttl, repo)
