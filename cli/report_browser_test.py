"""Opens a run's report in headless Chromium. Usage: report_browser_test.py PROGRAM"""

import json
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile
import unittest

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

PROGRAM = sys.argv.pop(1)


def start_browser(profile):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 f"user-data-dir={profile}"):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class ReportInABrowser(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = pathlib.Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, folder, ignore_errors=True)
        subprocess.run([PROGRAM, "reproduce", "--profile", "smoke", "--offline", "--out",
                        folder / "run"], check=True, capture_output=True)
        cls.figures = {path.stem for path in (folder / "run/figures").glob("*.pdf")}
        cls.sources = {f"figures/{path.name}" for path in (folder / "run/figures").iterdir()
                       if path.suffix in (".dat", ".gp")}
        # Alone in a folder, the page cannot lean on any other file.
        cls.address = pathlib.Path(shutil.copy(folder / "run/report.html", folder)).as_uri()
        cls.browser = start_browser(folder / "profile")
        cls.addClassCleanup(cls.browser.quit)

    def open(self, width):
        self.browser.get("about:blank")
        self.browser.get_log("performance")
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False})
        self.browser.get(self.address)

    def ask(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def test_every_figure_is_drawn_and_every_link_leads_somewhere(self):
        self.open(1400)
        self.assertGreater(len(self.figures), 10)
        self.assertEqual(self.figures, set(self.ask(
            "[...document.querySelectorAll('figure:has(img)')].map(figure => figure.id)")))
        self.assertEqual([], self.ask(
            "[...document.images].filter(image => !image.naturalWidth).map(image => image.alt)"))
        links = set(self.ask("[...document.links].map(a => a.getAttribute('href'))"))
        anchors = set(self.ask("[...document.querySelectorAll('[id]')].map(e => '#' + e.id)"))
        self.assertEqual(self.sources, links - anchors)

    def test_the_first_screen_has_both_conclusions(self):
        for width, parts in ((1400, "p, dl, img"), (360, "p")):
            self.open(width)
            bottoms = self.ask(f"[...document.querySelectorAll('.summaries :is({parts})')]"
                               ".map(part => part.getBoundingClientRect().bottom)")
            self.assertGreaterEqual(len(bottoms), 2)
            self.assertLessEqual(max(bottoms), 800)

    def test_there_is_no_console_error_and_no_request(self):
        self.open(1400)
        self.assertEqual([], self.browser.get_log("browser"))
        events = [json.loads(entry["message"])["message"]
                  for entry in self.browser.get_log("performance")]
        urls = [event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"]
        self.assertEqual([self.address], [url for url in urls if not url.startswith("data:")])

    def test_a_phone_need_not_scroll_sideways(self):
        self.open(360)
        self.assertLessEqual(self.ask("document.documentElement.scrollWidth"), 360)


if __name__ == "__main__":
    unittest.main()
