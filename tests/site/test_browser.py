import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
)
PATHS = [
    "",
    "requirements",
    "requirement/req0002",
    "document/guide",
    "query?example=outdated",
    "vocab",
    "findings",
]


@pytest.fixture(scope="module")
def browser(missing_program, tmp_path_factory):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or missing_program("chromium")
    for flag in (*FLAGS.split(), f"--user-data-dir={tmp_path_factory.mktemp('profile')}"):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # it does not start as root otherwise
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    service = webdriver.ChromeService(shutil.which("chromedriver") or missing_program("chromedriver"))
    with webdriver.Chrome(options, service) as driver:
        yield driver


def set_width(browser, width):
    metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


def find(browser, selector):
    return browser.find_elements(By.CSS_SELECTOR, selector)


def wait_for(browser, part_of_address):
    WebDriverWait(browser, 30).until(
        lambda _: part_of_address in browser.current_url and find(browser, "main")
    )


def tab_to(browser, selector):
    for _ in range(60):
        ActionChains(browser).send_keys(Keys.TAB).perform()
        if browser.switch_to.active_element in find(browser, selector):
            return browser.switch_to.active_element
    pytest.fail(f"the keyboard does not reach {selector}")


@pytest.mark.parametrize("path", PATHS)
def test_a_page_fits_a_phone_and_needs_nothing_from_elsewhere(browser, server, path):
    set_width(browser, 360)
    browser.get(server.url + path)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
    loaded = browser.execute_script(
        "return performance.getEntriesByType('resource').map(entry => entry.name)"
    )
    assert loaded and all(address.startswith(server.url) for address in loaded)
    assert browser.get_log("browser") == []


def test_languages_stand_side_by_side_and_stack_on_a_phone(browser, server):
    browser.get(f"{server.url}requirement/req0002")
    for width, shared in ((1280, "y"), (360, "x")):
        set_width(browser, width)
        english, german = (column.location for column in find(browser, ".file"))
        assert english[shared] == german[shared] and english != german


def test_hostile_markdown_stays_text(browser, server):
    browser.get(f"{server.url}requirement/req0004")
    prose = find(browser, ".prose")[0]
    assert "<script>" in prose.text and "onerror=" in prose.text and "javascript:alert(1)" in prose.text
    assert "private remark" not in prose.text
    assert not find(browser, "script, main img, .prose b, [style]")
    assert [link.get_attribute("href") for link in find(browser, ".prose a")] == [
        "https://pictures.example/t.png"
    ]
    assert browser.title != "owned" and browser.get_log("browser") == []


def test_the_policy_would_stop_a_script_that_got_in(browser, server):
    browser.get(server.url)
    browser.execute_script(
        "const s = document.createElement('script'); s.text = 'document.title = 1'; document.body.append(s)"
    )
    assert browser.title.startswith("Overview")
    assert "Content Security Policy" in browser.get_log("browser")[0]["message"]


def test_the_keyboard_alone_finds_and_opens_a_requirement(browser, server):
    browser.get(f"{server.url}requirements")
    tab_to(browser, "[name=q]").send_keys("Groesse", Keys.ENTER)
    wait_for(browser, "q=Groesse")
    tab_to(browser, ".entries a").send_keys(Keys.ENTER)
    wait_for(browser, "requirement/req0001")
    assert "Größe" in find(browser, "main")[0].text


def test_a_query_has_a_shareable_address_and_linked_results(browser, server):
    browser.get(f"{server.url}query")
    editor = find(browser, "textarea")[0]
    editor.clear()
    editor.send_keys(
        'SELECT * { ?r rq:hasId "0001" BIND (<javascript:x> AS ?j) BIND ("</textarea><b>" AS ?t) }'
    )
    find(browser, "button")[0].click()
    wait_for(browser, "query=")
    shared = browser.current_url
    browser.get(server.url)
    browser.get(shared)
    assert "</textarea><b>" in [cell.text for cell in find(browser, ".result td")]
    (link,) = find(browser, ".result a")
    link.click()
    wait_for(browser, "requirement/req0001")
