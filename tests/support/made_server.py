"""A made-up recording of a server whose slow requests wait for a job's thread."""

from pathlib import Path

from support.made_session import BLOCKED, GVL, JOB, RUNNING, WAITING, MadeSession


def write_server(path: Path, splits: bool = True) -> Path:
    """Ten requests of Web#show start a second apart. Each runs for 0.1 s and is blocked for 0.2 s
    in a query, and the last then waits 0.6 s for the GVL. A third thread idles throughout."""
    made = MadeSession(ruby="3.4.1" if splits else "3.1.2")
    blocked, gvl = (BLOCKED, GVL) if splits else (WAITING, WAITING)
    web, jobs, reaper = made.thread("web"), made.thread("jobs"), made.thread("reaper")
    for second in range(10):
        request = made.begin(web, "Web#show", second)
        made.query(request, "SELECT ?", second + 0.1, 0.2)
        start, times = float(second), dict.fromkeys((RUNNING, blocked, gvl), 0.0)
        stays = [(RUNNING, "Web#render", 0.1), (blocked, "Db#find", 0.2), (gvl, "Db#find", 0.6)]
        for state, method, duration in stays[:3 if second == 9 else 2]:
            made.sample(made.stack(web, "Web#show", method), start, duration, state, request)
            made.states(web, start, {state: duration})
            times[state] += duration
            start += duration
        made.end(request, times)
    job = made.begin(jobs, "<b>MailJob", 9.3, JOB)
    made.sample(made.stack(jobs, ("Mailer#render", "mailer.rb", 7)), 9.3, 0.6, RUNNING, job)
    made.states(jobs, 9.3, {RUNNING: 0.6})
    made.end(job, {RUNNING: 0.6})
    made.sample(made.stack(reaper, "Reaper#nap"), 0, 10, blocked)
    made.states(reaper, 0, {blocked: 10})
    made.gc(web, [(0.01, 0.02)])
    return made.write(path)
