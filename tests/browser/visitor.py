"""One person at one browser."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect

WIDE = {"width": 1240, "height": 800}
PHONE = {"width": 375, "height": 700}
PATIENCE_MS = 15_000

_REPORT_VIOLATIONS = """
document.addEventListener("securitypolicyviolation", (event) =>
  console.error(`The content security policy refused ${event.violatedDirective}: ${event.blockedURI}`));
"""

expect.set_options(timeout=PATIENCE_MS)


class Visitor:
    def __init__(self, page, address):
        self.page = page
        self.address = address
        self.problems = []
        self.questions = []
        self.agrees = True
        self._refusals = set()
        page.set_default_timeout(PATIENCE_MS)
        page.add_init_script(_REPORT_VIOLATIONS)
        page.on("console", self._note)
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("dialog", self._answer)

    def _note(self, message):
        expected = message.location["url"] in self._refusals and message.text.startswith("Failed to load resource")
        if message.type == "error" and not expected:
            self.problems.append(f"{message.text} ({message.location['url']})")

    def _answer(self, dialog):
        self.questions.append(dialog.message)
        if self.agrees:
            dialog.accept()
        else:
            dialog.dismiss()

    def sign_in(self, member):
        client = Client()
        client.force_login(member.user)
        name = settings.SESSION_COOKIE_NAME
        self.page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": self.address}])

    def visit(self, address, status=200):
        if status >= 400:
            self._refusals.add(self.address + address.removeprefix(self.address))
        assert self.page.goto(address).status == status

    def fill(self, values):
        for label, value in values.items():
            self.page.get_by_label(label, exact=True).fill(value)

    def press(self, name, within=None):
        """Click the button or link of that name, and wait for the page that it may open."""
        area = within or self.page
        button = area.get_by_role("button", name=name, exact=True)
        button.or_(area.get_by_role("link", name=name, exact=True)).first.click()
        self.page.wait_for_load_state()

    def sees(self, text):
        expect(self.page.locator("main")).to_contain_text(text, use_inner_text=True)

    def look(self, name, audited=False):
        """Check that the page fits a phone and a desk. SCREENSHOTS saves its pictures, and AXE audits it."""
        self.page.wait_for_load_state()
        folder, audited = os.environ.get("SCREENSHOTS"), audited or os.environ.get("AXE")
        for size, viewport in (("phone", PHONE), ("wide", WIDE)):
            self.page.set_viewport_size(viewport)
            width = self.page.evaluate("document.documentElement.scrollWidth")
            assert width <= viewport["width"], f"{name} is {width} px wide on a screen of {viewport['width']}"
            for scheme in ("dark", "light") if folder or audited else ():
                self.page.emulate_media(color_scheme=scheme)
                if folder:
                    self.page.screenshot(path=Path(folder) / f"{name}-{size}-{scheme}.png", full_page=True)
                # Contrast follows the scheme and structure the size, so two of the four views show every fault.
                if audited and (size == "phone") == (scheme == "dark"):
                    self._audit(f"{name}, {size}, {scheme}")

    def _audit(self, name):
        found = Axe().run(self.page).response["violations"]
        self.problems += [
            f"{name}: {violation['help']}: {violation['nodes'][0]['html'][:200]}"
            for violation in found
            if violation["impact"] in ("serious", "critical")
        ]
