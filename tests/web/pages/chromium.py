"""Headless Chromium, which can reach nothing but loopback."""

import os

from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from tests.programs import program

#: The lowest contrast of any text with the colour behind it, as WCAG defines it.
LOWEST_CONTRAST = """
const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((value) => value / 255)
  .map((value) => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
  .reduce((sum, value, channel) => sum + value * [0.2126, 0.7152, 0.0722][channel], 0.05);
const behind = (element) => {
  if (element.matches(".strip g text")) return getComputedStyle(element.previousSibling).fill;
  const colour = getComputedStyle(element).backgroundColor;
  return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
};
const elements = arguments.length ? arguments : document.querySelectorAll("body *");
return Math.min(...[...elements].map((element) => {
  const style = getComputedStyle(element);
  const ink = element.tagName === "text" ? style.fill : style.color;
  const ratio = luminance(ink) / luminance(behind(element));
  return Math.max(ratio, 1 / ratio);
}));
"""
#: What is cut off at its side. Only a query's answer and the map's legend are meant to scroll.
_CUT_OFF = """
return [...document.querySelectorAll("html, main :not(svg *, .unseen, .regions, #answer *)")]
  .filter((each) => each.matches("html") || getComputedStyle(each).overflowX !== "visible")
  .filter((each) => !each.matches("input, select, textarea, .brief li"))
  .filter((each) => each.scrollWidth > each.clientWidth + 1)
  .map((each) => each.outerHTML.slice(0, 80));
"""


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--hide-scrollbars",
    ]
    for flag in flags + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def emulate(browser, *, width=1280, height=800, scheme="light", scripts=True):
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not scripts})


def one(browser, selector):
    return WebDriverWait(browser, 60, 0.05).until(
        lambda _: browser.find_element(By.CSS_SELECTOR, selector)
    )


def complaints(browser):
    return [entry["message"] for entry in browser.get_log("browser")]


def until(browser, condition):
    return WebDriverWait(browser, 60, 0.05, [WebDriverException]).until(lambda _: condition())


def every(browser, selector, what="innerText"):
    """A property of each element that matches, in one call."""
    script = "return [...document.querySelectorAll(arguments[0])].map((e) => e[arguments[1]])"
    return browser.execute_script(script, selector, what)


def assert_fits_a_phone(browser):
    assert browser.execute_script(_CUT_OFF) == [], browser.current_url
    assert browser.execute_script(LOWEST_CONTRAST) >= 4.5, browser.current_url
