"""Playing a board in a browser with the mouse, as a person does."""


class Player:
    def __init__(self, tab):
        self.tab = tab
        self.status = tab.locator(".sb-status")
        self.hint = tab.locator(".sb-hint p")

    def point(self, cell):
        return self.tab.locator(".sb-board").evaluate(
            """({ firstChild: svg }, [row, column]) => {
                const middle = new DOMPoint(column + 0.5, row + 0.5);
                const { x, y } = middle.matrixTransform(svg.getScreenCTM());
                return [x, y];
            }""",
            list(cell),
        )

    def click(self, *cells):
        for cell in cells:
            self.tab.mouse.click(*self.point(cell))

    def drag(self, start, end):
        self.tab.mouse.move(*self.point(start))
        self.tab.mouse.down()
        self.tab.mouse.move(*self.point(end))
        self.tab.mouse.up()

    def press(self, label):
        self.tab.locator(".sb-tools").get_by_text(label, exact=True).click()

    def type(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)

    def sees(self, element):
        box, screen = element.bounding_box(), self.tab.viewport_size
        ends = (
            (box[at], box[side], screen[side]) for at, side in (("x", "width"), ("y", "height"))
        )
        return all(start >= 0 and start + length <= room for start, length, room in ends)

    def coordinates(self):
        """The rows and the columns whose numbers are in sight, and in line with their cells."""
        return self.tab.locator(".sb-board svg").evaluate(
            """svg => {
                const { offsetLeft, offsetTop, width, height } = visualViewport, seen = [[], []];
                for (const text of svg.querySelectorAll("text")) {
                    const box = text.getBoundingClientRect(), line = text.textContent - 1;
                    const middle = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
                    const [x, y] = [middle.x - offsetLeft, middle.y - offsetTop];
                    if (x < 0 || y < 0 || x > width || y > height) continue;
                    if (document.elementFromPoint(middle.x, middle.y) !== text) continue;
                    const at = middle.matrixTransform(svg.getScreenCTM().inverse());
                    [at.y, at.x].forEach((place, axis) => {
                        if (Math.abs(place - line - 0.5) < 0.2) seen[axis].push(line);
                    });
                }
                return seen;
            }"""
        )

    def cells_with(self, sign):
        places = self.tab.locator(f".sb-{sign}").evaluate_all(
            """signs => signs.flatMap(sign => {
                const at = sign.transform.baseVal[0]?.matrix;
                if (at) return [[at.f, at.e]];
                const starts = [...sign.getAttribute("d").matchAll(/M(\\d+)[.\\d]*,(\\d+)/g)];
                const cells = new Set(starts.map(([, column, row]) => `[${row},${column}]`));
                return [...cells].map(cell => JSON.parse(cell));
            })"""
        )
        return tuple(sorted(map(tuple, places)))
