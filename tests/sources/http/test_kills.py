import random
import shutil
import signal
import time
from collections import Counter

import pytest

from tests.drills import KILLS, kill_after

PAGES = {f"/{n}": f"<p>post {n}</p>".encode() * 2000 for n in range(1, 251) if n % 7}
PER_HOST = 4


@pytest.mark.parametrize("kills", [3, pytest.param(KILLS, marks=pytest.mark.drill)])
def test_a_killed_fetch_shows_whole_pages_only_and_resumes(site, fetch, reqs2ttl, folder, staged, kills):
    site.pages, template = PAGES, site.url + "/{n}"
    command = ["html", "fetch", "--template", template, "--output", folder, "--per-host", PER_HOST]
    start = time.monotonic()
    assert reqs2ttl(*command).returncode == 0
    seconds, first_request = time.monotonic() - start, site.requests[0].time - start
    files = sorted(folder.rglob("*"))
    generator, survivors = random.Random(1), []
    while len(survivors) < kills:
        shutil.rmtree(folder, ignore_errors=True)
        site.requests = []
        number = generator.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
        moment = generator.uniform(0.8 * first_request, seconds)
        if not kill_after(moment, *command, number=number):
            seconds = moment
            first_request = min(first_request, moment / 2)
            continue
        survived = staged() if folder.exists() else {}
        survivors.append(len(survived))
        assert survived.items() <= PAGES.items()
        assert fetch(template=template).exit_code == 0
        assert (staged(), sorted(folder.rglob("*"))) == (PAGES, files)
        twice = {path for path, times in Counter(site.asked()).items() if times > 1 and path in PAGES}
        assert len(twice) <= PER_HOST
        assert not twice & survived.keys()
    assert sum(0 < number < len(PAGES) for number in survivors) >= kills // 10, "too few kills fell midway"
