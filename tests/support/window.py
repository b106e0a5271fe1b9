"""Drives the real window as a user would: by accessible name, with the pointer and the keyboard."""

import contextlib
import functools
import itertools
import os
import re
import subprocess
import time
from pathlib import Path

from support.places import APP

TIMEOUT = int(os.environ.get("TIDEMARK_TEST_TIMEOUT", 40))
APP_PATH = "/org/tidemark/Tidemark"
SWITCH_ROLE = 130  # newer than the libraries that these tests may run with
BUS_DAEMON = ("org.freedesktop.DBus", "/", "org.freedesktop.DBus")
CHILDLESS_ROLES = {"label", "separator", "scroll bar"}
FAR_CORNER = (9999, 9999)  # X stops the pointer at the edge of the screen
TOAST_DEPTH = 10  # levels below its window: 6 in GTK 4.8, and 8 in the newest


def wait_until(condition, what="the condition", timeout=None):
    """Returns the first true value of `condition`."""
    from gi.repository import GLib

    deadline = time.monotonic() + (timeout or TIMEOUT)
    while True:
        try:
            if value := condition():
                return value
        except GLib.Error:
            pass  # a widget went away while it was being read
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.05)


def xdotool(*arguments, check=True):
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=check).stdout


@functools.lru_cache
def pack(signature, *arguments):
    from gi.repository import GLib

    return GLib.Variant(f"({signature})", arguments)


class Widget:
    """An accessible object, read afresh over the accessibility bus each time."""

    def __init__(self, window, path):
        self.window = window
        self.path = path

    def call(self, interface, method, signature="", *arguments):
        return self.window.send(self.path, f"org.a11y.atspi.{interface}", method, signature,
                                *arguments)

    def get(self, interface, name):
        return self.window.send(self.path, "org.freedesktop.DBus.Properties", "Get", "ss",
                                f"org.a11y.atspi.{interface}", name)

    # A search reads the next two of every widget, and `unpack` would be a third of its cost.
    @property
    def name(self):
        reply = self.window.ask(self.path, "org.freedesktop.DBus.Properties", "Get",
                                pack("ss", "org.a11y.atspi.Accessible", "Name"))
        return reply.get_variant().get_string()

    @property
    def children(self):
        reply = self.window.ask(self.path, "org.a11y.atspi.Accessible", "GetChildren", None)
        return [Widget(self.window, path) for path in re.findall("'(/[^']*)'", reply.print_(False))]

    @property
    def description(self):
        return self.get("Accessible", "Description")

    @property
    def role(self):
        """As "push button", "check box", "text", "label", "list item", "table cell", "image"."""
        known = self.window.roles  # a role never changes, and a path is never used twice
        if self.path not in known:
            known[self.path] = self.window.role_names[self.call("Accessible", "GetRole")]
        return known[self.path]

    @property
    def parent(self):
        return Widget(self.window, self.get("Accessible", "Parent")[1])

    @property
    def toplevel(self):
        parent = self.parent
        return self if parent.path == self.window.path else parent.toplevel

    @property
    def text(self):
        return self.call("Text", "GetText", "ii", 0, self.get("Text", "CharacterCount"))

    def has_state(self, name):
        """As "checked", "sensitive", "selected", "focused", "pressed"."""
        low, high = self.call("Accessible", "GetState")
        return bool((high << 32 | low) >> self.window.state_bits[name] & 1)

    @property
    def extents(self):
        """x, y, width and height, in the window."""
        return self.call("Component", "GetExtents", "u", 1)

    def walk(self):
        """This and everything shown in it, in reading order."""
        yield self
        for child in [] if self.window.roles.get(self.path) in CHILDLESS_ROLES else self.children:
            yield from child.walk()

    def _matches(self, name, role):
        if role and self.role != role:
            return False
        if name is None:
            return True
        actual = self.name
        if actual != name and self.role == "combo box":  # newer GTK names it after its value
            actual = self.description or actual
        if isinstance(name, re.Pattern):
            return bool(name.search(actual))
        # GTK 4.8 doubles some names, and leaves in the underscore of a mnemonic.
        return actual == name or actual.replace("_", "", 1) in (name, f"{name} {name}")

    def _search(self, name, role):
        return (widget for widget in self.walk() if widget._matches(name, role))

    def find_all(self, name=None, role=None):
        """What is there now. `name` is a whole name or a compiled pattern."""
        return wait_until(lambda: [list(self._search(name, role))])[0]

    def find(self, name=None, role=None):
        """Waits for the first match."""
        return self.window.wait(lambda: next(self._search(name, role), None), f"{role} {name!r}")

    def labels(self):
        return wait_until(lambda: [[label.name for label in self._search(None, "label")]])[0]

    def wait_for_text(self, part):
        """Waits for a name that contains `part`, and returns the whole of it."""
        return self.find(re.compile(re.escape(part))).name

    def wait_until_gone(self, name, role=None):
        self.window.wait(lambda: not any(self._search(name, role)), f"{name!r} to go")

    def press(self, name=None):
        """Presses this button, or the one of that name inside, once it is sensitive."""
        def pressable():
            found = self._search(name, None) if name else [self]
            return next((widget for widget in found if "button" in widget.role or not name), None)

        button = self.window.wait(pressable, f"button {name!r}")
        self.window.wait(lambda: button.has_state("sensitive"), f"{name!r} to be sensitive")
        button.call("Action", "DoAction", "i", 0)
        time.sleep(0.3)  # GTK shows the button pressed for 250 ms before it acts

    def set_text(self, text):
        self.call("EditableText", "SetTextContents", "s", text)

    def point(self, x=0.5, y=0.5):
        """Moves the pointer to a place in the widget, given as fractions of its size."""
        def settled():
            before = self.extents
            time.sleep(0.05)
            return before[2] > 0 and before == self.extents and before

        left, top, width, height = self.window.wait(settled, "a layout")
        scale, id = self.window.scale, self.window.focus()
        outer_width = int(xdotool("getwindowgeometry", id).split()[-1].split("x")[0]) / scale
        origin, _, inner_width, _ = self.toplevel.extents
        # GTK 4.8 leaves the frame out; newer GTK starts at minus its width, and counts that too.
        border = (outer_width - inner_width) / 2 - 2 * origin
        xdotool("mousemove", "--window", id,
                int((border + left + width * x) * scale), int((border + top + height * y) * scale))

    def click(self, x=0.5, y=0.5, button=1, count=1, holding=None):
        """A real click, which check boxes, radio buttons, drop-downs and rows need."""
        self.point(x, y)
        clicks = ["click", "--repeat", count, "--delay", 30, button]
        xdotool(*(["keydown", holding, *clicks, "keyup", holding] if holding else clicks))

    def drag(self, start, end):
        """Between two (x, y) places, as for `point`."""
        self.point(*start)
        xdotool("mousedown", 1)
        self.point((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
        self.point(*end)
        xdotool("mouseup", 1)

    def choose(self, index):
        """Picks an item of a drop-down."""
        self.click()
        self.window.wait(lambda: self.window.x_windows(popups=True), "the choices")
        xdotool("key", "--delay", 60, "Home", *["Down"] * index, "Return")
        self.window.wait_for_popups_to_close()

    def dump(self, depth=0):
        lines = [f"{'  ' * depth}{self.role} {self.name!r}"]
        return "\n".join(lines + [child.dump(depth + 1) for child in self.children])


class Window(Widget):
    """The application, with all its windows and dialogs. It shares a home with `tidemark`."""

    def __init__(self, tidemark, desktop):
        super().__init__(self, "/org/a11y/atspi/accessible/root")
        self.tidemark = tidemark
        self.process = None
        self.scale = 1
        self.roles = {}
        self.env = {
            **tidemark.env,
            **desktop,
            "GDK_BACKEND": "x11",
            "GSETTINGS_BACKEND": "keyfile",
            "GSK_RENDERER": "cairo",
            "GIO_USE_VFS": "local",
            "G_DEBUG": "fatal-warnings",
            # OpenGL drivers are slow to load and leak. The switch has had two names.
            "GDK_DEBUG": "gl-disable",
            "GDK_DISABLE": "gl,vulkan",
            "G_SLICE": "always-malloc",
            # Telling GTK's leaks from ours takes whole stacks, which are slow: see test_leaks.py.
            "ASAN_OPTIONS": "detect_leaks=0",
        }
        if prefix := os.environ.get("TIDEMARK_GTK_PREFIX"):  # another GTK and libadwaita to run on
            self.env["LD_LIBRARY_PATH"] = f"{prefix}/lib"
            self.env["XDG_DATA_DIRS"] = f"{prefix}/share:/usr/share"
        self._logs = (tidemark.folder / f"window{number}.log" for number in itertools.count(1))
        gtk_settings = tidemark.home / ".config/gtk-4.0/settings.ini"
        gtk_settings.parent.mkdir(parents=True, exist_ok=True)
        gtk_settings.write_text("[Settings]\ngtk-enable-animations=0\ngtk-cursor-blink=0\n")
        self._connect(desktop["DBUS_SESSION_BUS_ADDRESS"])

    def _connect(self, address):
        import gi

        gi.require_version("Atspi", "2.0")
        from gi.repository import Atspi, Gio

        def connect(address):
            flags = Gio.DBusConnectionFlags
            both = flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION
            return Gio.DBusConnection.new_for_address_sync(address, both)

        def nicks(enum):
            values = (getattr(enum, name) for name in dir(enum) if name.isupper())
            return {int(value): value.value_nick.replace("-", " ") for value in values}

        self.role_names = nicks(Atspi.Role)
        self.role_names[int(Atspi.Role.PUSH_BUTTON)] = "push button"
        self.role_names[SWITCH_ROLE] = "check box"
        self.state_bits = {name: bit for bit, name in nicks(Atspi.StateType).items()}
        self._session_bus = connect(address)
        self._bus = connect(
            self._call(self._session_bus, "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus",
                       "GetAddress")
        )

    @staticmethod
    def _call(bus, name, path, interface, method, signature="", *arguments):
        from gi.repository import GLib

        parameters = GLib.Variant(f"({signature})", arguments)
        reply = bus.call_sync(name, path, interface, method, parameters, None, 0, TIMEOUT * 1000)
        return next(iter(reply.unpack()), None)

    def send(self, path, interface, method, signature="", *arguments):
        return self._call(self._bus, self._name, path, interface, method, signature, *arguments)

    def ask(self, path, interface, method, parameters):
        """As `send`, with both ways packed."""
        reply = self._bus.call_sync(self._name, path, interface, method, parameters, None, 0,
                                    TIMEOUT * 1000)
        return reply.get_child_value(0)

    def _own_name(self, bus, names):
        query = (bus, *BUS_DAEMON, "GetConnectionUnixProcessID", "s")
        return next((name for name in names if self._call(*query, name) == self.process.pid), None)

    def _find_on_buses(self):
        # GTK 4.8 cannot answer until the registry has accepted it.
        registry = (self._bus, "org.a11y.atspi.Registry", self.path, "org.a11y.atspi.Accessible")
        accepted = [name for name, _ in self._call(*registry, "GetChildren")]
        self._name = self._own_name(self._bus, accepted)
        on_session_bus = self._call(self._session_bus, *BUS_DAEMON, "ListNames")
        self._session_name = self._own_name(self._session_bus, on_session_bus)
        return self._name and self._session_name

    def start(self, *arguments, dark=False, high_contrast=False, scale=1, size=None, env=None,
              stdin=subprocess.DEVNULL, wait_for_title=True, program=APP):
        """Waits for the window, and for the first file to be open in it."""
        self.scale = scale
        self.log = next(self._logs)
        look = {
            "ADW_DEBUG_COLOR_SCHEME": "prefer-dark" if dark else "prefer-light",
            "ADW_DEBUG_HIGH_CONTRAST": str(int(high_contrast)),
            "GDK_SCALE": str(scale),
        }
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [program, *map(str, arguments)], cwd=self.tidemark.folder, stdin=stdin, stdout=log,
                stderr=log, env={**self.env, **look, **(env or {})}
            )
        self.wait(self._find_on_buses, "the application")
        self.focus()
        self.wait(lambda: self.children, "the window")
        if size:
            self.resize(*size)
        if arguments and wait_for_title:
            self.wait(lambda: self.children[0].name != "Tidemark", "the file to open")
        return self

    def wait(self, condition, what="the condition", timeout=None):
        """Like `wait_until`, but fails at once if the application has died."""
        def checked():
            assert self.process.poll() is None, f"the application ended:\n{self.log.read_text()}"
            return condition()

        try:
            return wait_until(checked, what, timeout)
        except AssertionError as failure:
            with contextlib.suppress(Exception):
                failure.add_note(f"Open windows: {[window.name for window in self.children]}")
            raise

    def x_windows(self, popups=False):
        """The X ids of windows and dialogs, or else of menus and popovers; oldest first."""
        def details(id):
            return subprocess.run(["xwininfo", "-id", id], capture_output=True, text=True).stdout

        def search():
            """xdotool gives up, and lists nothing, if any window goes away as it looks."""
            command = ["xdotool", "search", "--onlyvisible", "--pid", str(self.process.pid)]
            result = subprocess.run(command, capture_output=True, text=True)
            return not result.stderr and result

        found = wait_until(search, "a whole list of X windows").stdout
        wanted = f"Override Redirect State: {'yes' if popups else 'no'}"
        return sorted(int(id) for id in found.split() if wanted in details(id))

    def wait_for_popups_to_close(self):
        """A tooltip is a popup too, and stays for as long as the pointer does."""
        xdotool("mousemove", *FAR_CORNER)
        self.wait(lambda: not self.x_windows(popups=True), "the popups to close")

    def focus(self):
        """Gives the keyboard to the newest window or dialog, and returns its X id."""
        def focus_newest():
            for id in self.x_windows()[-1:]:
                return xdotool("windowfocus", id, "getwindowfocus", check=False) and id

        return self.wait(focus_newest, "an X window")

    def resize(self, width, height):
        xdotool("windowsize", self.focus(), width * self.scale, height * self.scale)
        self.wait(lambda: abs(self.children[0].extents[2] - width) <= 12, f"a width of {width}")

    def key(self, *keys):
        """As "ctrl+o", "Return", "Tab"."""
        self.focus()
        xdotool("key", *keys)

    def type(self, text):
        self.focus()
        xdotool("type", "--delay", 4, "--", text)

    def action(self, name, argument=None, window=1):
        """Runs "app.NAME" or "win.NAME", with its argument if it takes one: text or a Path."""
        from gi.repository import GLib

        group, name = name.split(".")
        path = APP_PATH + (f"/window/{window}" if group == "win" else "")
        if isinstance(argument, Path):
            arguments = [GLib.Variant.new_bytestring(bytes(argument))]
        else:
            arguments = [] if argument is None else [GLib.Variant("s", argument)]
        self._call(self._session_bus, self._session_name, path, "org.gtk.Actions", "Activate",
                   "sava{sv}", name, arguments, {})

    def open(self, path):
        """Returns at once."""
        self.action("win.open-path", Path(path))

    def show_page(self, name):
        self.action("win.page", name)
        return self

    def choose_file(self, path):
        """Answers a file chooser that has been asked for."""
        self.wait(lambda: self.children[-1].find_all("Home", "label"), "a file chooser")
        chooser = self.focus()
        self.key("ctrl+l", "ctrl+a")
        entry = self.wait(lambda: next(
            (text for text in self.children[-1].find_all(role="text") if text.has_state("focused")),
            None), "the chooser's entry")
        entry.set_text(str(path))

        accept = self.children[-1].find(re.compile("^_?(Open|Save)\\b"), "push button")

        def accepted():
            """A chooser ignores its button until it has read the folder. A key would not do
            here: one too many reaches the window behind."""
            if chooser not in self.x_windows():
                return True
            accept.call("Action", "DoAction", "i", 0)
            time.sleep(0.4)
            return False

        wait_until(accepted, "the chooser to close")

    def _toasts(self):
        """A toast may last less time than a walk of the whole window, so this skips the pages."""
        level = self.children[:1]
        for _ in range(TOAST_DEPTH):
            level = [child for widget in level if widget.role != "scroll pane"
                     for child in widget.children]
            yield from (widget for widget in level
                        if widget.role == "alert" or widget.name == "AdwToastWidget")

    def toast(self, part):
        """Waits for a toast whose text contains `part`."""
        pattern = re.compile(re.escape(part))
        return self.wait(lambda: next((toast for toast in self._toasts()
                                       if any(toast._search(pattern, None))), None),
                         f"a toast with {part!r}")

    def dismiss_toasts(self):
        """One that goes by itself moves the foot of the page, and a click there would miss."""
        def none_left():
            for toast in self._toasts():
                toast.children[-1].call("Action", "DoAction", "i", 0)
                time.sleep(0.3)
                return False
            return True

        self.wait(none_left, "the toasts to go")

    def clipboard(self):
        command = ["xclip", "-out", "-selection", "clipboard"]
        return subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT).stdout

    def screenshot(self, path):
        """Of the first window, with the dialogs and menus above it."""
        time.sleep(0.4)
        size = xdotool("getwindowgeometry", self.x_windows()[0]).split()[-1]
        subprocess.run(["import", "-window", "root", "-crop", f"{size}+0+0", "+repage", path],
                       check=True)

    def wait_for_exit(self):
        """Fails unless the application ends cleanly."""
        status = self.process.wait(TIMEOUT)
        self.process = None
        assert status == 0, f"exit {status}:\n{self.log.read_text()}"

    def quit(self):
        """Closes any dialog, discards any unsaved session, and checks for a clean exit."""
        from gi.repository import GLib

        def ended():
            try:
                self.process.wait(0.3)
            except subprocess.TimeoutExpired:
                for button in self._search(re.compile("Discard"), "push button"):
                    button.call("Action", "DoAction", "i", 0)
            return self.process.poll() is not None

        try:
            self.action("app.quit")
        except GLib.Error:
            pass  # it ended before it could reply
        wait_until(ended, "the application to end")
        self.wait_for_exit()

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None
