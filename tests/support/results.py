"""Reads and works the window's Timeline and GCs pages."""

import csv
import re


class ResultsPages:
    def __init__(self, window):
        self.window = window
        self.timeline = window.find("Timeline page")

    @property
    def chart(self):
        return self.timeline.find("GC timeline")

    def wait_for_chart(self, part):
        """Waits for words in what the chart tells a screen reader."""
        chart = self.chart
        self.window.wait(lambda: part in chart.description, f"{part!r} in the chart")

    def visible_range(self):
        found = re.search(r"from ([\d.]+) s to ([\d.]+) s", self.chart.description)
        return float(found[1]), float(found[2])

    def focus_chart(self):
        """Clicks the axis, where a click chooses nothing."""
        self.chart.click(0.5, 0.97)

    def show_collections(self):
        self.collections = self.window.show_page("collections").find("GCs page")
        return self.collections

    def copy_rows(self, count):
        """Copies the selected rows, or all if none is, until that gives `count` of them."""
        def copied():
            self.collections.press("Copy Rows")
            rows = list(csv.DictReader(self.window.clipboard().splitlines(), delimiter="\t"))
            return len(rows) == count and rows

        return self.window.wait(copied, f"{count} rows")
