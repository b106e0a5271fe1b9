"""Sessions from several hosts in one window."""

from support.made_hosts import write_host
from support.results import ResultsPages


def test_sessions_open_as_one(window, tidemark):
    files = [write_host(tidemark.folder / f"{n}.tidemark", f"<web{n}>", 3600 * n, pause=0.01 * n)
             for n in (1, 2, 3)]
    pages = ResultsPages(window.start(*files, size=(1024, 700), env={"TZ": "UTC"}))
    pages.wait_for_chart("30 GCs in view")
    pages.wait_for_chart("Hosts: 3. The view begins at 2023-11-14 23:13:20.")
    pages.wait_for_chart("<web3>: 10 GCs in view, the longest 30")
    assert [frame.name.startswith("3 Sessions") for frame in window.children] == [True]
    pages.show_collections()
    assert {row["Process"] for row in pages.copy_rows(30)} == {
        f"<web{n}>/4242 app.rb" for n in (1, 2, 3)}
