"""The site that `make docs` built, opened from its files in Chromium: `make test-site`."""

import os
import shutil

import pytest
from support.child import ROOT
from support.site import faults

pytestmark = pytest.mark.slow

SITE = ROOT / "site"
OFFLINE = ("--disable-background-networking", "--disable-component-update", "--disable-sync")


@pytest.fixture(scope="module")
def chromium():
    from selenium import webdriver

    binary, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert binary and driver, "install Debian's chromium and chromium-driver"
    assert (SITE / "index.html").is_file(), "run `make docs` first"
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []  # Chromium does not start otherwise
    for argument in ("--headless", "--disable-gpu", "--window-size=1400,900", *OFFLINE, *as_root):
        options.add_argument(argument)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        browser.implicitly_wait(60)
        yield browser


@pytest.fixture
def browser(chromium):
    yield chromium
    assert console_errors(chromium) == []


def console_errors(browser):
    return [entry["message"] for entry in browser.get_log("browser") if entry["level"] == "SEVERE"]


def find(browser, selector):
    return browser.find_element("css selector", selector)


def test_a_console_error_would_be_seen(chromium):
    chromium.get((SITE / "index.html").as_uri())
    chromium.execute_script("console.error('on purpose')")
    assert "on purpose" in "".join(console_errors(chromium))


def test_search_finds_query_and_its_page_lists_the_members(browser):
    browser.get((SITE / "index.html").as_uri())
    find(browser, "input.sidebar-search").send_keys("query\n")
    first = find(browser, "#search-results li a")
    assert first.text == "dnnl.query"
    first.click()
    row = browser.find_element("xpath", "//tr[.//*[@id='dnnl.query.engine']]")
    assert row.text.split() == ["engine", "1", "execution", "engine"]


def test_a_signature_links_to_its_types(browser):
    browser.get((SITE / "reference/dnnl.stream.html").as_uri())
    find(browser, "dt.sig a[href='dnnl.engine.html']").click()
    assert find(browser, "h1").text.startswith("dnnl.engine")
    assert "struct engine" in find(browser, "article").text


def test_a_formula_is_typeset(browser):
    browser.get((SITE / "reference/dnnl.algorithm.html").as_uri())
    base, subscript = (find(browser, f"math msub > :nth-child({n})").rect for n in (1, 2))
    assert subscript["y"] + subscript["height"] > base["y"] + base["height"]


def test_no_link_is_broken_and_nothing_needs_a_network():
    assert list(faults(SITE)) == []


def test_every_page_opens_without_an_error(browser):
    pages = sorted(SITE.rglob("*.html"))
    assert len(pages) > 100
    for page in pages:
        browser.get(page.as_uri())
        assert console_errors(browser) == [], page
