"""Steps on the Record, Performance Collectors and Filters pages that several tests take."""

import shlex


def saved_collectors(tidemark):
    listed = tidemark.json("collectors", "list", "--json")["collectors"]
    return [(row["name"], row["status"], row["enabled"]) for row in listed]


def shown_names(window):
    rows = window.find_all(role="text")
    return [row.text for row in rows if row.name.startswith("Name, row")]


def add_row(window, name):
    """Presses Add, and types into the new row without clicking it."""
    number = len(shown_names(window)) + 1
    window.press("Add")
    entry = window.find(f"Name, row {number}")
    window.wait(lambda: entry.has_state("focused"), "the new row to be ready for typing")
    window.type(name)
    window.wait(lambda: entry.text == name, "the typing")
    return entry


def start_recording(window, *command):
    window.show_page("record")
    window.find("Command", "text").set_text(shlex.join(map(str, command)))
    window.press("Start")


def program_output(window):
    return window.find("Program Output", "text").text


def save_session(window, name="saved.tidemark"):
    path = window.tidemark.folder / name
    window.press("Save…")
    window.choose_file(path)
    window.find(name, "frame")
    return path
