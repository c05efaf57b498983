"""Opens a run's report in headless Chromium. Usage: report_browser_test.py PROGRAM"""

import json
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile
import unittest
import urllib.parse

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

PROGRAM = sys.argv.pop(1)
PAGES = ("report.html", "report-evidence.html", "report-timing.html")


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
        cls.run_folder = folder / "run"
        cls.drawings = sorted((folder / "run/figures").glob("*.svg"))
        # Without the figures beside them, the pages cannot lean on any other file.
        cls.addresses = {page: pathlib.Path(shutil.copy(folder / "run" / page, folder)).as_uri()
                         for page in PAGES}
        cls.browser = start_browser(folder / "profile")
        cls.addClassCleanup(cls.browser.quit)

    def open(self, address, width):
        self.browser.get("about:blank")
        self.browser.get_log("performance")
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False})
        self.browser.get(address)

    def ask(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def test_every_svg_renders_in_rsvg_convert_and_in_chromium(self):
        self.assertGreater(len(self.drawings), 10)
        for path in self.drawings:
            with self.subTest(path.name):
                png = subprocess.run(["rsvg-convert", "--width", "300", path], capture_output=True)
                self.assertEqual((0, b""), (png.returncode, png.stderr))
                self.assertGreater(len(png.stdout), 3000, "The picture is blank.")
        gallery = self.run_folder / "gallery.html"
        gallery.write_text("".join(f"<img src='{path.as_uri()}'>" for path in self.drawings))
        self.open(gallery.as_uri(), 1400)
        self.assertEqual([], self.ask(
            "[...document.images].filter(image => !image.naturalWidth).map(image => image.src)"))

    def test_every_figure_is_on_a_page_and_every_link_leads_somewhere(self):
        figures, links, targets = set(), set(), set()
        for address in self.addresses.values():
            self.open(address, 1400)
            figures.update(self.ask(
                "[...document.querySelectorAll('figure:has(img)')].map(figure => figure.id)"))
            self.assertEqual([], self.ask(
                "[...document.images].filter(image => !image.naturalWidth).map(i => i.alt)"))
            links.update(self.ask("[...document.links].map(a => a.href)"))
            ids = self.ask("[...document.querySelectorAll('[id]')].map(e => e.id)")
            targets.update(f"{address}#{name}" for name in ["", *ids])
        self.assertEqual({path.stem for path in self.drawings}, figures)
        sources = [path.with_suffix(kind) for path in self.drawings for kind in (".dat", ".gp")]
        self.assertTrue(all(path.exists() for path in sources))
        self.assertEqual({urllib.parse.urljoin(self.addresses[PAGES[0]], f"figures/{path.name}")
                          for path in sources}, links - targets)

    def test_the_first_screen_has_both_conclusions(self):
        for width, parts in ((1400, "p, dl"), (360, "p")):
            self.open(self.addresses[PAGES[0]], width)
            bottoms = self.ask(f"[...document.querySelectorAll('.summaries :is({parts})')]"
                               ".map(part => part.getBoundingClientRect().bottom)")
            self.assertGreaterEqual(len(bottoms), 4)
            self.assertLessEqual(max(bottoms), 800)

    def test_the_article_takes_ten_minutes_and_its_formulas_are_typeset(self):
        self.open(self.addresses[PAGES[0]], 1400)
        text = self.ask("document.body.innerText")
        self.assertLessEqual(len([word for word in text.split() if len(word) > 1]), 10 * 240)
        self.assertNotRegex(text, r"[$\\]|sqrt")
        self.assertTrue(self.ask(
            "[...document.querySelectorAll('mfrac')].map(f => [...f.children].map("
            "part => part.getBoundingClientRect().top)).filter(([a, b]) => a < b).length"))

    def test_there_is_no_console_error_and_no_request(self):
        for address in self.addresses.values():
            self.open(address, 1400)
            self.assertEqual([], self.browser.get_log("browser"))
            events = [json.loads(entry["message"])["message"]
                      for entry in self.browser.get_log("performance")]
            urls = [event["params"]["request"]["url"] for event in events
                    if event["method"] == "Network.requestWillBeSent"]
            self.assertEqual([address], [url for url in urls if not url.startswith("data:")])

    def test_a_phone_need_not_scroll_sideways(self):
        for address in self.addresses.values():
            self.open(address, 360)
            self.assertLessEqual(self.ask("document.documentElement.scrollWidth"), 360, address)


if __name__ == "__main__":
    unittest.main()
