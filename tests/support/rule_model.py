"""The Performance Collectors and Filters pages as docs/collectors.md describes them."""

import configparser
from dataclasses import dataclass, field
from typing import Callable

CHOICES = {"collectors": ["collect", "dont-collect"], "filters": ["method", "class", "file", "gem"]}
# The page's group and the key of its option; the rows' group and their keys.
KEYS = {"collectors": ("Collectors", "initial", "Collector", "name", "status"),
        "filters": ("Filters", "hide-libraries", "Filter", "pattern", "kind")}
OPTIONS = {"collectors": ["on", "off"], "filters": ["false", "true"]}  # the default comes first

Saved = tuple[str, list[tuple[str, str, bool]]]


@dataclass(eq=False)
class Row:
    name: str
    choice: int = 0
    enabled: bool = True


@dataclass
class Edit:
    row: Row
    texts: list[str]  # all that the field has held; the first is the name that it began with
    text: str

    def change(self, text: str) -> None:
        self.text = text
        self.texts.append(text)
        self.row.name = text.strip() or self.texts[0]


@dataclass
class Page:
    name: str
    rows: list[Row]
    option: int  # an index into OPTIONS
    selected: list[Row] = field(default_factory=list)

    @property
    def named(self) -> list[Row]:
        return [row for row in self.rows if row.name]

    def saved(self) -> Saved:
        rows = [(row.name, CHOICES[self.name][row.choice], row.enabled) for row in self.named]
        return OPTIONS[self.name][self.option], rows

    def text(self) -> str:
        group, option_key, row_group, name_key, choice_key = KEYS[self.name]
        option, rows = self.saved()
        return f"[{group}]\n{option_key}={option}\n" + "".join(
            f"[{row_group} {number}]\n{name_key}={name}\n{choice_key}={choice}\nenabled={enabled}\n"
            for number, (name, choice, enabled) in enumerate(rows, 1))


@dataclass
class UndoStep:
    run: Callable[[], None]
    page: Page
    n_rows: int  # that it brings back


def read_saved(text: str, page: str) -> Saved:
    file = configparser.ConfigParser(interpolation=None)
    file.read_string(text)
    group, option_key, row_group, name_key, choice_key = KEYS[page]
    rows = [file[name] for name in file.sections() if name.startswith(f"{row_group} ")]
    return file.get(group, option_key, fallback=OPTIONS[page][0]), [
        (row[name_key], row[choice_key], row.getboolean("enabled") is True) for row in rows]


# A row's "row", "enabled", "name" or "choice"; a button's label or "option N"; or "elsewhere".
Focus = tuple[str, Row | None]


class Model:
    def __init__(self, pages: list[Page]) -> None:
        self.pages = pages
        self.page = pages[0]
        self.focus: Focus = ("elsewhere", None)
        self.edit: Edit | None = None
        self.undo_steps: list[UndoStep] = []

    def move_focus(self, part: str, row: Row | None = None) -> None:
        if (part, row) != self.focus:
            self.edit = Edit(row, [row.name], row.name) if row and part == "name" else None
        self.focus = (part, row)

    def add(self) -> None:
        if self.page.named == self.page.rows:
            self.page.rows.append(Row(""))
        [blank] = [row for row in self.page.rows if not row.name]
        self.page.selected = [blank]
        self.move_focus("name", blank)

    def cancel_edit(self, edit: Edit) -> None:
        edit.row.name = edit.texts[0]
        self.move_focus("row", edit.row)
        if not edit.row.name:
            self.drop([edit.row])

    def drop(self, rows: list[Row]) -> None:
        """Takes rows away for good, and the focus to a neighbour if they had it."""
        page, focused = self.page, self.focus[1]
        if focused and focused in rows:
            at = page.rows.index(focused)
            neighbours = page.rows[at:] + page.rows[:at][::-1]
            neighbour = next((row for row in neighbours if row not in rows), None)
            self.move_focus("row" if neighbour else "Add", neighbour)
        page.rows = [row for row in page.rows if row not in rows]
        page.selected = [row for row in page.selected if row not in rows]
        control = self.focus[0]
        if control == "Remove" and not page.selected or control.endswith(" All") and not page.rows:
            self.move_focus("Add")

    def _remove(self, rows: list[Row], reset_option: bool) -> None:
        page, order = self.page, self.page.named
        lost = [row for row in order if row in rows]
        option_changes = reset_option and page.option != 0
        self.drop(rows)
        if option_changes:
            page.option = 0

        def undo() -> None:
            if option_changes:
                page.option = 1
            for row in lost:
                above = [other for other in order[:order.index(row)] if other in page.rows]
                page.rows.insert(page.rows.index(above[-1]) + 1 if above else 0, row)

        if lost or option_changes:
            self.undo_steps.append(UndoStep(undo, page, len(lost)))

    def remove(self, rows: list[Row]) -> None:
        if rows:
            self.move_focus("row", min(rows, key=self.page.rows.index))
            self._remove(rows, reset_option=False)
            self.page.selected = [self.focus[1]] if self.focus[1] else []

    def reset(self) -> None:
        self._remove(self.page.rows, reset_option=True)

    def enable_all(self, enabled: bool) -> None:
        changed = [row for row in self.page.named if row.enabled != enabled]
        for row in self.page.rows:
            row.enabled = enabled

        def undo() -> None:
            for row in changed:
                row.enabled = not enabled

        if changed:
            self.undo_steps.append(UndoStep(undo, self.page, 0))

    def undo(self) -> None:
        if self.undo_steps:
            self.undo_steps.pop().run()
