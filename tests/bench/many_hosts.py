"""What merging costs: a million GCs from eight hosts, beside the same from one host's workers."""

import tempfile
from pathlib import Path

from bench import big_session
from bench.measure import at_most, interleave, median_ratio, report, run
from support.places import CLI

HOSTS = 8
GCS = 1_000_000


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        one = Path(name) / "one.tidemark"
        big_session.write_collections(one, GCS, processes=HOSTS)
        hosts = [Path(name) / f"web{number}.tidemark" for number in range(HOSTS)]
        for number, path in enumerate(hosts):
            big_session.write(path, "gc", big_session.collection_records(GCS // HOSTS),
                              started_at=1_800_000_000_000_000 + 1003 * number)
        chart = [CLI, "chart", "-o", Path(name) / "chart.png"]
        costs = interleave({"one": lambda: run([*chart, one]),
                            "hosts": lambda: run([*chart, *hosts])}, rounds=3)
    report("chart of a million GCs from eight hosts, CPU seconds",
           min(cost.cpu for cost in costs["hosts"]))
    at_most("the same, as a ratio to one session of eight processes",
            median_ratio([cost.cpu for cost in costs["hosts"]],
                         [cost.cpu for cost in costs["one"]]), 2.5)
    at_most("its peak memory, likewise", costs["hosts"][0].peak_rss / costs["one"][0].peak_rss, 2)


if __name__ == "__main__":
    main()
