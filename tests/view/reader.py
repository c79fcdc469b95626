"""Using the page as a person does: by what it says, with the mouse and the keys."""

from selenium.webdriver import ActionChains, Keys

_SETTLE = """
const [done, panel] = [arguments[0], document.getElementById("panel")];
const look = () => (panel.getAttribute("aria-busy") === "false" ? done() : setTimeout(look, 5));
requestAnimationFrame(() => setTimeout(look));
"""
_TEXTS = """
const lines = (each) => [...each.children].map((line) => line.textContent);
return [...document.querySelectorAll(arguments[0])].map((each) =>
  arguments[1] ? lines(each).join(arguments[1]) : each.textContent);
"""
_POINT = """
const [actor, name, place] = arguments;
const canvas = document.getElementById("lanes");
const [{left, width}, {from, to}] = [canvas.getBoundingClientRect(), canvas.dataset];
const row = actor === null ? document.getElementById("ruler") :
  [...document.querySelectorAll(`.label[data-actor="${actor}"]`)].find((l) => l.title === name);
const {top, height} = row.getBoundingClientRect();
return [left + ((place - from) / (to - from)) * width, top + height / 2].map(Math.round);
"""
_COLOUR = """
const canvas = document.getElementById("lanes");
const {left, top} = canvas.getBoundingClientRect();
const [x, y] = [arguments[0] - left, arguments[1] - top].map((each) => each * devicePixelRatio);
return [...canvas.getContext("2d").getImageData(x, y, 1, 1).data];
"""


class Reader:
    """A place is a time, or an event's number. With no actor, it is on the scale."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, address):
        self.driver.get(address if isinstance(address, str) else address.as_uri())
        return self.settle()

    def settle(self):
        self.driver.execute_async_script(_SETTLE)
        return self

    def texts(self, selector, between=None):
        """With `between`, each element's children are joined by that."""
        return self.driver.execute_script(_TEXTS, selector, between)

    def text(self, selector):
        return self.texts(selector)[0]

    def explanations(self, within=""):
        return self.texts(f"#panel {within} .explanation", "\n")

    def rows(self, actor):
        return self.texts(f'.label[data-actor="{actor}"]:not(.actor) .name')

    def state(self, actor):
        self.choose('[data-tab="state"]')
        return self.texts(f'.card[data-actor="{actor}"] .fact', " = ")

    @property
    def range(self):
        canvas = self.driver.find_element("id", "lanes")
        return [float(canvas.get_attribute(f"data-{end}")) for end in ("from", "to")]

    def choose(self, selector):
        self.driver.find_element("css selector", selector).click()
        return self.settle()

    def keys(self, *keys, shift=False):
        chain = ActionChains(self.driver)
        if shift:
            chain.key_down(Keys.SHIFT).send_keys(*keys).key_up(Keys.SHIFT)
        else:
            chain.send_keys(*keys)
        chain.perform()
        return self.settle()

    def filter(self, field, text):
        box = self.driver.find_element("id", field)
        box.send_keys(Keys.CONTROL, "a")
        box.send_keys(text or Keys.DELETE, Keys.ENTER)
        return self.settle()

    def _point(self, place, actor=None, row=None):
        return self.driver.execute_script(_POINT, actor, row, place)

    def _mouse(self, kind, point, **more):
        event = {"type": kind, "x": point[0], "y": point[1], "button": "left", "clickCount": 1}
        self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", event | more)

    def click(self, place, actor=None, row=None):
        point = self._point(place, actor, row)
        self._mouse("mousePressed", point)
        self._mouse("mouseReleased", point)
        return self.settle()

    def drag(self, start, end, actor=None, row=None, shift=False):
        first, last = (self._point(place, actor, row) for place in (start, end))
        self._mouse("mousePressed", first, modifiers=8 * shift)
        self._mouse("mouseMoved", last, buttons=1)
        self._mouse("mouseReleased", last)
        return self.settle()

    def colour(self, place, actor, row):
        """Red, green, blue and opacity."""
        return self.driver.execute_script(_COLOUR, *self._point(place, actor, row))
