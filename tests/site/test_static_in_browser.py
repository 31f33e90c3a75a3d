"""The static site in a real browser: its search, from disk and from a host, and its print."""

import base64
from urllib.parse import urlencode

import pytest
from selenium.webdriver import Keys

import converter
from converter.graph.build import open_build
from converter.graph.search import search
from converter.store.directory import DataDirectory
from tests.following_links import static_host
from tests.site.test_browser import browser, find, wait_for

__all__ = ["browser"]


@pytest.fixture(scope="module")
def site(data, tmp_path_factory):
    return converter.write_site(
        tmp_path_factory.mktemp("host") / "team" / "reqs", data=data
    ).start_page.parent


@pytest.fixture(params=["from disk", "from a host"])
def address(request, site):
    with static_host(site.parents[1]) as port:
        yield f"{site.as_uri()}/" if request.param == "from disk" else f"http://127.0.0.1:{port}/team/reqs/"


def texts(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)"
    return browser.execute_script(script, selector)


def look_for(browser, site, query):
    browser.get(f"{site.as_uri()}/search/index.html?{urlencode({'q': query})}")
    return texts(browser, "#hits .name")


def test_a_search_leads_to_the_page_in_the_readers_language_and_back(browser, address):
    browser.get_log("browser")
    browser.get(f"{address}requirements/lang-de.html")
    find(browser, "input[name=q]")[0].send_keys("sicherung", Keys.ENTER)
    wait_for(browser, "q=sicherung")
    assert (texts(browser, "#hits .name"), texts(browser, "mark")) == (["req0002"], ["Sicherung"])

    find(browser, "input[name=q]")[0].send_keys(Keys.CONTROL, "a", Keys.NULL, "groesse")
    assert texts(browser, "mark") == ["Größe"]
    find(browser, "#hits .name")[0].click()
    wait_for(browser, "requirement/req0001/lang-de.html")
    browser.back()
    wait_for(browser, "q=groesse")
    assert find(browser, "input[name=q]")[0].get_property("value") == "groesse"
    assert texts(browser, "#hits .name") == ["req0001"]
    assert browser.get_log("browser") == []


@pytest.mark.parametrize(
    "query",
    [
        "GRÖSSE",
        "Grosse",
        "cafe",
        "Gro\u0308ße",
        "backups,",
        "`backups` !",
        "„sieben Tage“",
        '"Tage sieben"',
        "tape thirty",
        "REQ0003 ",
        "=1+1",
        "back\u200cups",
        "?",
    ],
)
def test_it_finds_what_the_server_finds(browser, site, data, query):
    with open_build(DataDirectory.at(data)) as build:
        expected = [iri.rpartition("/")[2] for iri in search(build, query)]
    assert sorted(look_for(browser, site, query)) == sorted(expected)


def test_an_id_comes_before_a_mention_and_a_long_list_comes_in_pieces(browser, site):
    assert look_for(browser, site, "req0001") == ["req0001", "req0002"]
    assert look_for(browser, site, "0 100")[0] == "req0100"
    assert len(look_for(browser, site, "invoice")) == 50
    assert texts(browser, "#count") == ["60 requirements found."]
    find(browser, "#more")[0].click()
    assert len(texts(browser, "#hits .name")) == 60 and not find(browser, "#more")[0].is_displayed()


def test_texts_and_queries_stay_text(browser, site):
    assert look_for(browser, site, "<i> left") == ["req0004"]
    look_for(browser, site, "<img src=x onerror=alert(1)>")
    assert find(browser, "main img, #hits i, #hits script") == [] and "owned" not in browser.title


def test_a_printed_document_has_its_whole_text_and_no_navigation(browser, site):
    browser.get(f"{site.as_uri()}/document/guide/index.html")
    assert base64.b64decode(browser.print_page()).startswith(b"%PDF")
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    printed = find(browser, "body")[0].text
    is_cut_off = (
        "return [...document.querySelectorAll('main *')].some(it => getComputedStyle(it).overflowX == 'auto')"
    )
    cut_off = browser.execute_script(is_cut_off)
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
    assert "The user can change the size of each picture." in printed and "thirty days" in printed
    assert "Overview" not in printed and "Turtle" not in printed and not cut_off
