"""Random keys and clicks on the Performance Collectors and Filters pages, beside a model of them.

After each step the settings file, the rows, the selection and the focus must be the model's. Where
GTK is free to choose (where Tab or an arrow leads, how much typing one Undo takes back), the model
is told. TIDEMARK_PAGE_SEEDS=100-140 runs other seeds.
"""

import os
import random
import time

import pytest

from support.rule_model import CHOICES, Model, Page, Row, read_saved
from support.rule_page import BUTTONS, KEY_PRESS_DELAY, RulePage, input_barrier
from support.window import xdotool

FIRST_SEED, LAST_SEED = map(int, os.environ.get("TIDEMARK_PAGE_SEEDS", "1-2").split("-"))
STEPS = 70
MAX_ROWS = 6  # as many as fit without scrolling
MOVES = ["Tab", "Tab", "shift+Tab", "Up", "Up", "Down", "Down", "Left", "Right", "Home", "End",
         "KP_Up", "KP_Down", "ctrl+Up", "ctrl+Down", "shift+Up", "shift+Down", "Prior", "Next"]
MNEMONICS = dict(zip(BUTTONS, "armedt"))
PAGE_KEYS = {"collectors": "alt+2", "filters": "alt+3"}


class User:
    """Each step acts on the window, and says in the model what should follow."""

    def __init__(self, window, model, barrier, chance):
        self.window, self.model, self.barrier, self.chance = window, model, barrier, chance
        self.views = {page.name: RulePage(window, page.name) for page in reversed(model.pages)}
        self.log = []
        self.look()

    @property
    def page(self):
        return self.model.page

    @property
    def view(self):
        return self.views[self.page.name]

    def key(self, *keys):
        self.log.append(" ".join(keys))
        xdotool("key", "--delay", 0, *keys)
        self.barrier.wait()

    def click(self, name, widget, **options):
        self.log.append(f"click {name} {options or ''}")
        widget.click(**options)
        self.barrier.wait()

    def look(self):
        """Tells the model where GTK has put the focus and the selection."""
        self.window.show_page(self.page.name)  # an arrow may have strayed into the sidebar
        part, index = self.view.focus()
        self.model.move_focus(part, None if index is None else self.page.rows[index])
        self.page.selected = [self.page.rows[index] for index in self.view.selected()]

    def expected(self):
        page, edit, (part, row) = self.page, self.model.edit, self.model.focus
        return {
            "file": [each.saved() for each in self.model.pages],
            "rows": [(edit.text if edit and edit.row is row else row.name, row.enabled)
                     for row in page.rows],
            "selected": sorted(map(page.rows.index, page.selected)),
            "focus": (part, row and page.rows.index(row)),
        }

    def actual(self):
        text = self.window.tidemark.settings_file.read_text()
        return {"file": [read_saved(text, page.name) for page in self.model.pages],
                "rows": self.view.shown(), "selected": self.view.selected(),
                "focus": self.view.focus()}

    def check(self):
        wrong = {}

        def agrees():
            actual = self.actual()
            if self.model.focus[0] == "elsewhere":  # perhaps in a toast, which goes by itself
                actual["focus"] = self.model.focus
            wrong.clear()
            wrong.update({key: f"{actual[key]}, not {value}"
                          for key, value in self.expected().items() if actual[key] != value})
            return not wrong

        try:
            self.window.wait(agrees, "the model's state")
        except AssertionError as error:
            pytest.fail(f"{error}: {wrong} after {self.log[-12:]}", pytrace=False)

    def move(self):
        keys = self.chance.sample(MOVES, 2)
        for key in self.chance.choices(keys, k=self.chance.randint(1, 4)):
            if self.model.focus[0] != "elsewhere":
                self.key(key)
                self.look()

    def switch_page(self):
        self.model.page = self.chance.choice(self.model.pages)
        self.key(PAGE_KEYS[self.page.name])
        self.look()

    def click_in_row(self):
        index = self.chance.randrange(len(self.page.rows))
        row, parts = self.page.rows[index], self.view.rows()[index]
        part = self.chance.choice(["name", "name", "name", "enabled", "choice", "row", "row"])
        if part == "row":
            holding = self.chance.choice(["ctrl", "shift"])
            under = self.chance.choice(["name", "enabled", "choice"])
            self.click(f"{under} {index}", parts[under], holding=holding)
            return self.look()
        self.click(f"{part} {index}", parts[part])
        self.page.selected = [row]
        self.model.move_focus(part, row)
        if part == "enabled":
            row.enabled = not row.enabled
        if part == "choice":
            self.choose(row)

    def choose(self, row):
        self.window.wait(lambda: self.window.x_windows(popups=True), "the choices")
        choice = self.chance.randrange(len(CHOICES[self.page.name]))
        ending = self.chance.choice(["Return", "Return", "Escape"])
        stray = self.chance.choice([[], ["Delete"]])
        self.key("Home", *["Down"] * choice, *stray, ending)
        self.window.wait_for_popups_to_close()
        if ending == "Return":
            row.choice = choice

    def act(self, control):
        model = self.model
        if control.startswith("option"):
            is_switch = self.page.name == "filters"
            self.page.option = 1 - self.page.option if is_switch else int(control[-1])
        else:
            {"Add": model.add, "Reset": model.reset,
             "Remove": lambda: model.remove(self.page.selected),
             "Remove All": lambda: model.remove(self.page.rows),
             "Enable All": lambda: model.enable_all(True),
             "Disable All": lambda: model.enable_all(False)}[control]()

    def is_usable(self, control):
        if control == "Add":
            return self.has_room()
        if control == "Remove":
            return bool(self.page.selected)
        return not control.endswith(" All") or bool(self.page.rows)

    def has_room(self):
        return len(self.page.rows) < MAX_ROWS

    def press(self):
        control = self.chance.choice([
            name for name in [*self.view.controls, "Add", "Add", "Add"] if self.is_usable(name)])
        if control in MNEMONICS and self.chance.random() < 0.3:
            self.key(f"alt+{MNEMONICS[control]}")
            time.sleep(KEY_PRESS_DELAY)
            self.act(control)
        else:
            self.click_on(control)

    def click_on(self, control):
        self.window.dismiss_toasts()
        self.click(control, self.view.controls[control])
        if (self.page.name, control) != ("filters", "option 0"):  # a switch takes no focus
            self.model.move_focus(control)
        self.act(control)

    def space(self):
        part, row = self.model.focus
        if part in self.view.controls and not self.is_usable(part):
            return
        self.key("space")
        time.sleep(KEY_PRESS_DELAY)
        if part == "row":
            self.look()
        elif part == "enabled":
            row.enabled = not row.enabled
        elif part == "choice":
            self.choose(row)
        else:
            self.act(part)

    def delete(self):
        self.key("Delete")
        part, row = self.model.focus
        if row or part in BUTTONS and part != "Reset":
            self.model.remove(self.page.selected)

    def undo(self):
        self.key("ctrl+z")
        self.model.undo()

    def idle_key(self):
        self.key(self.chance.choice(["Escape", "BackSpace", "x", "m", "ctrl+shift+z", "ctrl+x"]))

    def type(self):
        edit = self.model.edit
        text = self.chance.choice(["x", "yz", " ", "q r", "Job"])
        replaces = self.chance.random() < 0.3
        self.key("ctrl+a" if replaces else "End", *["space" if c == " " else c for c in text])
        if replaces:
            edit.change("")
        for character in text:
            edit.change(edit.text + character)

    def erase(self):
        edit, count = self.model.edit, self.chance.choice([1, 2, 12])
        self.key("End", "Delete", *["BackSpace"] * count)
        for _ in range(count):
            edit.change(edit.text[:-1])

    def undo_typing(self):
        edit, key = self.model.edit, self.chance.choice(["ctrl+z", "ctrl+z", "ctrl+shift+z"])
        self.key(*[key] * self.chance.choice([1, 1, 3]))
        text = self.view.shown()[self.page.rows.index(edit.row)][0]
        assert text in edit.texts, self.log[-12:]
        assert text.strip() or not edit.texts[0] or key != "ctrl+z", self.log[-12:]
        edit.change(text)

    def undo_all_typing(self):
        edit = self.model.edit
        self.key(*["ctrl+z"] * (len(edit.texts) + 1))
        edit.change(edit.texts[0])

    def end_edit(self):
        key = self.chance.choice(["Return", "Escape"])
        self.key(key)
        if key == "Escape":
            self.model.cancel_edit(self.model.edit)
        else:
            self.model.move_focus("row", self.model.edit.row)

    def edit_the_file(self):
        page, row = self.page, self.chance.choice(self.page.named)
        kind = self.chance.choice(["remove", "toggle", "rename", "insert"])
        self.log.append(f"{kind} {row.name!r} in the file")
        name = f"New#n{len(self.log)}"
        if kind == "remove":
            self.model.drop([row])
        elif kind == "toggle":
            row.enabled = not row.enabled
        elif kind == "rename":
            row.name = name
            if self.model.focus == ("name", row):
                self.model.move_focus("row", row)
        else:
            page.rows.insert(page.rows.index(row) + 1, Row(name))
        write_settings(self.window.tidemark, self.model)

    def step(self):
        model, names = self.model, [row.name for row in self.page.named]
        if model.focus[0] == "elsewhere":
            return self.click_in_row() if self.page.rows else self.click_on("Add")
        steps = {self.press: 5, self.switch_page: 0.5, self.move: 5,
                 self.click_in_row: 5 * bool(self.page.rows),
                 self.edit_the_file: 1.5 * (self.has_room() and 0 < len(names) == len(set(names)))}
        if model.edit:
            steps |= {self.type: 8, self.erase: 4, self.undo_typing: 5, self.undo_all_typing: 2,
                      self.end_edit: 5}
        else:
            steps |= {self.undo: 6 * self.undo_fits(), self.delete: 3, self.idle_key: 1,
                      self.space: 2}
        self.chance.choices(list(steps), list(steps.values()))[0]()

    def undo_fits(self):
        steps = self.model.undo_steps
        return not steps or len(steps[-1].page.rows) + steps[-1].n_rows <= MAX_ROWS


def write_settings(tidemark, model):
    tidemark.settings_file.parent.mkdir(parents=True, exist_ok=True)
    draft = tidemark.settings_file.with_name("draft")
    draft.write_text("".join(page.text() for page in model.pages))
    draft.replace(tidemark.settings_file)


@pytest.mark.parametrize("seed", range(FIRST_SEED, LAST_SEED + 1))
@pytest.mark.parametrize("first_page", CHOICES)
def test_the_pages_follow_the_model(window, tidemark, first_page, seed):
    chance = random.Random(f"{first_page} {seed}")
    model = Model([
        Page(name, [Row(f"{letter}#m", chance.randrange(2), chance.random() < 0.7)
                    for letter in "ABCD"], option=chance.randrange(2))
        for name in sorted(CHOICES, key=lambda name: name != first_page)])
    write_settings(tidemark, model)
    with input_barrier(window.start()) as barrier:
        user = User(window, model, barrier, chance)
        for _ in range(STEPS):
            user.step()
            user.check()
    window.quit()
    text = tidemark.settings_file.read_text()
    assert [read_saved(text, page.name) for page in model.pages] == user.expected()["file"]
