"""Whether each leak planted in Redmine is traced to its holder and its line, first in the lists,
and whether Redmine without one is steady."""

import os
import tempfile
from pathlib import Path

from bench.measure import at_least, at_most
from support import leaking_redmine
from support.tidemark import Tidemark

REQUESTS = int(os.environ.get("TIDEMARK_BENCH_REQUESTS", leaking_redmine.REQUESTS))
HOLDERS = {"none": "", "subscriber": "PlantedAudit::EVENTS", "cache": "PlantedFragments::STORE"}


def judge(tidemark: Tidemark, leak: str, holder: str) -> None:
    session = tidemark.folder / f"{leak}.tidemark"
    leaking_redmine.record(session, leak, REQUESTS)
    report = tidemark.json("memory", session, "--json")
    verdict = report["verdict"]
    print(f"  {verdict['title']}")
    at_least(f"Redmine, leak {leak}: right answer",
             verdict["answer"] == ("retained" if holder else "steady"), 1)
    if not holder:
        return
    at_least(f"Redmine, leak {leak}: its holder is first, and in the title",
             report["retainers"][0]["path"].startswith(holder) and holder in verdict["title"], 1)
    # The holder's size is exact, and it was empty before the first request.
    rate, growth = report["retainers"][0]["bytes"] / REQUESTS, report["growth"]
    at_most(f"Redmine, leak {leak}: growth a request, % off the holder's",
            abs(100 * (growth["bytes_per_request"] / rate - 1)),
            max(10, 100 * (growth["bytes_error"] or 0) / growth["requests"] / rate))
    site = report["sites"][0]
    place = f"{Path(site['own_file'] or site['file']).name}:{site['own_line'] or site['line']}"
    is_right = site["growth_bytes"] > site["growth_bytes_error"] and place in verdict["title"]
    if leak == "cache":
        lines = leaking_redmine.PLANTED.read_text().splitlines()
        is_right &= place.startswith("leaks.rb") and lines[site["line"] - 1].endswith("# cache")
    at_least(f"Redmine, leak {leak}: its line is first, and in the title", is_right, 1)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for leak, holder in HOLDERS.items():
            judge(Tidemark(Path(folder)), leak, holder)


if __name__ == "__main__":
    main()
