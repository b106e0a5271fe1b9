"""What logs, terminals and editors do to text. Each takes the text and a random generator."""

import gzip
import html
import json
import re

OTHER_LINES = [
    'Started GET "/cart?a=1,2" for 192.0.2.1 at 2026-03-09 14:02:11 +0000',
    '  Parameters: {"id"=>"7", "tags"=>["a", "b"]}',
    "Completed 200 OK in 84ms (Views: 41.0ms | ActiveRecord: 12.0ms)",
    "    3     0.017    50000          0    81920   11.50",
    '{"level":"info","msg":"tick","gc_time":12}',
    "Loading... done :-]",
    "",
]


def each_line(change):
    def wrap(text, random):
        return "".join(change(line, number) + "\n" for number, line in enumerate(text.splitlines()))

    return wrap


def logger_prefix(number):
    return f"I, [2026-03-09T14:02:11.{number:06} #4242]  INFO -- : "


def interleave(text, random):
    lines = []
    for line in text.splitlines():
        lines += random.choices(OTHER_LINES, k=random.choice([0, 0, 1, 2])) + [line]
    return "\n".join(lines + random.choices(OTHER_LINES, k=2)) + "\n"


def colour(text, random):
    return re.sub(r"[\w.]+|:", lambda word: f"\x1b[1;3{random.randrange(8)}m{word[0]}\x1b[0m", text)


def docker(line, number):
    entry = {"log": line + "\n", "stream": "stdout", "time": f"2026-03-09T14:02:11.{number}Z"}
    return json.dumps(entry, separators=(",", ":")).replace(">", "\\u003e")


def in_string(text, random):
    return json.dumps(text) + "\n"


PREFIXES = {
    "logger": each_line(lambda line, number: logger_prefix(number) + line),
    "logger-first-line": lambda text, random: logger_prefix(0) + text,
    "heroku": each_line(lambda line, n: f"2026-03-09T14:02:11.{n:06}+00:00 app[web.1]: {line}"),
    "compose": each_line(lambda line, number: f"web_1  | {line}"),
    "comment": each_line(lambda line, number: f"# {line}"),
    "quote": each_line(lambda line, number: f"> {line}"),
    "grep": each_line(lambda line, number: f"log/app.log:{number + 90}:{line}"),
    "indent": each_line(lambda line, number: f"\t{line}  "),
}
SURROUNDINGS = {
    "other-lines": interleave,
    "markdown": lambda text, random: f"It is slow (1.5 s):\n\n```ruby\n{text}```\nAny idea?\n",
    "colour": colour,
}
QUOTINGS = {
    "string": in_string,
    "string-twice": lambda text, random: in_string(in_string(text, random), random),
    "json-field": lambda text, random: json.dumps({"at": 1, "gc": text.rstrip("\n"), "n": 2}),
    "docker": each_line(docker),
    "json-log": each_line(lambda line, n: json.dumps({"level": "info", "message": line, "n": n})),
    "cloud-log": each_line(lambda line, n: json.dumps({"insertId": n, "textPayload": line})),
    "syslog": lambda text, random: "Mar  9 14:02:11 host app: " + text.replace("\n", "#012") + "\n",
    "html": lambda text, random: f"<pre>\n{html.escape(text)}</pre>",
}
LINE_ENDS = {
    "crlf": lambda text, random: text.replace("\n", "\r\n"),
    "cr": lambda text, random: text.replace("\n", "\r"),
    "no-last-newline": lambda text, random: text.rstrip("\n"),
}
ENCODINGS = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16-no-bom": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "utf-32-be-no-bom": lambda text: text.encode("utf-32-be"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "gzip-members": lambda text: b"".join(map(gzip.compress, (text[:99].encode(),
                                                              text[99:].encode()))),
    "gzip-utf-16": lambda text: gzip.compress(text.encode("utf-16")),
}

# In the order in which they can be put on top of each other.
LAYERS = [PREFIXES, SURROUNDINGS, QUOTINGS, LINE_ENDS]
