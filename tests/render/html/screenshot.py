"""Picture the top of a report: `python -m tests.render.html.screenshot REPORT.html PICTURE.png [HEIGHT]`."""

import shutil
import sys
from pathlib import Path


def chromium():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def main(report, picture, height="1000"):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        tab = browser.new_page(viewport={"width": 1160, "height": int(height)}, device_scale_factor=1.5)
        tab.goto(Path(report).resolve().as_uri())
        tab.screenshot(path=picture)
        browser.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
