"""The main journey in a second engine. Playwright drives only a Firefox of its own, so this uses Selenium."""

import re
import shutil

import pytest

PATIENCE = 60
# A name that cannot be looked up keeps the browser on loopback.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "ui.prefersReducedMotion": 1}
NOTE_ERRORS = "window.errors = []; addEventListener('error', (event) => errors.push(event.message))"
IS_IN_VIEW = "const box = arguments[0].getBoundingClientRect(); return box.bottom > 0 && box.top < innerHeight"


@pytest.fixture
def firefox():
    webdriver = pytest.importorskip("selenium.webdriver")
    driver, esr = shutil.which("geckodriver"), shutil.which("firefox-esr")
    if not driver or not (esr or shutil.which("firefox")):
        pytest.skip("no Firefox, or no geckodriver, on PATH")
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    if esr:
        options.binary_location = esr
    for name, value in PREFERENCES.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_window_size(1440, 900)
        browser.implicitly_wait(PATIENCE)
        yield browser


def find(firefox, selector):
    return firefox.find_element("css selector", selector)


def wait_for_text(firefox, selector, start):
    """The page may be replaced meanwhile, so the element is looked up each time."""
    from selenium.webdriver.support.wait import WebDriverWait

    script = "return document.querySelector(arguments[0])?.innerText ?? ''"
    wait = WebDriverWait(firefox, PATIENCE, poll_frequency=0.05)
    wait.until(lambda _: firefox.execute_script(script, selector).startswith(start), f"{selector} never read {start}")


def test_a_chart_mark_leads_to_its_items_then_to_the_retro_and_on_to_the_issue(firefox, instant):
    firefox.get(f"{instant}retros/friction/")
    mark = find(firefox, ".rt-column a")
    count = mark.get_attribute("title").split()[0]
    mark.click()

    wait_for_text(firefox, ".rt-count", f"{count} of ")
    firefox.execute_script(NOTE_ERRORS)  # from here on, navigation is instant
    words = find(firefox, ".rt-entry p").text[:40]
    find(firefox, "[name=text]").send_keys(f"“{words}”")
    wait_for_text(firefox, ".rt-count", "1 of ")
    find(firefox, ".rt-entry .rt-facts a").click()

    wait_for_text(firefox, "h1", "Retro: #")
    item = find(firefox, f"#{firefox.current_url.partition('#')[2]}")
    assert words in item.text
    assert firefox.execute_script(IS_IN_VIEW, item)
    number = re.search(r"#\d+", find(firefox, "h1").text)[0]
    firefox.find_element("link text", f"Timeline of {number}").click()

    wait_for_text(firefox, "h1", number)
    assert words in find(firefox, ".rt-timeline").text
    assert firefox.execute_script("return window.errors") == []
