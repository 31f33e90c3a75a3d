import csv
import json
import os
import random
import re
import secrets
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import converter
from tests.sites import Answer, running_site

OLD = "https://old.example.org/t/"
OPTIONS = {"key": "id", "column": "body", "url_template": OLD + "{id}"}

SCRIPT = f"""
import json, sys
from urllib.request import ProxyHandler, build_opener
import converter

def send(path, **values):
    opener = build_opener(ProxyHandler({{}}))
    return opener.open(sys.argv[1] + path, json.dumps(values).encode()).read().decode()

converter.migrate_pages(
    "posts.csv",
    lambda post: send("/create", key=post.key, html=post.html),
    lambda post, url: send("/update", url=url, html=post.html),
    find=lambda post: send("/find", key=post.key) or None,
    state="state.sqlite",
    **{OPTIONS!r},
)
"""


def write_posts(folder, links):
    with open(folder / "posts.csv", "w", newline="") as file:
        rows = (
            (key, f"T{key}", "".join(f'<a href="/t/{target}#c">see</a>' for target in targets))
            for key, targets in links
        )
        csv.writer(file).writerows([("id", "title", "body"), *rows])


class Platform:
    """Hands out URLs that nobody could guess."""

    def __init__(self):
        self.urls, self.pages, self.creations, self.updates = {}, {}, [], []

    def create(self, key, html):
        self.urls[key] = url = f"https://new.example.org/{secrets.token_hex(6)}"
        self.pages[url] = html
        self.creations.append(key)
        return url

    def update(self, url, html):
        self.pages[url] = html
        self.updates.append(url)
        return ""

    def find(self, key):
        return self.urls.get(key, "")

    def links(self):
        """What each post links to: a key where the link is a new URL, else the link itself."""
        keys = {f"{url}#c": key for key, url in self.urls.items()}
        return {
            key: [keys.get(href, href) for href in re.findall('href="(.*?)"', self.pages[url])]
            for key, url in self.urls.items()
        }


@pytest.fixture
def platform():
    return Platform()


@pytest.fixture
def findings():
    return []


@pytest.fixture
def migrate(tmp_path, platform, findings):
    def run(links, create=lambda post: platform.create(post.key, post.html), **options):
        write_posts(tmp_path, links.items() if isinstance(links, dict) else links)
        return converter.migrate_pages(
            tmp_path / "posts.csv",
            create,
            lambda post, url: platform.update(url, post.html),
            state=tmp_path / "state.sqlite",
            on_finding=findings.append,
            **OPTIONS | options,
        )

    return run


def test_a_migration_killed_again_and_again_leaves_no_old_link_and_no_duplicate(tmp_path, platform):
    generator = random.Random(1)
    links = {str(n): [str(generator.randrange(150)) for _ in range(n % 4)] for n in range(150)}
    write_posts(tmp_path, links.items())
    # Before and after the platform has acted, in both phases.
    kills = {("/create", 20): True, ("/create", 70): False, ("/update", 2): False, ("/update", 4): True}
    with running_site() as site:

        def answer(request):
            has_acted = kills.get((request.path, site.asked().count(request.path)))
            if has_acted is not False:
                reply = getattr(platform, request.path[1:])(**json.loads(request.body))
            if has_acted is None:
                return Answer(body=reply.encode())
            return os.kill(process.pid, signal.SIGKILL)

        site.otherwise, ends = answer, []
        for _ in range(len(kills) + 1):
            process = subprocess.Popen([sys.executable, "-c", SCRIPT, site.url], cwd=tmp_path)
            ends.append(process.wait(100))
    assert ends == [-signal.SIGKILL] * len(kills) + [0]
    assert sorted(platform.creations) == sorted(links)
    assert platform.links() == links


def test_only_what_the_order_marks_is_patched_and_a_second_call_does_nothing(migrate, platform):
    links = {"1": ["2"], "2": ["3"], "3": ["2"], "4": ["4"], "5": []}
    first, second = migrate(links), migrate(links)
    assert (first.created, first.patched, platform.links()) == (5, 2, links)
    assert (second.skipped, len(platform.creations), len(platform.updates)) == (5, 5, 2)


def test_a_later_batch_is_linked_with_the_earlier_one_both_ways(migrate, platform, findings):
    assert migrate({"1": ["2"], "3": ["1"]}).unmapped == 1
    assert (findings[0].code, findings[0].path) == ("unmapped", "1")
    assert migrate({"1": ["2"], "2": ["3", "1"]}).unmapped == 0
    assert platform.links() == {"1": ["2"], "2": ["3", "1"], "3": ["1"]}


def test_a_post_that_the_platform_refuses_stops_no_other(migrate, platform, findings):
    def create(post):
        if post.fields["title"] == "T2":
            raise converter.InputError("too long")
        return platform.create(post.key, post.html)

    links = {"1": ["2"], "2": []}
    assert migrate(links, create).failed == 1
    findings.clear()
    migrate(links)
    assert (platform.links(), findings) == (links, [])


def test_without_find_an_interrupted_creation_is_repeated_with_a_warning(migrate, findings):
    def create(post):
        raise sqlite3.OperationalError("the user's own")

    with pytest.raises(sqlite3.OperationalError):
        migrate({"1": []}, create)
    assert migrate({"1": []}).created == 1
    assert [finding.code for finding in findings] == ["in-doubt"]


def test_a_file_arrives_as_text_whatever_its_encoding(tmp_path):
    (tmp_path / "a.html").write_bytes(b'<meta charset="latin1">\r\n<A HREF=a.html>Gr\xf6\xdfe</A>')
    updated = []
    converter.migrate_pages(
        tmp_path, lambda _: "/n?a&b", lambda post, _: updated.append(post.html), state=tmp_path / "state"
    )
    assert updated == ['<meta charset="latin1">\r\n<A HREF=/n?a&amp;b>Größe</A>']


def test_a_repeated_key_is_an_error(migrate, platform):
    assert (migrate([("1", []), ("1", [])]).failed, platform.creations) == (1, ["1"])


def test_create_must_give_a_url(migrate):
    with pytest.raises(converter.UsageError, match="None"):
        migrate({"1": []}, lambda post: None)


def test_the_state_of_another_site_is_refused(migrate):
    migrate({"1": []})
    with pytest.raises(converter.UsageError, match="another address"):
        migrate({"1": []}, url_template="https://other.example.org/{id}")


def test_two_migrations_cannot_share_a_state_at_once(migrate):
    with pytest.raises(converter.EnvironmentFailure, match="another program"):
        migrate({"1": []}, lambda post: migrate({"1": []}))


@pytest.mark.parametrize(
    ("pragma", "message"), [("user_version", "newer"), ("application_id", "not the state")]
)
def test_a_newer_or_foreign_state_is_refused_untouched(migrate, tmp_path, pragma, message):
    migrate({"1": []})
    with closing(sqlite3.connect(tmp_path / "state.sqlite")) as state:
        state.execute(f"PRAGMA {pragma} = 2")
    before = (tmp_path / "state.sqlite").read_bytes()
    with pytest.raises(converter.Reqs2ttlError, match=message):
        migrate({"2": []})
    assert (tmp_path / "state.sqlite").read_bytes() == before
