import pytest

from support import puma
from support.places import CLI
from support.recorded import MODES, methods, thread_profiles

ACTION = "ItemsController#index"


@pytest.mark.skipif(not puma.is_installed(), reason="needs Debian's puma, Rails and wrk")
@pytest.mark.parametrize("mode", MODES)
def test_rails_under_puma(tidemark, mode):
    session = tidemark.folder / "puma.tidemark"
    record = [CLI, "record", "-o", session, "--mode", mode, "--initial", "off", "--collect", ACTION]
    with puma.serve(tidemark.folder, [*record, "--"], tidemark.env) as url:
        answered = puma.load(url, 2)

    workers = puma.workers(tidemark.folder)
    served = sum(requests for _, requests in workers.values())
    assert len(workers) == 2 and 0 < answered <= served <= answered + 8  # wrk's last are in flight

    summary = tidemark.summary(session)
    assert summary["complete"] and not summary["warnings"]
    assert summary["collectors"][0]["calls"] == served
    counts = {p["pid"]: p["earlier_gc_count"] + p["gc_count"] for p in summary["processes"]}
    assert len(counts) == 3
    assert all(counts[pid] == gc_count for pid, (gc_count, _) in workers.items())
    if mode != "gc":
        assert methods(tidemark, session)[ACTION].calls == (served if mode == "trace" else 0)
        assert all("puma" in row["thread_name"] for row in thread_profiles(tidemark, session))
