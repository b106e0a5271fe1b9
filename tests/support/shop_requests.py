"""A made session of a small shop, whose every figure is known."""

from support.made_session import BLOCKED, GC, GVL, JOB, RUNNING, WAITING, MadeSession

ORDERS, HOME, MAIL = "OrdersController#show", "GET /<b>home_page</b>", "MailJob"
SOURCE = "".join(f"step_{line}\n" for line in range(1, 31))
SLOW_LINE = 12
LOOK_UP = "SELECT * FROM orders WHERE id = ? AND total < ?"
SLOWEST_START = 10.0


def add_order(made, thread, number, waiting):
    """Every tenth waits for a bank, the later the longer."""
    start = number / 10
    wait = 0.04 + number / 2500 if number % 10 == 0 else 0.002
    request = made.begin(thread, ORDERS, start)
    made.sample(made.stack(thread, (ORDERS, "shop.rb", 5)), start, 0.008, RUNNING, request)
    made.query(request, LOOK_UP, start + 0.001, 0.001, made.stack(0, (ORDERS, "shop.rb", 5)))
    bank = made.stack(thread, (ORDERS, "shop.rb", 6), ("Bank#charge", "shop.rb", SLOW_LINE, 10))
    for part in range(10):
        made.sample(bank, start + 0.008 + wait * part / 10, wait / 10, waiting, request)
    times = {RUNNING: 0.008, waiting: wait}
    if start == SLOWEST_START:
        made.gc(thread, [(start + 0.004, 0.003)])
        times |= {RUNNING: 0.005, GC: 0.003}
    made.states(thread, start, times)
    made.end(request, times, allocations=1200)


def write_shop(folder, ruby="3.4.1"):
    """100 orders, of which the slowest takes 88 ms; 150 home pages; and 3 jobs of 100 ms."""
    (folder / "shop.rb").write_text(SOURCE)
    splits = not ruby.startswith("3.1")
    made = MadeSession(ruby=ruby, folder=str(folder))
    web, other, jobs = made.thread("web 1"), made.thread("web 2"), made.thread("jobs")
    for number in range(1, 101):
        add_order(made, web, number, BLOCKED if splits else WAITING)
    for number in range(150):
        times = {RUNNING: 0.001, GVL if splits else WAITING: 0.002}
        made.request(other, HOME, 0.05 + number / 15, times, allocations=40)
    for number in range(3):
        made.request(jobs, MAIL, 1.03 + number * 3, {RUNNING: 0.1}, JOB)
    return made.write(folder / f"shop-{ruby}.tidemark")
