"""Whether findings tell leaks from warming up, on Redmine, and whether the settings suggested for
it keep their promise."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from bench.measure import at_least, at_most, report
from support import findings, redmine
from support.places import CLI
from support.tidemark import Tidemark

REQUESTS = int(os.environ.get("TIDEMARK_BENCH_REQUESTS", 400))
KEEP = """
KEPT = []
ActiveSupport::Notifications.subscribe("process_action.action_controller") do |*, payload|
  KEPT << %s
end
"""
FAULTS = {"a megabyte kept per request": '"x" * (1 << 20)', "each payload kept": "payload"}


def serve(tidemark: Tidemark, requests: int, initializer: str = "",
          env: Mapping[str, str] | None = None) -> tuple[findings.Findings, int]:
    """The findings, and the kernel's figure for peak RSS."""
    session = tidemark.folder / "redmine.tidemark"
    record: list[str | Path] = [CLI, "record", "--no-settings", "--mode", "gc", "-o", session, "--"]
    with redmine.serve(tidemark.folder, record, env, initializer) as server:
        server.load(requests)
        peak = server.peak_rss()
    return findings.read(tidemark, session), peak


def judge_healthy_redmine(tidemark: Tidemark, requests: int) -> None:
    name = f"Redmine, {requests} requests"
    result, peak = serve(tidemark, requests)
    at_most(f"{name}: leaks raised", len(result.leaks), 0)
    report(f"{name}: settings suggested", len(result.settings))
    if not result.settings:
        return
    count = tidemark.summary(result.session)["gc"]["count"]
    tuned, tuned_peak = serve(tidemark, requests, env=result.settings)
    predicted = result.json["advice"]["predicted_peak_rss_bytes"]
    at_most(f"{name}: GCs with them / without",
            tidemark.summary(tuned.session)["gc"]["count"] / count, 0.99)
    at_most(f"{name}: error of the predicted peak RSS", abs(tuned_peak / predicted - 1), 0.25)
    report(f"{name}: peak RSS with them / without", tuned_peak / peak)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tidemark = Tidemark(Path(folder))
        for requests in (0, REQUESTS // 4, REQUESTS):
            judge_healthy_redmine(tidemark, requests)
        for fault, kept in FAULTS.items():
            result, _ = serve(tidemark, REQUESTS, KEEP % kept)
            at_least(f"Redmine, {fault}: leaks raised", len(result.leaks), 1)
            at_most(f"Redmine, {fault}: settings suggested", len(result.settings), 0)


if __name__ == "__main__":
    main()
