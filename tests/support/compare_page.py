"""Steps on the Compare page."""

OPEN_SESSION, FILES, NEWEST_RUN = range(3)


def add(window, side, item):
    """Picks from that side's menu by place, since newer GTK does not name a menu's items."""
    window.find(f"Add to {side}").click()
    window.find(role="menu").find_all(role="menu item")[item].press()
    window.wait_until_gone(None, "menu")


def add_file(window, side, path):
    add(window, side, FILES)
    window.choose_file(path)
