import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.servers import Project, serving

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
    "translate?language=de",
    "requirements?q=backups",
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
    right_edges = (
        "return [...document.querySelectorAll('.bar a, svg')].map(e => e.getBoundingClientRect().right)"
    )
    assert max(browser.execute_script(right_edges)) <= 360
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
    assert [link.get_attribute("href") for link in find(browser, ".prose a[href]")] == [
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


def submit(browser):
    """Waits for a new page, which a mere jump within the old one would not bring."""
    browser.execute_script("window.isOld = true")
    find(browser, "button")[0].click()
    WebDriverWait(browser, 30).until(
        lambda _: browser.execute_script("return !window.isOld && document.readyState == 'complete'")
    )


def test_run_asks_again_and_the_result_is_in_view(browser, server):
    set_width(browser, 1280)
    browser.get(f"{server.url}query?query=SELECT+(STRUUID()+AS+?u)+{{}}")
    answers = set()
    for _ in range(3):
        submit(browser)
        answers.add(find(browser, ".result td")[0].text)
    assert len(answers) == 3
    browser.get(f"{server.url}query?example=missing")
    assert find(browser, ".result td")[0].rect["y"] < 700


def test_the_editor_numbers_its_lines_and_marks_the_wrong_one(browser, server):
    browser.get(f"{server.url}query")
    editor = find(browser, "textarea")[0]
    editor.clear()
    editor.send_keys("SELECT *\nWHERE {\n  ?a ?b\n} }\n")
    assert find(browser, ".editor pre")[0].text.split() == list("12345")
    submit(browser)
    assert f"line {find(browser, '.editor mark')[0].text}," in find(browser, ".problem")[0].text
    browser.get_log("browser")  # it holds the status 400


def test_after_back_the_form_agrees_with_the_list(browser, server):
    browser.get(f"{server.url}requirements?q=backups")
    assert [mark.text for mark in find(browser, "mark")] == ["Backups"]
    find(browser, "[name=q]")[0].send_keys(" picture")
    find(browser, "[name=status]")[0].send_keys("Missing")
    submit(browser)
    browser.back()
    values = "return [...document.querySelectorAll('[name=q], [name=status]')].map(field => field.value)"
    WebDriverWait(browser, 10).until(lambda _: browser.execute_script(values) == ["backups", ""])
    assert [name.text for name in find(browser, ".name")] == ["req0002"]


def test_of_many_languages_the_reader_chooses_and_each_runs_its_own_way(browser, tmp_path):
    written = {
        "en": "The API must answer every request within one second.",
        "de": "Die API muss jede Anfrage innerhalb einer Sekunde beantworten.",
        "fr": "L'API doit répondre à chaque demande en moins d'une seconde.",
        "fa": "API باید به هر درخواست در کمتر از یک ثانیه پاسخ دهد و هیچ درخواستی را رها نکند.",
    }
    files = {f"{tag}/requirements/req000{n}.md": text for tag, text in written.items() for n in (1, 2)}
    with serving(Project(tmp_path).commit(files).build()) as server:
        browser.get(f"{server.url}requirement/req0001")
        browser.find_element(By.LINK_TEXT, "fa").click()
        wait_for(browser, "lang=fa")
        assert [text.value_of_css_property("direction") for text in find(browser, ".prose")] == ["rtl", "ltr"]
        for control in ("summary", "[value=en]", "[value=de]", "[value=fr]"):
            find(browser, f".compare {control}")[0].click()
        submit(browser)
        for label in ("Requirements", "req0002"):
            browser.get(browser.find_element(By.LINK_TEXT, label).get_attribute("href"))
        assert [name.text for name in find(browser, ".file .language")] == ["FA", "DE", "FR"]


def test_the_overview_of_a_large_graph_counts_its_findings_afterwards(browser, tmp_path):
    rows = "".join(f"| DOOR-{n} | Door {n} must open when the card is valid. |\n" for n in range(1, 2002))
    files = {"en/doors.md": f"| ID | Requirement |\n|---|---|\n{rows}\nSee DOOR-9999.\n"}
    with serving(Project(tmp_path).commit(files).build()) as server:
        assert "Count the findings" in server.request("/").text
        browser.get(server.url)
        WebDriverWait(browser, 30).until(lambda _: not find(browser, "[data-follow]"))
        assert find(browser, ".tile")[-1].text.split() == ["1", "open", "finding"]
