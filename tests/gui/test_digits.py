"""The window groups digits even where the locale does not."""

import json
import re


def test_counts_are_grouped_in_the_c_locale(window, tidemark):
    records = [{"GC_TIME": 0.001, "GC_INVOKE_TIME": number / 100} for number in range(1, 1235)]
    data = tidemark.folder / "many.json"
    data.write_text(json.dumps(records))
    window.start(data, env={"LC_ALL": "C.UTF-8"}).show_page("findings")
    window.find("Statistics", "page tab").click()
    window.find(re.compile("^All, Count 1,234, "))
