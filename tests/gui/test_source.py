from support.made_session import RUNNING, MadeSession

SOURCE = "class Cart\n  def total\n    items.each do\n      price(_1) # <b>\n    end\n  end\nend\n"


def open_source(window, **looks):
    """The block's line is the hottest, though the line around it has the greater total."""
    folder = window.tidemark.folder
    (folder / "cart.rb").write_text(SOURCE)
    made = MadeSession(allocations=True, folder=str(folder))
    main = made.thread()
    outer = ("Cart#total", "cart.rb", 3, 2), ("Array#each", "", 0)
    block = made.stack(main, *outer, ("Cart#total", "cart.rb", 4, 2))
    made.sample(made.stack(main, *outer), 0, 0.1, RUNNING)
    made.sample(block, 0.1, 0.3, RUNNING)
    made.allocation(block, 0.2)
    window.start(made.write(folder / "cart.tidemark"), size=(1100, 760), **looks)
    window.show_page("methods").find("Flat table").find("Cart#total", "label").click(count=2)
    window.wait_for_text("Line 4: Total 300 ms")
    return window.find("Source code")


def test_source_opens_at_the_hottest_line_with_figures_beside_each(window):
    source = open_source(window)
    assert [line.split()[:6] for line in source.text.splitlines()[1:4]] == [
        ["2", "def", "total"], "400 ms 100 ms 256 3".split(), "300 ms 300 ms 256 4".split()]
    window.key("Up")
    assert "self 100 ms" in window.wait_for_text("Line 3: Total 400 ms")
    window.key("Up")
    window.wait(lambda: source.description == "Line 2: no samples", "the line's description")
    window.key("Escape")
    window.wait_until_gone("Source code")
