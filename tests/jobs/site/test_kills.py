"""A killed `site` leaves each file whole, and the next run makes the site of the build that it finds."""

import pytest

import converter
from tests.drills import KILLS, files, kill_and_finish
from tests.traced_project import TracedProject


def published(folder):
    """The list of files is no page, and is read only by the next run."""
    found = files("public/**/*")(folder)
    return {name: content for name, content in found.items() if "/.reqs2ttl-site" not in name}


@pytest.mark.drill
def test_kills_at_random_moments(tmp_path):
    project, home = TracedProject(tmp_path), tmp_path / "home"
    # The last build lacks pages that the second one changed, and pages that it added.
    for edition, size in enumerate([4, 6, 2]):
        converter.build(config=project.commit(edition, size).settings, data=tmp_path / f"data{edition}")
    converter.write_site(home / "public", data=tmp_path / "data0")
    (home / "public/CNAME").write_text("reqs.example.org")
    second, last = (["site", "public", "--data", f"../data{edition}"] for edition in (1, 2))
    kill_and_finish(home, second, published, KILLS, instead=last)
