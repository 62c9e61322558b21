"""The HTML report in browsers: with a mouse, by touch and on paper."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from helpers.export.command import main

needs_chromium = pytest.mark.skipif(
    not shutil.which("chromium"), reason="Chromium is not installed"
)
LEAST_CONTRAST = """() => {
  const light = (colour) => {
    const parts = colour.match(/\\d+/g).map((n) => ((n / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2] + 0.05;
  };
  const paper = light(getComputedStyle(document.querySelector(".input pre")).backgroundColor);
  const inks = [...document.querySelectorAll("pre span")].map((s) => getComputedStyle(s).color);
  return paper / Math.max(...[...new Set(inks)].map(light));
}"""


@pytest.fixture
def address(whole):
    assert main(["build", "--no-run", "--format", "html"]) == 0
    return Path("report/report.html").resolve().as_uri()


@needs_chromium
def test_with_a_mouse(address):
    api = pytest.importorskip("playwright.sync_api")
    problems = []
    with api.sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.on("console", lambda message: message.type == "error" and problems.append(message.text))
        tab.on("pageerror", lambda error: problems.append(error))
        tab.on("request", lambda request: request.url != address and problems.append(request.url))
        tab.goto(address)
        tab.keyboard.press("Tab")
        api.expect(tab.locator("#skip:focus")).to_be_in_viewport()
        assert tab.evaluate(LEAST_CONTRAST) >= 4.5
        tab.locator("main h1").last.evaluate("heading => heading.scrollIntoView()")
        api.expect(tab.locator("nav [aria-current]")).to_have_text("References")
        api.expect(tab.locator("nav [aria-current]")).to_be_in_viewport()
        assert tab.locator(".barlayer .trace").count() == 12
        tab.locator(".js-plotly-plot:has(.barlayer .trace) .legendtoggle").first.click()
        api.expect(tab.locator(".barlayer .trace")).to_have_count(8)
        figures = tab.locator(".js-plotly-plot:has(.slider-rail-touch-rect)").all()
        assert len(figures) == 4
        for figure in figures:
            heading, rail = (
                figure.locator(".annotation").last,
                figure.locator(".slider-rail-touch-rect"),
            )
            before = heading.text_content()
            rail.click(position={"x": rail.bounding_box()["width"] - 5, "y": 10})
            api.expect(heading).not_to_have_text(before)
        tab.click("#fold")
        assert tab.locator("main details[open]").count() == 0
        assert tab.evaluate("[...document.images].every(i => i.alt && i.naturalWidth)")
        tab.click("#fold")
        tab.emulate_media(media="print")
        assert tab.locator(".js-plotly-plot:visible").count() == 0
        assert tab.locator(".live img:visible").count() == 5
    assert problems == []


@needs_chromium
def test_on_a_phone(address):
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(
            viewport={"width": 360, "height": 800}, has_touch=True, is_mobile=True
        )
        tab.goto(address)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360
        touch = tab.context.new_cdp_session(tab)
        for figure in tab.locator(".js-plotly-plot").all():
            area = figure.locator(".nsewdrag").first
            area.evaluate("area => area.scrollIntoView({block: 'center'})")
            assert figure.bounding_box()["width"] <= 360
            before, box = tab.evaluate("scrollY"), area.bounding_box()
            x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            touch.send(
                "Input.dispatchTouchEvent",
                {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]},
            )
            for step in range(1, 9):
                point = {"x": x, "y": y - 20 * step}
                touch.send(
                    "Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]}
                )
            touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            tab.wait_for_timeout(700)  # For the page to come to rest.
            assert tab.evaluate("scrollY") > before + 50
        api.expect(tab.locator("#fold")).to_be_in_viewport()
        tab.locator("nav summary").tap()
        api.expect(tab.locator("nav [aria-current]")).to_be_in_viewport()
        tab.locator("nav a").first.tap()
        tab.locator(".figure:not(.live) img").first.tap()
        assert tab.locator("#enlarged img").bounding_box()["width"] > 800


@pytest.mark.skipif(not shutil.which("firefox-esr"), reason="Firefox is not installed")
def test_in_firefox(address, tmp_path):
    (tmp_path / "profile").mkdir()
    options = [
        "--headless",
        "--offline",
        "--profile",
        tmp_path / "profile",
        "--window-size=1200,800",
    ]
    command = ["firefox-esr", *options, "--screenshot", tmp_path / "page.png", address]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    pixels = np.array(Image.open(tmp_path / "page.png").convert("RGB"))
    # Only the script's last lines, which follow all the figures, mark the current section.
    assert (pixels == [0xDC, 0xEB, 0xF6]).all(axis=2).sum() > 300
