"""Three GCs, as spreadsheets, loggers and people spell them."""

import pytest

MILLISECONDS = [1.5, 2.5, 3.0]


def lines(template):
    return "".join(
        template.format(n=number, ms=ms, s=ms / 1000, comma=f"{ms / 1000}".replace(".", ",")) + "\n"
        for number, ms in enumerate(MILLISECONDS, 1)
    )


def summarise(tidemark, data):
    summary = tidemark.summary("-", input=data.encode() if isinstance(data, str) else data,
                               text=False)
    assert summary["gc"]["count"] == len(MILLISECONDS)
    assert summary["gc"]["cpu_ms"]["total"] == pytest.approx(sum(MILLISECONDS))
    return summary


SPELLINGS = {
    "row-of-units": "GC_TIME,GC_INVOKE_TIME\nms,s\n" + lines("{ms},{n}"),
    "bracketed-units": "GC_TIME;GC_INVOKE_TIME\n[msec];[s]\n" + lines("{ms};{n}"),
    "micro-sign": "GC Time (µs),GC Invoke Time\n1500,1\n2500,2\n3000,3\n",
    "micro-sign-1252": "GC Time (µs),GC Invoke Time\n1500,1\n2500,2\n3000,3\n".encode("cp1252"),
    "unit-after-value": lines("GC_TIME: {ms} ms, GC_INVOKE_TIME: {n} s"),
    "decimal-comma": lines("GC_TIME={comma} GC_INVOKE_TIME={n},5"),
    "hosts-like-labels": "host,GC_TIME,GC_INVOKE_TIME\nmax-1,0.0015,1\nsummit,0.0025,2\n"
                         "meantime,0.003,3\n",
    "column-twice": "n,GC_TIME,HEAP_USE_SIZE,HEAP_USE_SIZE\n" + lines("{s},4000,4000"),
    "utf-16-appended": b"started\r\n" + lines('{{"GC_TIME":{s},"GC_INVOKE_TIME":{n}}}\r')
                       .encode("utf-16"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_spelling(tidemark, name):
    assert summarise(tidemark, SPELLINGS[name])["complete"]


@pytest.mark.parametrize("label", ["Total", "SUM:", "Avg", "Median", "max (s)", "Min", "Minimum"])
def test_a_labelled_row_is_no_gc(tidemark, label):
    summarise(tidemark, "n,GC_TIME,GC_INVOKE_TIME\n" + lines("{n},{s},{n}") + f"{label},0.007,6\n")


def test_an_empty_value_does_not_take_the_next_key(tidemark):
    text = lines("major_by= GC_TIME={s} GC_INVOKE_TIME={n}")
    assert summarise(tidemark, text)["gc"]["major_count"] == 0


def test_a_prefix_is_no_reason_for_a_major(tidemark):
    text = "app web1 major_by,GC_TIME,GC_INVOKE_TIME\napp web1 ,0.0015,1\n" \
           "app web1 oldgen,0.0025,2\napp web1 ,0.003,3\n"
    assert summarise(tidemark, text)["gc"]["major_count"] == 1


@pytest.mark.parametrize("end, doubted", [("3.25\n", False), ("3.25", False), ("3.2", True)])
def test_a_short_last_cell_raises_a_doubt(tidemark, end, doubted):
    text = "GC_TIME,GC_INVOKE_TIME\n0.0015,1.25\n0.0025,2.25\n0.003," + end
    warnings = " ".join(summarise(tidemark, text)["warnings"])
    assert ("Line 4 may be cut short" in warnings) == doubted


@pytest.mark.parametrize("start", ['"', '"0', '"0.00', '"0.004","'])
def test_the_start_of_a_quoted_row_is_a_cut(tidemark, start):
    text = "GC_TIME,GC_INVOKE_TIME,HEAP_USE_SIZE\n" + lines('"{s}","{n}","4000"') + start
    assert not summarise(tidemark, text)["complete"]
