"""Time and allocations by line, beside what programs know of their own lines."""

import pytest

from support import chunks, known_lines


def by_line(tidemark, session, *flags):
    return tidemark.json("report", session, "--lines", "--format", "json", *flags)


def test_time_goes_to_the_lines_that_took_it(tidemark, ruby):
    program = tidemark.write(known_lines.TIMED)
    result = tidemark.record([ruby, *ruby.yjit_flags, "--disable-gems", program, 0.6])
    true = known_lines.truth(result.stdout)
    found = known_lines.reported(by_line(tidemark, result.session), known_lines.TIMED, "total_time")
    assert found.pop("other_thread") > 0.4
    assert all(found.values()), found
    # A busy machine's delays are a few long ones. `line_truth` holds the tighter target.
    assert known_lines.points_off(true, found) < 15


def test_objects_go_to_the_lines_that_made_them(tidemark, ruby):
    command = [ruby, "--disable-gems", tidemark.write(known_lines.COUNTED)]
    result = tidemark.record(command, "--allocations")
    report = by_line(tidemark, result.session)
    found = known_lines.reported(report, known_lines.COUNTED, "self_allocations")
    assert found == pytest.approx(known_lines.truth(result.stdout), rel=0.35)  # five deviations


def test_a_sample_has_the_line_of_its_tick_not_of_the_next_interrupt_check(tidemark, any_ruby):
    source = known_lines.straight_program([50, 450])
    result = tidemark.record([any_ruby, "--disable-gems", tidemark.write(source), 0.5])
    report = by_line(tidemark, result.session)
    found = known_lines.reported(report, source, "self_time")
    assert found["line1"] > report["thread_profiles"][0]["total_time"] / 2 > found["line0"]


def test_code_from_another_file_has_no_line_of_the_method_that_evals_it(tidemark, any_ruby):
    program = tidemark.write('def render = eval("\\n" * 90 + "sleep 0.1", binding, "view.erb")\n'
                             "render\n")
    session = tidemark.record([any_ruby, "--disable-gems", program]).session
    rows = by_line(tidemark, session)["thread_profiles"][0]["lines"]
    assert {(row["method"], row["line"]) for row in rows if row["total_time"] > 0.05} - {
        ("(top)", None)} == {("(top)", 2), ("Object#render", 1), ("Object#render", None)}


def test_a_later_chunk_restates_the_lines_of_its_stacks(tidemark, any_ruby):
    tidemark.env |= {"TIDEMARK_CHUNK_SECONDS": "0.25"}
    program = tidemark.write("def nap = sleep(0.01)\n100.times { nap }\n")
    session = tidemark.record([any_ruby, "--disable-gems", program]).session
    later = tidemark.folder / "later.tidemark"
    pieces = chunks.split(session.read_bytes())
    later.write_bytes(b"".join(pieces[len(pieces) // 2:]))
    rows = by_line(tidemark, later, "--sort", "self")["thread_profiles"][0]["lines"]
    assert {row["line"] for row in rows if row["method"] == "Object#nap"} == {1}
