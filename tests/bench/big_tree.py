"""The Methods page and the flat report on call trees of 1,000,000 nodes.

One tree is a traced session. The other is folded stacks, with one stack 10,000 deep and one method
at half of all nodes. Blocks are measured as in window_collections, and each figure is the median of
three fresh windows.
"""
# mypy: allow-untyped-calls

import random
import statistics
import tempfile
from pathlib import Path
from typing import Any, Callable

from bench import big_session, measure
from bench.window_collections import watching
from support.desktop import private_desktop
from support.places import CLI
from support.tidemark import Tidemark
from support.window import Window

NODES = 1_000_000
METHODS = 20_000
DEEPEST = 10_000
ROUNDS = 3
LIMIT_MS = 100


def write_folded(path: Path) -> None:
    chance = random.Random(1)
    stacks = ["run"]
    with path.open("w") as file:
        print(";".join(["deep"] * DEEPEST), NODES, file=file)
        for number in range((NODES - DEEPEST) // 2):
            stacks.append(f"{chance.choice(stacks)};C{number % METHODS}#run")
            print(f"{stacks[-1]};m1", chance.randrange(1, 9), file=file)


def run_once(window: Any, tree: Path) -> dict[str, float]:
    def open_tree() -> None:
        window.open(tree)
        window.wait(lambda: window.children[0].name != "Tidemark", "the file to open", 300)
        window.show_page("methods").wait_for_text("Total:")

    def search(text: str) -> None:
        window.key("ctrl+f", "Escape")
        window.type(text)

    def on_first_row(table: str, key: str) -> None:
        window.find(table, "list").click(0.3, 0.02)
        window.key(key)

    def hide() -> None:
        window.tidemark.run("filters", "add", "m1", "--kind", "method")
        window.wait_for_text("Filters hide 1 method")

    steps: dict[str, Callable[[], object]] = {
        "opening": open_tree,
        "sorting by name": lambda: window.find("Method", "label").click(),
        "jumping to the end": lambda: on_first_row("Flat table", "End"),
        "call tree": lambda: window.find("Call Tree").click(),
        "searching it": lambda: search("m1"),
        "the previous match": lambda: window.key("ctrl+shift+g"),
        "closing its root": lambda: on_first_row("Top-down call tree", "Left"),
        "inverted tree": lambda: window.find("Inverted").click(),
        "opening its first row": lambda: on_first_row("Inverted call tree", "Right"),
        "clearing the search": lambda: search(""),
        "flame graph": lambda: window.find("Flame Graph").click(),
        "zooming it": lambda: window.find("Flame graph").click(0.3, 0.12),
        "searching the flame graph": lambda: search("m1"),
        "focusing on a match": lambda: window.key("ctrl+shift+f"),
        "undoing that": lambda: window.key("alt+Left", "Escape"),
        "folding libraries": lambda: window.key("ctrl+l"),
        "adding a filter": hide,
    }
    figures: dict[str, float] = {}
    window.start(size=(1280, 800))
    for name, step in steps.items():
        with watching(window, figures, name):
            step()
    window.quit()
    window.tidemark.settings_file.unlink()
    return figures


def compare_sizes(small: Path, large: Path) -> None:
    def cost(path: Path) -> Callable[[], float]:
        return lambda: measure.run([CLI, "report", path, "--no-settings"]).cpu

    times = measure.interleave({"small": cost(small), "large": cost(large)}, ROUNDS)
    measure.report("flat report of 1,000,000 nodes (CPU s)", statistics.median(times["large"]))
    measure.report("  against 100,000 nodes", measure.median_ratio(times["large"], times["small"]))


def main() -> None:
    with tempfile.TemporaryDirectory() as name, private_desktop() as desktop:
        small, traced, folded = (Path(name) / file for file in ("small", "traced", "folded"))
        big_session.write_call_tree(small, NODES // 10)
        big_session.write_call_tree(traced, NODES)
        write_folded(folded)
        compare_sizes(small, traced)
        window = Window(Tidemark(Path(name)), desktop)
        for tree in (traced, folded):
            try:
                rounds = [run_once(window, tree) for _ in range(ROUNDS)]
            finally:
                window.kill()
            for figure in rounds[0]:
                value = statistics.median(figures[figure] for figures in rounds)
                measure.at_most(f"{tree.name}: {figure}", value, LIMIT_MS)


if __name__ == "__main__":
    main()
