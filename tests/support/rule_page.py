"""Reads the Performance Collectors or Filters page in the real window."""

import contextlib
import itertools
import time
from typing import Iterator

from Xlib import X, display
from Xlib.protocol.event import ClientMessage

from support.tidemark import Tidemark
from support.window import Widget, Window

BUTTONS = ["Add", "Remove", "Remove All", "Enable All", "Disable All", "Reset"]
OPTION_LABELS = {
    "collectors": ["Collection is normally ON, until a collector switches it off",
                   "Collection is normally OFF, until a collector switches it on"],
    "filters": ["Hide the standard library and gems"],
}
TABLES = {"collectors": "Collector table", "filters": "Filter table"}
KEY_PRESS_DELAY = 0.3  # GTK shows a button pressed for 250 ms before it acts


def write_rows(tidemark: Tidemark, count: int) -> list[str]:
    """Saves that many collectors, and returns their names."""
    names = [f"Shop::Cart{number}#m{number}" for number in range(count)]
    tidemark.settings_file.parent.mkdir(parents=True, exist_ok=True)
    tidemark.settings_file.write_text("".join(f"[Collector]\nname={name}\n" for name in names))
    return names


class InputBarrier:
    """Shows that a key which changes nothing has arrived: GTK answers pings in their turn."""

    def __init__(self, window: Window, server: display.Display) -> None:
        self.window, self.server = window, server
        self.target = server.create_resource_object("window", window.focus())
        self.numbers = itertools.count(1)
        server.screen().root.change_attributes(event_mask=X.SubstructureNotifyMask)

    def wait(self) -> None:
        number, atom = next(self.numbers), self.server.get_atom
        self.target.send_event(ClientMessage(
            window=self.target, client_type=atom("WM_PROTOCOLS"),
            data=(32, [atom("_NET_WM_PING"), number, self.target.id, 0, 0])))
        self.server.sync()

        def answered() -> bool:
            events = [self.server.next_event() for _ in range(self.server.pending_events())]
            return any(event.type == X.ClientMessage and event.data[1][1] == number
                       for event in events)

        time.sleep(0.01)
        self.window.wait(answered, "the input to be handled")


@contextlib.contextmanager
def input_barrier(window: Window) -> Iterator[InputBarrier]:
    with contextlib.closing(display.Display()) as server:
        yield InputBarrier(window, server)


class RulePage:
    def __init__(self, window: Window, name: str) -> None:
        window.show_page(name)
        self.table = window.find(TABLES[name])
        self.controls = {label: window.find(label, "push button") for label in BUTTONS}
        for number, label in enumerate(OPTION_LABELS[name]):
            role = "check box" if name == "filters" else None
            self.controls[f"option {number}"] = window.find(label, role)
        self._parts: dict[str, dict[str, Widget]] = {}

    def rows(self) -> list[dict[str, Widget]]:
        """Of each: the "row" itself, "enabled", "name" and "choice"."""
        rows = [child for child in self.table.children if child.role == "list item"]
        for row in rows:
            if row.path not in self._parts:
                by_role = {widget.role: widget for widget in reversed(list(row.walk()))}
                self._parts[row.path] = {
                    "row": row, "enabled": by_role["check box"], "name": by_role["text"],
                    "choice": by_role["combo box"].children[0]}
        return [self._parts[row.path] for row in rows]

    def focus(self) -> tuple[str, int | None]:
        """The focused control or part of a row, and that row's position."""
        for index, row in enumerate(self.rows()):
            for part in ("name", "enabled", "choice", "row"):
                if row[part].has_state("focused"):
                    return part, index
        focused = (name for name, widget in self.controls.items() if widget.has_state("focused"))
        return next(focused, "elsewhere"), None

    def selected(self) -> list[int]:
        return [index for index, row in enumerate(self.rows()) if row["row"].has_state("selected")]

    def shown(self) -> list[tuple[str, bool]]:
        return [(row["name"].text, row["enabled"].has_state("checked")) for row in self.rows()]
