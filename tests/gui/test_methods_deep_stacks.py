"""Finding one's own code in a framework's stacks: search, focus, folding and templates."""

import re
import subprocess

from gui.test_export_dialog import export
from gui.test_methods import expect_names, expect_rows, open_methods, rows
from support.locales import speaking
from support.places import CLI, rubies

TREE = "Top-down call tree"
TEMPLATE = "/srv/shop/app/views/issues/show.html.erb"
FILES = {"Rack": "/gems/rack-2.2.4/lib/rack.rb", "Db": "/gems/db-1.0/lib/db.rb", "_app": TEMPLATE}
MIDDLEWARE = " ".join(f"Rack#m{number}" for number in range(66))
STACKS = {
    f"{MIDDLEWARE} App#show _app_views_issues_show_html_erb__1234567_10 Db#find Db#read": 30,
    f"{MIDDLEWARE} App#show _app_views_issues_show_html_erb___765432_20": 10,
    f"{MIDDLEWARE} App#show Db#each App#show Db#find": 20,
    f"{MIDDLEWARE} App#index Db#find Db#read": 15,
    "Rack#idle": 5,
}


def write_stacks(window):
    """As rbspy does, with each frame's file."""
    def frame(name):
        return f"{name} - {FILES.get(re.match('_?[A-Za-z]+', name)[0], '/srv/shop/app.rb')}:1"

    path = window.tidemark.folder / "stacks.txt"
    path.write_text("".join(f"{';'.join(map(frame, stack.split()))} {weight}\n"
                            for stack, weight in STACKS.items()))
    return path


def search(window, text):
    """In one piece, so that no count is that of the first few letters."""
    window.key("ctrl+f")
    window.find(role="entry").set_text(text)


def crumb(window, name, share):
    return window.find(f"Undo the focus on {name}, which is {share} of the whole", "push button")


def expect_in_sight(window, table, name):
    def is_in_sight():
        view = window.find(table)
        _, top, _, height = view.extents
        return any(row.has_state("selected") and row.name.startswith(name)
                   and top <= row.extents[1] <= top + height - row.extents[3]
                   for row in window.find(table, "list").children)

    window.wait(is_in_sight, f"{name} to be selected and in sight")


def test_search_focus_and_fold(window):
    open_methods(window, write_stacks(window))
    window.find("Call Tree").click()
    search(window, "app#")
    window.find("1 of 3")
    expect_in_sight(window, TREE, "App#show, total 60")
    window.key("Return")
    window.find("2 of 3")
    window.press("Next Match")
    window.find("3 of 3")
    expect_in_sight(window, TREE, "App#index")
    window.key("ctrl+g")
    window.find("1 of 3")

    window.key("ctrl+shift+f")
    crumb(window, "App#show", "75.0%")
    expect_rows(window, TREE, [
        ["App#show", "60", "0"], ["issues/show.html.erb", "40", "10"], ["Db#find", "30", "0"],
        ["Db#read", "30", "30"], ["Db#each", "20", "0"], ["App#show", "20", "0"],
        ["Db#find", "20", "20"]])
    window.find("Fold Libraries").click()
    window.find("Inverted").click()
    expect_rows(window, "Inverted call tree", [["Db#find", "50"], ["issues/show.html.erb", "10"]])

    window.find("Flame Graph").click()
    flame = window.find("Flame graph", "image")
    window.wait(lambda: flame.description.startswith("App#show\napp.rb:1\nTotal: 60 (100.0%)"))
    assert "Your code is" in window.find("Legend", "image").description
    search(window, "find")
    window.find("1 of 2")
    window.key("ctrl+shift+g")
    window.find("2 of 2")
    assert "beneath it\nTotal: 20 (33.3%)" in flame.description

    window.find("Methods page").press("Focus")
    crumb(window, "Db#find", "62.5%")  # not its 81% in all stacks
    window.find("Flat").click()
    expect_rows(window, "Flat table", [["Db#read", "30", "30"], ["Db#find", "50", "20"]])
    search(window, "find")
    window.find("1 of 1")
    window.key("alt+Left")
    expect_rows(window, "Flat table", [["Db#find", "50", "50"]])
    crumb(window, "App#show", "75.0%").press()
    search(window, "")
    window.find("Call Tree").click()
    expect_names(window, TREE, "(top) Rack#m0 App#show issues/show.html.erb Db#find Db#each "
                               "App#show Db#find App#index Rack#idle")


def test_a_templates_menu_and_export(window, tidemark):
    def choose(index):
        expect_names(window, "Flat table", "issues/show.html.erb")
        window.find("Flat table").find("issues/show.html.erb", "label").click(button=3)
        window.find(role="menu").find_all(role="menu item")[index].press()
        window.wait_until_gone(None, "menu")

    focus, collect, _, hide = range(4)
    open_methods(window, write_stacks(window))
    search(window, "erb")
    choose(focus)
    window.key("ctrl+l")
    window.wait_for_text("folded into its first")
    exported = export(window, "Flat Report", "flat.txt").read_text()
    assert exported == tidemark.run("report", "stacks.txt", "--merge-threads", "--sort=self",
                                    "--focus=issues/show.html.erb", "--fold-libraries").stdout
    crumb(window, "issues/show.html.erb", "50.0%").press()
    search(window, "erb")
    choose(collect)
    window.wait(lambda: "_app_views_issues_show_html_erb__*" in
                tidemark.run("collectors", "list").stdout)
    choose(hide)
    window.wait_for_text("Filters hide 1 method")
    window.find("0 matches")
    assert TEMPLATE in tidemark.run("filters", "list").stdout


def test_small_window_in_german_and_resizing(window):
    window.start(write_stacks(window), size=(640, 480), env=speaking("de")).show_page("methods")
    window.find("Db#read", "label")
    search(window, "App#show")
    window.find(re.compile(r"^1 \w+ 1$"))
    window.key("ctrl+shift+f", "ctrl+l")
    page = window.find(re.compile(r"App#show.*75,0"), "push button")
    while not page.find_all(role="page tab"):
        page = page.parent
    _, _, width, height = window.children[0].extents
    assert width <= 640 and height <= 480
    for widget in page.walk():
        if "button" in widget.role or widget.role in ("page tab", "entry"):
            left, top, across, down = widget.extents
            assert left + across <= width and top + down <= height, widget.name

    table = page.find(role="list")
    before = table.extents[3]
    window.key("alt+Down")
    window.wait(lambda: table.extents[3] == before + 48, "the keys to move the divider")
    table.drag((0.5, 1 + 3 / table.extents[3]), (0.5, 0.6))
    window.wait(lambda: table.extents[3] < before, "the pointer to move the divider")


def test_a_focus_follows_a_growing_recording(window, tidemark):
    session = tidemark.folder / "live.tidemark"
    program = tidemark.write("""
        def leaf = nil
        def work(n) = n.times { leaf }
        def later = work(3)
        leaf; work(2); $stdin.gets; later; leaf
    """)
    command = [CLI, "record", "--mode", "trace", "-o", session, "--", rubies()[0], program]

    def calls():
        return {row[0]: row[3] for row in rows(window, "Flat table") if "Object#" in row[0]}

    with subprocess.Popen(command, env=tidemark.env, stdin=subprocess.PIPE) as recording:
        window.start(size=(1100, 760))
        window.wait(session.exists)
        window.open(session)
        window.wait(lambda: window.children[0].name != "Tidemark", "the file to open")
        window.show_page("methods").wait_for_text("Total:")
        search(window, "Object#work")
        window.find("1 of 1")
        window.key("ctrl+shift+f")
        window.wait(lambda: calls() == {"Object#work": "1", "Object#leaf": "2"}, "the focus")
        recording.communicate(b"\n")
    window.wait(lambda: calls() == {"Object#work": "2", "Object#leaf": "5"}, "the later calls")
