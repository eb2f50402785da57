"""Drives the inspector's page. The page redraws as the world moves, so each step waits for what it needs."""

import time

from browser import console_problems
from time_limit import TIME_LIMIT


class Page:
    def __init__(self, browser, address, width=1440, height=860):
        self.browser, self.address = browser, address
        browser.get("about:blank")
        console_problems(browser)
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        browser.get(address)
        self.find("#entities .pager")

    def value(self, expression, *arguments):
        return self.browser.execute_script(f"return {expression}", *arguments)

    def wait(self, condition):
        deadline = time.monotonic() + TIME_LIMIT
        while not (result := condition()):
            assert time.monotonic() < deadline, (console_problems(self.browser), self.value("document.body.innerText"))
            time.sleep(0.02)
        return result

    def find(self, selector):
        return self.wait(lambda: self.value("document.querySelector(arguments[0])", selector))

    def texts(self, selector):
        each = "(each) => each.matches('input, select') ? each.value : each.textContent"
        return self.value(f"[...document.querySelectorAll(arguments[0])].map({each})", selector)

    def text(self, selector):
        return self.wait(lambda: self.texts(selector))[0]

    def expect(self, selector, words):
        self.wait(lambda: any(words in text for text in self.texts(selector)))

    def click(self, selector, words=""):
        found = "[...document.querySelectorAll(arguments[0])].find((each) => each.textContent.includes(arguments[1]))"
        self.wait(lambda: self.value(found, selector, words)).click()

    def press(self, *keys):
        """Whatever has the focus gets them."""
        from selenium.webdriver import ActionChains

        ActionChains(self.browser).send_keys(*keys).perform()

    def has_focus(self, selector):
        return self.value("document.activeElement.matches(arguments[0])", selector)

    def type(self, selector, *keys):
        """Replaces what the box holds."""
        box = self.find(selector)
        box.click()
        self.value("arguments[0].select()", box)
        self.press(*keys)

    def shows_entity(self, entity):
        self.find(f'#entity [data-id="{entity}"]')
        self.find(f'#schedule [data-id="{entity}"]')

    def open_first(self, search):
        """Gives the entity's id."""
        self.type("#search", search)
        first = self.find(f'#entities [data-search="{search}"] .item')
        entity = first.get_attribute("data-id")
        first.click()
        self.shows_entity(entity)
        return entity

    def tick(self):
        return int(self.text("#tick"))

    def pause(self):
        self.click("#pause", "Pause")
        self.expect("#condition", "Paused")

    def problems(self):
        return console_problems(self.browser)
