"""The site that `make docs` built, opened from its files in Chromium: `make test-site`."""

import os
import shutil

import pytest
from support.child import ROOT
from support.site import faults

import dnnl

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


@pytest.fixture(params=[1280, 390])
def screen(browser, request):
    """Opens a page on a laptop, and then on a phone."""
    size = {"width": request.param, "height": 900, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def open_page(address):
        browser.get(f"{SITE.as_uri()}/{address}")
        return browser

    yield open_page
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def console_errors(browser):
    return [entry["message"] for entry in browser.get_log("browser") if entry["level"] == "SEVERE"]


def find(browser, selector):
    return browser.find_element("css selector", selector)


def follow(browser, selector):
    """A real click would miss, as the theme is still scrolling smoothly to the link."""
    browser.get(find(browser, selector).get_attribute("href"))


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
    follow(browser, "dt.sig a[href='dnnl.engine.html']")
    assert find(browser, "h1").text.startswith("dnnl.engine")
    assert "struct engine" in find(browser, "article").text


def test_a_formula_is_typeset(browser):
    browser.get((SITE / "reference/dnnl.algorithm.html").as_uri())
    base, subscript = (find(browser, f"math msub > :nth-child({n})").rect for n in (1, 2))
    assert subscript["y"] + subscript["height"] > base["y"] + base["height"]


def texts(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent.trim())"
    return browser.execute_script(script, selector)


@pytest.mark.parametrize(
    "page", ["performance", "reference/dnnl.algorithm", "reference/dnnl.c.dnnl_query_t", "mapping"]
)
def test_no_cell_of_a_table_is_off_screen(screen, page):
    browser = screen(f"{page}.html")
    script = """
    const hidden = (cell) => cell.getBoundingClientRect().right
        > Math.min(innerWidth, cell.closest(".table-wrapper").getBoundingClientRect().right) + 1;
    return [...document.querySelectorAll("td")].filter(hidden).map((cell) => cell.textContent);
    """
    assert texts(browser, "td")
    assert browser.execute_script(script) == []


def test_a_description_goes_on_after_its_first_line(screen):
    browser = screen("reference/dnnl.c.dnnl_query_t.html")
    [row] = (each for each in texts(browser, "tr") if "memory_consumption_s64" in each)
    assert "(bytes)" in row


def test_the_name_of_a_guide_links_to_it(screen):
    link = find(screen("reference/dnnl.query.html"), "article a[href*='dev_guide_']")
    assert f"/v{dnnl.DNNL_VERSION_MAJOR}.{dnnl.DNNL_VERSION_MINOR}/" in link.get_attribute("href")


def test_a_class_shows_what_it_inherits(screen):
    browser = screen("reference/dnnl.matmul.html")
    assert {"execute", "close"} <= set(texts(browser, "article a"))
    for page, name in (("dnnl.primitive", "Object"), ("dnnl.memory", "Pointer")):
        links = texts(screen(f"reference/{page}.html"), "article a[href^='bindweed_runtime.html']")
        assert name in {each.rpartition(".")[2] for each in links}


@pytest.mark.parametrize("word", ["buffers", "matmul"])
def test_search_puts_the_manual_early_and_shows_excerpts(screen, word):
    browser = screen(f"search.html?q={word}")
    first = [find(browser, f"#search-results li:nth-child({n})") for n in (1, 2, 3)]
    for hit in first[1:]:  # a page of just that name may come before
        assert "/reference/" not in find(hit, "a").get_attribute("href")
        assert word in find(hit, "p.context").text.lower()


def test_overloads_are_compared_first(screen):
    browser = screen("reference/dnnl.convolution_forward.primitive_desc.html")
    assert {"bias_desc", "dilates"} <= set(texts(browser, "table strong"))
    assert "aengine" not in texts(browser, "table strong")


@pytest.mark.parametrize(("page", "name"), [("c", "dnnl_engine_create"), ("stream", "wait")])
def test_a_page_has_an_index_of_its_functions(screen, page, name):
    assert name in texts(screen(f"reference/dnnl.{page}.html"), "p.name-index a")


def test_the_sidebar_has_a_part_for_each_reader(screen):
    captions = texts(screen("index.html"), ".sidebar-tree .caption")
    assert {"Using dnnl", "Binding a library"} <= set(captions)


def test_a_link_to_an_example_shows_it(screen):
    browser = screen("using.html")
    follow(browser, "a[href*='getting_started']")
    assert "import dnnl" in find(browser, "article pre").text


def test_no_code_box_holds_only_a_keyword(screen):
    for page in ("dnnl.c.dnnl_status_t", "dnnl.c.dnnl_query_t", "dnnl.algorithm"):
        assert "enum" not in texts(screen(f"reference/{page}.html"), "pre")


def test_no_link_is_broken_and_nothing_needs_a_network():
    assert list(faults(SITE)) == []


def test_every_page_opens_without_an_error(browser):
    pages = sorted(SITE.rglob("*.html"))
    assert len(pages) > 100
    for page in pages:
        browser.get(page.as_uri())
        assert console_errors(browser) == [], page
