"""A whole battle of each game in Debian's Firefox and WebKit, which take Selenium to drive."""

import asyncio
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.browsers import NEAREST_PLACE, Preferences
from tests.support.logs import check
from warlog_client import connect
from warlog_client.browser.export import standalone_page
from warlog_replay import logfile

pytestmark = pytest.mark.soak

_NOTE_ERRORS = """window.errors = [];
    for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
        addEventListener(type, (one) => errors.push(`${type}: ${one.message ?? one.reason}`));"""
_TEXTS = "return [...document.querySelectorAll(arguments[0])].map((one) => one.innerText.trim())"


def program(name, how):
    return shutil.which(name) or pytest.skip(f"This needs {name}. To install it: {how}")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "apt-get install firefox-esr")
    options.add_argument("--headless")
    options.set_preference("ui.prefersReducedMotion", 1)
    path = program("geckodriver", "micromamba install -c conda-forge geckodriver")
    with webdriver.Firefox(options, webdriver.FirefoxService(path)) as driver:
        yield driver


@contextmanager
def webkit():
    """It has no headless mode, so it is given a screen."""
    path = program("WebKitWebDriver", "apt-get install webkit2gtk-driver")
    xvfb = [program("Xvfb", "apt-get install xvfb"), "-displayfd", "1"]
    with subprocess.Popen(xvfb, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(path, env=os.environ | display)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


class Player:
    def __init__(self, driver):
        self.driver, self._preferences = driver, Preferences()

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def find(self, selector):
        return WebDriverWait(self.driver, 60, 0.05).until(lambda _: self.all(selector))[0]

    def texts(self, selector):
        return self.driver.execute_script(_TEXTS, selector)

    def shows(self, selector, text):
        WebDriverWait(self.driver, 60, 0.05).until(
            lambda _: text in "".join(self.texts(selector)), f"no {selector} says {text!r}"
        )

    def click(self, element):
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def play(self):
        while kind := self.find('.orders[aria-busy="false"], .banner.over').get_attribute(
            "data-kind"
        ):
            if kind == "aimed":
                self.click(self.find(".commit"))
            elif kind == "cell" and (
                place := self.driver.execute_script(f"return ({NEAREST_PLACE})()")
            ):
                pointer = ActionBuilder(self.driver, duration=0)
                pointer.pointer_action.move_to_location(*map(round, place)).click()
                pointer.perform()
            else:
                self.click(self.all(".option")[self._preferences.best(self.texts(".option"))])
            self.driver.execute_async_script("requestAnimationFrame(arguments[0])")

    def sees_the_proof(self, report):
        self.shows(".banner", report.outcome)
        self.shows(".seal.good", f"{report.rolls} rolls checked")
        self.shows(".players .good", f"Ada witnessed all {report.rolls} rolls")
        self.click(self.all(".story .roll")[-1])
        self.find("dialog .checks .good")
        assert self.all("dialog .checks .bad") == []


@pytest.mark.parametrize("ruleset", ["damn", "penance"])
@pytest.mark.parametrize("browser", [firefox, webkit])
async def test_a_whole_battle_and_its_proof(server, tmp_path, browser, ruleset):
    async with connect(server.url, name="Ada") as client:
        battle = await client.create(ruleset, bots=[None, "sensible"])
        await battle.next_prompt()
        identity = f"{battle._connection.token}.{battle._key.seed.hex()}"
    site = f"http://127.0.0.1:{server.port}"

    def play(who):
        who.driver.set_window_size(1280, 900)
        who.driver.get(f"{site}/me#{identity}")
        who.find(".lobby")
        who.driver.get(f"{site}/battles/{battle.id}")
        who.driver.execute_script(_NOTE_ERRORS)
        who.play()

    def review(who, report, page):
        who.sees_the_proof(report)
        assert who.driver.execute_script("return errors") == []
        who.driver.get(page.as_uri())
        who.sees_the_proof(report)

    with browser() as driver:
        await asyncio.to_thread(play, who := Player(driver))
        async with connect(server.url) as client:
            file = await client.download(battle.id)
        report = check(file, key=server.signer.public_key)
        assert (report.verdict, report.rolls > 10) == (0, True)
        (page := tmp_path / "replay.html").write_bytes(standalone_page(logfile.load(file)))
        await asyncio.to_thread(review, who, report, page)
