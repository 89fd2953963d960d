"""The widget in a live JupyterLab and Notebook 7, Ctrl-C in a real kernel, and the notebooks."""

import os
import secrets
import sys
import time
from contextlib import suppress
from itertools import count
from urllib.request import ProxyHandler, build_opener

import pytest
from boards import ROOT, UNIQUE, UNIQUE_STARS
from player import Player
from processes import free_port, started, wait_until

import starbattle as sb

pytestmark = pytest.mark.heavy
nbformat = pytest.importorskip("nbformat", reason="needs the notebook extra")

RUN_CELL = """index => {
    jupyterapp.shell.currentWidget.content.activeCellIndex = index;
    return jupyterapp.commands.execute("notebook:run-cell");
}"""
SOURCES = """() => jupyterapp.shell.currentWidget.content.widgets.map(
    cell => [cell.model.type, cell.model.sharedModel.getSource()]
)"""
IS_IDLE = """() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status
    === "idle"
"""
FRONT_ENDS = {
    "jupyterlab": (
        "lab/tree",
        "--expose-app-in-browser",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ),
    "notebook": ("notebooks", "--JupyterNotebookApp.expose_app_in_browser=True"),
}
"""For each module, the address of its notebooks and its options."""


@pytest.fixture(params=FRONT_ENDS)
def jupyter(request, tab, tmp_path):
    """A function that opens a notebook of some cells, and gives one that runs the next of them."""
    pytest.importorskip(request.param, reason="needs the dev extra")
    port, token = free_port(), secrets.token_hex()
    address, *options = FRONT_ENDS[request.param]
    own = {
        f"JUPYTER{name}_DIR": str(tmp_path / name)
        for name in ("_CONFIG", "_DATA", "_RUNTIME", "LAB_WORKSPACES")
    }
    command = [
        *(sys.executable, "-m", request.param, "--no-browser", "--allow-root", *options),
        *("--ip=127.0.0.1", f"--port={port}", f"--IdentityProvider.token={token}"),
    ]

    def answers():
        with suppress(OSError):
            return build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/api").read()

    def open_with(*sources, notebook=None):
        cells = list(map(nbformat.v4.new_code_cell, sources))
        notebook = notebook or nbformat.v4.new_notebook(cells=cells)
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python"}
        nbformat.write(notebook, tmp_path / "test.ipynb")
        tab.goto(f"http://127.0.0.1:{port}/{address}/test.ipynb?token={token}")
        tab.wait_for_function(IS_IDLE)
        tab.evaluate("jupyterapp.restored.then(() => {})")
        indices = count()
        return lambda: tab.evaluate(RUN_CELL, next(indices))

    with (
        (tmp_path / "log").open("w") as log,
        started(*command, cwd=tmp_path, env=os.environ | own, stderr=log),
    ):
        wait_until(answers)
        yield open_with


def test_the_widget_is_clicked_read_set_and_edited(jupyter, tab):
    from playwright.sync_api import expect

    run_next = jupyter(
        f"import starbattle as sb\nboard = sb.play(sb.{UNIQUE!r})\nboard",
        "print('marks', *board.game.marks)",
        f"board.game = sb.Game(board.puzzle).mark({UNIQUE_STARS[:3]}, '*')",
        "print('solved', board.game.is_solved)",
        "print('regions', board.puzzle.to('line'))",
    )
    player, outputs = Player(tab), tab.locator(".jp-RenderedText")
    run_next()
    expect(player.status).to_have_text("0 of 4 stars.")
    player.click((0, 0), (1, 1))
    expect(player.status).to_contain_text("break a rule")
    tab.keyboard.press("x")
    player.drag((3, 0), (3, 1))
    player.press("Hint")
    expect(player.hint).to_contain_text("The star at r1c1 is wrong")
    run_next()
    expect(outputs.last).to_contain_text("marks *... .x.. .... xx..")
    run_next()
    expect(player.status).to_have_text("3 of 4 stars.")
    player.click(UNIQUE_STARS[3])
    expect(player.status).to_have_text("Solved!")
    run_next()
    expect(outputs.last).to_contain_text("solved True")
    tab.get_by_label("Edit regions").check()
    expect(player.status).to_contain_text("Unique")
    player.drag((1, 2), (0, 2))
    expect(player.status).to_contain_text("More than one solution")
    player.press("Undo")
    expect(player.status).to_contain_text("Unique")
    player.drag((2, 3), (1, 3))
    expect(player.status).to_have_text("No solution.")
    run_next()
    expect(outputs.last).to_contain_text("regions 4x1.AAABACBDCCDDCCDD")
    expect(tab.locator(".sb-warning")).to_contain_text("Region B is in 2 pieces")
    assert player.cells_with("mistake") == ((1, 2),)


def test_the_widget_asks_python_about_a_rule_of_ones_own(jupyter, tab):
    from playwright.sync_api import expect

    run_next = jupyter(
        "import starbattle as sb\n"
        "def left(model, cells):\n"
        "    'The first star is on the left.'\n"
        "    model.add(cells[0][1] == 1)\n"
        "sb.play(sb.Puzzle(['AABB', 'AABB', 'CCDD', 'CCDD'], rules=sb.Rules(constraints=left)))"
    )
    player = Player(tab)
    run_next()
    player.click((0, 2), (1, 0), (2, 3), (3, 1))
    expect(player.status).to_have_text("The stars break this rule: The first star is on the left.")
    player.press("Reset")
    player.click(*UNIQUE_STARS)
    expect(player.status).to_have_text("Solved!")


def test_keys_reach_the_board_from_anywhere_and_shift_enter_only_jupyter(jupyter, tab):
    from playwright.sync_api import expect

    run_next = jupyter(f"import starbattle as sb\nsb.play(sb.{UNIQUE!r})", "'second'", "'third'")
    player, cells = Player(tab), tab.locator(".jp-Notebook .jp-Cell")
    run_next()
    player.press("Hint")
    expect(player.hint).to_contain_text("needs")
    player.type("x", "d", "d", "m")
    assert player.cells_with("note") == ((0, 0),)
    player.press("Undo")
    player.type("z", "y", "ArrowRight")
    for part in player.status, tab.get_by_label("Dots"), tab.get_by_label("Dots"):
        part.click()
        player.type("x", "ArrowDown")
    assert player.cells_with("note") == ((0, 0), (0, 1), (1, 1), (2, 1))
    expect(cells).to_have_count(3)
    tab.evaluate(
        "jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.setSource('6 * 7')"
    )
    player.type("Shift+Enter")
    expect(cells.first.locator(".jp-OutputArea-output")).to_have_text("42")
    expect(cells).to_have_count(3)


@pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
def test_the_notebook_has_its_keys_only_outside_the_widget(jupyter, tab):
    from playwright.sync_api import expect

    run_next = jupyter("import starbattle as sb", f"sb.play(sb.{UNIQUE!r})", "'last'")
    player, cells = Player(tab), tab.locator(".jp-Notebook .jp-Cell")
    run_next()
    run_next()
    expect(player.status).to_have_text("0 of 4 stars.")
    sources = tab.evaluate(SOURCES)

    def shift_click():
        tab.keyboard.down("Shift")
        player.click((2, 2))
        tab.keyboard.up("Shift")

    def right_click():
        tab.mouse.click(*player.point((2, 2)), button="right")
        expect(tab.locator(".lm-Menu")).to_have_count(0)

    def tab_to_the_tools():
        player.click((2, 2))
        player.type("Shift+Tab")

    # The browser's own menu would take the keys.
    tab.locator(".starbattle").evaluate("root => root.oncontextmenu = () => false")
    ways_in = shift_click, tab_to_the_tools, right_click, player.status.click
    for editing in False, True:
        tab.get_by_label("Edit regions").set_checked(editing)
        for enter in ways_in:
            cells.last.locator(".cm-content").click()
            enter()
            player.type("x", "Escape", "Escape", "d", "d", "m", "b", "Shift+M", "Control+a")
            player.type("Control+Backspace", "Control+Shift+ArrowDown", "Control+Shift+M")
            expect(tab.locator(".starbattle:focus-within")).to_have_count(1)
            expect(tab.locator(".jp-mod-multiSelected")).to_have_count(0)
            assert tab.evaluate(SOURCES) == sources
    player.type("Control+Shift+C")
    expect(tab.locator(".lm-CommandPalette-input")).to_be_focused()
    player.type("Escape")
    player.click((2, 2))
    tab.evaluate("jupyterapp.shell.currentWidget.context.model.dirty = true")
    player.type("Control+s")
    tab.wait_for_function("() => !jupyterapp.shell.currentWidget.context.model.dirty")
    cells.first.locator(".jp-InputPrompt").click()
    player.type("b")
    expect(cells).to_have_count(4)
    player.type("x")
    expect(cells).to_have_count(3)
    cells.last.locator(".jp-InputPrompt").click(button="right")
    expect(tab.locator(".lm-Menu")).to_be_visible()


def test_a_hint_that_is_closed_before_it_comes_stays_closed(jupyter, tab):
    from playwright.sync_api import expect

    run_next = jupyter(
        f"import starbattle as sb\nboard = sb.play(sb.{UNIQUE!r})\n"
        "held, board.send = [], lambda answer: held.append(answer)\nboard",
        "del board.send\nboard.send(held[-1])\nboard.auto_notes = True",
    )
    player = Player(tab)
    run_next()
    expect(player.status).to_have_text("0 of 4 stars.")
    player.press("Hint")
    player.type("Escape")
    run_next()
    expect(tab.get_by_label("Automatic X")).to_be_checked()
    assert player.hint.is_hidden()


def test_locked_regions_are_completed(jupyter, tab):
    from playwright.sync_api import expect

    run_next = jupyter(
        "import starbattle as sb\nfirst = sb.grow(sb.place(10, 2, seed=4), seed=4)\n"
        "board = sb.play(first, editing=True)\nboard",
        "same = (board.puzzle.regions == 0) == (first.regions == 0)\n"
        "print(board.locked, same.all())",
    )
    player = Player(tab)
    run_next()
    expect(player.status).to_contain_text("in the nearest other")
    assert len(player.cells_with("supposedStar")) == len(player.cells_with("movingStar")) > 1
    player.click((0, 0))
    player.press("Complete the rest")
    expect(player.status).to_contain_text("Unique")
    run_next()
    expect(tab.locator(".jp-RenderedText").last).to_contain_text("(0,) True")


def test_without_its_kernel_the_widget_says_so_and_a_picture_is_saved(jupyter, tab):
    from playwright.sync_api import expect

    run_next = jupyter(f"import starbattle as sb\nsb.play(sb.{UNIQUE!r})")
    player, still = Player(tab), tab.locator(".sb-still img")
    run_next()
    expect(still).to_be_attached()
    expect(still).to_be_hidden()
    blank = still.get_attribute("src")
    player.click((0, 1))
    expect(still).not_to_have_attribute("src", blank)
    tab.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    player.press("Hint")
    expect(tab.locator(".sb-notice")).to_contain_text("run this cell again")
    expect(player.status).to_have_text("1 of 4 stars.")
    tab.evaluate("jupyterapp.shell.currentWidget.context.save()")
    tab.reload()
    expect(tab.get_by_text("model not found")).to_be_attached()
    expect(tab.get_by_text("model not found")).to_be_hidden()
    expect(still).to_be_visible()
    expect(still).not_to_have_attribute("src", blank)


def test_a_kernel_survives_ctrl_c_again_and_again():
    from jupyter_client.manager import start_new_kernel

    manager, client = start_new_kernel(cwd=str(ROOT / "tests"))

    def run(code):
        return client.execute_interactive(code, timeout=120)["content"]["status"]

    try:
        assert run("from long_calls import *; hard(); sb.solve(sb.generate('hard'))") == "ok"
        for name in "solve", "solve", "solve-backtrack", "generate", "count":
            # By default, a kernel drops any request that follows an error too closely.
            client.execute(f"LONG_CALLS[{name!r}]()", stop_on_error=False)
            time.sleep(1.5)
            manager.interrupt_kernel()
            reply = client.get_shell_msg(timeout=30)["content"]
            assert reply.get("ename") == "KeyboardInterrupt", (name, reply)
        assert run("assert sb.solve(hard(), time_limit=0.5).verdict == 'unknown'") == "ok"
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.parametrize(
    "path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda path: path.stem
)
def test_each_notebook_is_stored_with_its_outputs_and_runs(path, tmp_path):
    from nbclient import NotebookClient

    def is_seen(output):  # Finished progress leaves an output with no data.
        return output.get("name") != "stderr" and output.get("data") != {}

    def shown(notebook):
        cells = (cell for cell in notebook.cells if cell.cell_type == "code")
        return [any(map(is_seen, cell.outputs)) for cell in cells]

    notebook = nbformat.read(path, 4)
    stored = shown(notebook)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert shown(notebook) == stored
    assert any(stored)


BOTH_BROWSERS = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
IN_THE_LAB = pytest.mark.parametrize("jupyter", ["jupyterlab"], indirect=True)


@BOTH_BROWSERS
@IN_THE_LAB
def test_the_tour_shows_its_boards_before_it_is_trusted(jupyter, tab):
    notebook = nbformat.read(ROOT / "notebooks" / "1-tour.ipynb", 4)
    jupyter(notebook=notebook)
    tab.locator('.jp-OutputArea img[src^="data:image/png"]').first.wait_for()
    assert not tab.get_by_text("Puzzle([[").count()
    shown = [it.get("data", {}) for cell in notebook.cells for it in cell.get("outputs", ())]
    assert all("image/png" in it for it in shown if "image/svg+xml" in it)


@IN_THE_LAB
def test_a_stepper_that_is_not_trusted_says_how_to_step(jupyter, tab):
    output = nbformat.v4.new_output("display_data", {"text/html": sb.explain(UNIQUE)._repr_html_()})
    cell = nbformat.v4.new_code_cell("", outputs=[output])
    jupyter(notebook=nbformat.v4.new_notebook(cells=[cell]))
    tab.get_by_text("All steps").wait_for()
    assert tab.get_by_text("Run this cell to step").is_visible()


@BOTH_BROWSERS
def test_the_saved_picture_follows_the_game_across_a_reload(jupyter, tab, tmp_path):
    from playwright.sync_api import expect

    jupyter(f"import starbattle as sb\nsb.play(sb.{UNIQUE!r})")()
    player, still = Player(tab), tab.locator(".sb-still img")
    for number, star in enumerate(UNIQUE_STARS[:2]):
        expect(player.status).to_have_text(f"{number} of 4 stars.")
        before = still.get_attribute("src")
        player.click(star)
        expect(still).not_to_have_attribute("src", before)
        tab.evaluate("jupyterapp.shell.currentWidget.context.save()")
        saved = nbformat.read(tmp_path / "test.ipynb", 4).cells[0].outputs[-1].data
        assert saved["text/plain"].count("★") == number + 1
        tab.reload()
        tab.wait_for_function(IS_IDLE)


@BOTH_BROWSERS
@IN_THE_LAB
@pytest.mark.parametrize("tab", [{"viewport": {"width": 1280, "height": 800}}], indirect=True)
def test_a_large_board_has_its_words_beside_it_and_a_small_one_no_zoom(jupyter, tab):
    from playwright.sync_api import expect

    run_next = jupyter(
        "import starbattle as sb\nboard = sb.play(sb.generate(size=17, seed=1))\nboard",
        "board.puzzle = sb.generate(size=6, twins=1, seed=1)",
        f"board.puzzle = sb.{UNIQUE!r}",
    )
    player, frame = Player(tab), tab.locator(".sb-board")
    run_next()
    player.press("Hint")
    expect(player.hint).to_contain_text("r")
    board, words = frame.bounding_box(), player.hint.bounding_box()
    assert words["x"] > board["x"] + board["width"]
    tab.get_by_label("Edit regions").check()
    frame.focus()
    board = frame.bounding_box()
    player.type("+", " ")
    expect(tab.locator(".sb-padlock")).to_have_count(1)
    assert frame.bounding_box() == board
    run_next()
    expect(tab.get_by_text("Only the first board is edited")).to_be_visible()
    run_next()
    expect(tab.get_by_text("Only the first board is edited")).to_be_hidden()
    assert frame.evaluate("it => it.scrollWidth - it.clientWidth") == 0


@BOTH_BROWSERS
@IN_THE_LAB
def test_the_stepper_has_the_arrow_keys_and_progress_leaves_nothing(jupyter, tab):
    from playwright.sync_api import expect

    run_next = jupyter(
        f"import starbattle as sb\nsb.explain(sb.{UNIQUE!r})",
        "_ = sb.count(sb.Puzzle([[row] * 20 for row in range(20)], 2), time_limit=4)",
        "list(sb.generate_many(size=256, level=4, count=2, seed=1, time_limit=4))",
    )
    run_next()
    caption, active = tab.locator("figcaption:visible"), "jupyterapp.shell.currentWidget.content"
    tab.locator(".starbattle-steps").get_by_text("Next").click()
    for key, number in ("ArrowRight", 3), ("ArrowLeft", 2), ("ArrowDown", 2):
        tab.keyboard.press(key)
        expect(caption).to_contain_text(f"{number} of")
    assert tab.evaluate(f"{active}.activeCellIndex") == 0
    whole = tab.locator(".starbattle-steps pre")
    assert whole.evaluate("it => getComputedStyle(it).wordBreak") == "normal"
    tab.evaluate(f"index => void ({RUN_CELL})(index)", 1)
    expect(tab.get_by_text("counting [")).to_be_visible()
    expect(tab.get_by_text("counting [")).to_have_count(0)
    assert not tab.locator('[data-mime-type="application/vnd.jupyter.stderr"]').count()
    tab.evaluate(f"index => void ({RUN_CELL})(index)", 2)
    expect(tab.get_by_text("generating 1 of 2 [")).to_be_visible()
    expect(tab.get_by_text("generating 1 of 2 [")).to_have_count(0)
