import pytest

from converter import UsageError
from tests.sites import Answer, redirect


def posts(*numbers):
    return {f"/p?id={n}": f"post {n}".encode() for n in numbers}


@pytest.fixture
def count_up(site, fetch):
    return lambda **options: fetch(template=site.url + "/p?id={n}", **options)


def test_counting_crosses_gaps_and_ends_after_a_run_of_misses(site, count_up, staged):
    site.pages = posts(1, 2, 12, 23)
    report = count_up()
    assert (report.findings, staged()) == ([], posts(1, 2, 12))
    assert sorted(site.asked()) == sorted(posts(*range(1, 23)))


def test_the_next_run_asks_only_past_the_last_page(site, count_up, staged):
    site.pages = posts(1, 3)
    count_up(max_misses=2)
    site.pages, site.requests = posts(1, 3, 4), []
    count_up(max_misses=2)
    assert (sorted(site.asked()), staged()) == (list(posts(4, 5, 6)), site.pages)


def test_with_an_end_every_number_is_tried(site, count_up, staged):
    site.pages = posts(4, 5, 40, 41)
    count_up(start=5, end=40)
    assert staged() == posts(5, 40)


def test_numbers_can_be_padded(site, fetch, staged):
    site.pages = {"/007": b"x"}
    fetch(template=site.url + "/{n:03}")
    assert staged() == site.pages


def test_finding_no_page_is_an_error(count_up):
    report = count_up()
    assert report.exit_code == 1
    assert "--start" in report.findings[0].message


def test_an_outage_is_not_taken_for_the_end(site, count_up):
    site.pages, site.otherwise = posts(1) | {"/robots.txt": b""}, Answer(503)
    assert count_up().exit_code == 3


@pytest.mark.parametrize("answer", [b"No such post", redirect("/")])
def test_a_site_that_answers_every_number_comes_to_an_end(site, count_up, staged, answer):
    site.pages = posts(1, 2, 3) | {"/robots.txt": b"", "/": lambda request: f"at {request.time}".encode()}
    site.otherwise = answer
    assert (count_up(per_host=1).fetched, staged()) == (3, posts(1, 2, 3))
    site.pages |= posts(4)
    assert (count_up(per_host=1).fetched, staged()) == (1, posts(1, 2, 3, 4))


def test_many_equal_pages_are_still_pages(site, count_up):
    site.pages = dict.fromkeys(posts(*range(1, 60)), b"equal")
    assert count_up().fetched == 59


def test_a_range_without_a_template_is_refused(fetch):
    with pytest.raises(UsageError, match="for --template"):
        fetch("/post?id={n}", end=5)
