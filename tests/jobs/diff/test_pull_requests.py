"""`diff OLD...NEW` and `check --since`, and the manual's CI jobs."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt

import converter
from converter.jobs.check.annotations import annotations
from tests.repositories import Repository, write_files

MANUAL = Path(__file__).parents[3] / "docs/pull-requests.md"
ENGLISH = {1: "The door must be red", 2: "It must follow REQ-8", 3: "It must have 3 locks"}
GERMAN = {1: "Die Tür muss rot sein", 2: "Sie muss REQ-8 folgen", 3: "Sie muss 4 Schlösser haben"}
SHAPES = {
    "table": ("| ID | Text |\n|---|---|\n", "| REQ-%s | %s |\n"),
    "paragraph": ("", "- **REQ-%s**: %s\n"),
    "heading": ("", "## REQ-%s\n\n%s\n\n"),
}


def spec(texts, shape="table"):
    top, item = SHAPES[shape]
    return top + "".join(item % pair for pair in texts.items())


def started(tmp_path, shape="table", folder=""):
    """With a dangling link and a mismatch of long standing, and on a new branch."""
    repo = Repository(tmp_path / "repo")
    repo.commit({f"{folder}en/spec.md": spec(ENGLISH, shape)})
    repo.commit({f"{folder}de/spec.md": spec(GERMAN, shape)})
    repo.git("switch", "-c", "pr")
    return repo


def brought(source, tmp_path, since="main", **options):
    converter.build(source, data=tmp_path / "data", **options)
    return [(each.code, each.path) for each in converter.check(data=tmp_path / "data", since=since).findings]


@pytest.fixture
def pull_request(tmp_path):
    """Main has moved on since it began."""
    repo = started(tmp_path)
    repo.commit({"en/spec.md": spec(ENGLISH | {1: "The door must be blue, as REQ-9 says"})})
    repo.git("switch", "main")
    repo.commit({"de/spec.md": spec(GERMAN | {3: "Sie muss 3 Schlösser haben"})})
    return repo


@pytest.mark.parametrize("shape", SHAPES)
def test_shifted_lines_and_a_renamed_file_bring_nothing(tmp_path, shape):
    repo = started(tmp_path, shape)
    english, german = {4: "It must close"} | ENGLISH, {4: "Sie muss schließen"} | GERMAN
    write_files(repo.path, {"en/spec.md": None, "de/spec.md": None})
    repo.commit({"en/door.md": spec(english, shape), "de/door.md": spec(german, shape)})
    assert brought(repo.path, tmp_path) == []
    assert not converter.check(data=tmp_path / "data").ok
    changes = converter.diff("main...pr", data=tmp_path / "data")
    assert [(each.id, each.change, each.outdated) for each in changes] == [("REQ-4", "added", [])] * 2


def test_both_start_from_the_merge_base(pull_request, tmp_path):
    (change,) = converter.diff("main...pr", source=pull_request.url, data=tmp_path / "data")
    assert (change.id, change.language, change.line, change.outdated) == ("REQ-1", "en", 3, ["de"])
    converter.build(pull_request.url, data=tmp_path / "data", ref="pr")
    pull_request.path.rename(tmp_path / "gone")
    findings = converter.check(data=tmp_path / "data", since="origin/main").findings
    assert [(each.code, each.line) for each in findings] == [
        ("outdated-translation", 3),
        ("dangling-link", 3),
    ]


def test_a_fault_mended_in_one_item_does_not_excuse_it_in_another(tmp_path):
    repo = started(tmp_path)
    repo.commit({"en/spec.md": spec(ENGLISH | {1: "It must follow REQ-8", 2: "It must be"})})
    assert ("dangling-link", "en/spec.md") in brought(repo.path, tmp_path)


def test_an_accepted_commit_of_the_branch_is_no_obstacle(pull_request, tmp_path):
    config = tmp_path / "reqs2ttl.toml"
    config.write_text('[[requirements]]\nsource = "repo"\nref = "pr"\naccepted.REQ-1.de = "pr"')
    assert brought(None, tmp_path, config=config) == [("dangling-link", "en/spec.md")]
    assert [each.outdated for each in converter.diff("main...pr", data=tmp_path / "data")] == [[]]


def test_what_cannot_be_compared_is_refused_with_its_cause(pull_request, tmp_path):
    pull_request.git("clone", "--depth=1", "--no-single-branch", pull_request.url, tmp_path / "shallow")
    with pytest.raises(converter.UsageError, match="fetch-depth: 0"):
        brought(tmp_path / "shallow", tmp_path, since="pr")
    with pytest.raises(converter.UsageError, match="no branch, tag or commit 'v9'"):
        brought(tmp_path / "shallow", tmp_path, since="v9")
    with pytest.raises(converter.UsageError, match="name two revisions"):
        converter.diff("main", source=pull_request.path)


def test_annotations_are_escaped_and_start_at_the_repositorys_top(tmp_path):
    repo = started(tmp_path, folder="docs/")
    write_files(repo.path, {"docs/a,b:c.txt": ""})
    converter.build(repo.path / "docs", data=tmp_path / "data")
    finding = converter.Finding("shape", "info", "a,b:c.txt", 2, "100%\r\n::error::no")
    assert list(annotations([finding], tmp_path / "data")) == [
        "::notice file=docs/a%2Cb%3Ac.txt,line=2,title=shape::100%25%0D%0A::error::no"
    ]


def test_the_summary_keeps_text_as_text_and_fits_a_comment():
    text = "`` <img src=x> [a](https://example.org) @team | #1\n\n# `"
    change = converter.Change(text, "en", "changed", text, [text], [], text, 1, [], [], [])
    html = MarkdownIt("commonmark").render(converter.diff_summary([change]))
    outside_code = re.sub(r"<code>[^<]*</code>", "", html)
    assert (html.count("<code>"), re.findall(r"img|example|@|#", outside_code)) == (4, [])
    summary = converter.diff_summary([change] * 999 + [replace(change, outdated=["de"])])
    assert (len(summary) < 65_536, "**Now outdated**: `de`" in summary, "more" in summary) == (True,) * 3


@pytest.mark.parametrize("host", ["github", "gitlab"])
def test_the_manuals_job_runs_on_a_detached_merge_commit(pull_request, tmp_path, host):
    github, gitlab = map(yaml.safe_load, re.findall(r"(?ms)^```yaml\n(.*?)^```", MANUAL.read_text()))
    pull_request.git("switch", "--detach", "main")
    pull_request.git("merge", "--no-ff", "pr", "-m", "Merge")
    pull_request.git("update-ref", "refs/pull/1/merge", "HEAD")
    runner = Repository(tmp_path / "runner")
    runner.git("remote", "add", "origin", pull_request.url)
    branches = ["+refs/heads/*:refs/remotes/origin/*"] if host == "github" else []
    runner.git("fetch", "origin", "+refs/pull/1/merge:refs/pipeline", *branches)
    runner.git("switch", "--detach", "refs/pipeline")
    steps = [step["run"] for step in github["jobs"]["requirements"]["steps"] if "run" in step]
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "GITHUB_BASE_REF": "main",
        "GITHUB_STEP_SUMMARY": "changes.md",
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
    }
    *before, check = (
        subprocess.run(
            ["bash", "-ec", line], cwd=runner.path, env=environment, capture_output=True, text=True
        )
        for line in (steps if host == "github" else gitlab["requirements"]["script"])
    )
    assert [done.stderr for done in before if done.returncode] == []
    assert "**Now outdated**: `de`" in (runner.path / "changes.md").read_text()
    error = {
        "github": "::error file=en/spec.md,line=3,title=dangling-link::there is no such requirement: REQ-9",
        "gitlab": "en/spec.md:3: error dangling-link: there is no such requirement: REQ-9",
    }
    assert (check.returncode, check.stdout.splitlines()[1:]) == (1, [error[host]])
