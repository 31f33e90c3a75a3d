import json
import random
from graphlib import CycleError, TopologicalSorter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import converter
from converter.html.links.order import load_order


def graphs(most):
    return st.integers(1, most).flatmap(
        lambda size: st.lists(st.lists(st.integers(0, size - 1), max_size=4), min_size=size, max_size=size)
    )


def patches(links):
    """Checks that the order is valid, and gives the documents to patch."""
    steps = load_order(links)
    wave = {step.number: step.wave for step in steps}
    assert sorted(step.number for step in steps) == list(range(len(links)))
    assert [step.wave for step in steps] == sorted(wave.values())
    assert set(wave.values()) == set(range(1, steps[-1].wave + 1))
    for step in steps:
        assert step.patch == any(wave[target] >= step.wave for target in links[step.number])
    return {step.number for step in steps if step.patch}


def has_cycle(links, without):
    try:
        TopologicalSorter({n: targets for n, targets in enumerate(links) if n not in without}).prepare()
    except CycleError:
        return True
    return False


@given(graphs(40))
def test_a_load_order_is_always_valid_and_has_no_needless_patch(links):
    patched = patches(links)
    assert not has_cycle(links, patched)
    assert all(has_cycle(links, patched - {number}) for number in patched)


@given(graphs(9))
def test_patches_are_at_most_one_above_the_fewest_possible(links):
    fewer = combinations(range(len(links)), max(len(patches(links)) - 2, 0))
    assert len(patches(links)) < 2 or all(has_cycle(links, set(chosen)) for chosen in fewer)


@pytest.mark.parametrize(
    ("size", "targets", "expected"),
    [
        (100_000, lambda n, size: [n + 1][: size - 1 - n], 0),
        (20_000, lambda n, size: [(n + 1) % size], 1),
        (20_000, lambda n, size: [m for m in (n - 1, n + 1) if 0 <= m < size], 10_000),
        (20_000, lambda n, size: [0] if n else range(1, size), 1),
    ],
    ids=["chain", "ring", "previous and next", "index"],
)
def test_large_sites_get_the_fewest_patches(size, targets, expected):
    assert len(patches([targets(n, size) for n in range(size)])) == expected


def test_a_large_tangle_gets_a_valid_order():
    generator = random.Random(1)
    assert len(patches([generator.sample(range(3000), 3) for _ in range(3000)])) < 3000 / 4


def test_a_folder_is_ordered_by_resolved_links(tmp_path, reqs2ttl):
    pages = {
        "a.html": '<a href="guide/#start">x</a> <a href="https://elsewhere.example.org/a.html">x</a>',
        "guide/index.html": '<a href="http://www.forum.example.org/gr%c3%b6%c3%9fe.html">x</a>'
        '<a href="#top">x</a>',
        "größe.html": '<a href="größe.html#end">x</a> <a href="missing.html">x</a>',
    }
    for name, html in pages.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(html, "utf-8")
    done = reqs2ttl("html", "order", ".", "--base-url", "https://forum.example.org/", "--format", "json")
    assert json.loads(done.stdout) == [
        {"document": "größe.html", "wave": 1, "patch": True},
        {"document": "guide/index.html", "wave": 2, "patch": False},
        {"document": "a.html", "wave": 3, "patch": False},
    ]


def test_a_table_of_posts_is_ordered(database):
    database.run("CREATE TABLE posts (id INTEGER PRIMARY KEY, body TEXT)")
    rows = [(1, '<a href="?id=12">x</a>'), (2, None), (12, '<a href="/p?id=2">x</a>')]
    database.run("INSERT INTO posts VALUES (?, ?)", *rows)
    options = {"table": "posts", "column": "body"}
    ordered = converter.order(database.url, url_template="https://forum.example.org/p?id={key}", **options)
    assert ordered == [("2", 1, False), ("12", 2, False), ("1", 3, False)]
    with pytest.raises(converter.UsageError, match="--url-template"):
        converter.order(database.url, **options)


def test_addresses_that_match_no_link_are_a_warning(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.html").write_text('<a href="https://forum.example.org/a.html">x</a>')
    findings = []
    converter.order(tmp_path, on_finding=findings.append)
    assert [finding.code for finding in findings] == ["no-links"]


def test_a_closing_slash_makes_no_other_address(tmp_path):
    rows = [
        "id,body",
        "1,<a href=/t/2/>two</a>",
        "2,<a href=/t/3/index.html>three</a>",
        "3,<a href=/t/1/2>x</a>",
    ]
    (tmp_path / "posts.csv").write_text("\n".join(rows))
    steps = converter.order(
        tmp_path / "posts.csv", key="id", column="body", url_template="https://f.example/t/{id}"
    )
    assert steps == [("3", 1, False), ("2", 2, False), ("1", 3, False)]
