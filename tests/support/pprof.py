"""Decodes profile.proto far enough to compare two profiles."""

from collections.abc import Iterator
from typing import Any

SAMPLE_TYPE, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING = range(1, 7)
COMMENT, DEFAULT_TYPE = 13, 14
# For each kind of message, its fields that are indexes of strings.
TEXT_FIELDS = {SAMPLE_TYPE: {1, 2}, MAPPING: {5}, LOCATION: set(), FUNCTION: {2, 4}}


def _take_number(data: Iterator[int]) -> int | None:
    number = 0
    for place, byte in enumerate(data):
        number |= (byte & 0x7f) << 7 * place
        if byte < 0x80:
            return number
    return None


def _numbers(packed: bytes) -> list[int | None]:
    data = iter(packed)
    return list(iter(lambda: _take_number(data), None))


def _fields(message: bytes) -> list[tuple[int, Any]]:
    data = iter(message)
    found: list[tuple[int, Any]] = []
    while key := _take_number(data):
        number = _take_number(data) or 0
        found.append((key >> 3, bytes(next(data) for _ in range(number)) if key & 7 else number))
    return found


def contents(profile: bytes, n_types: int | None = None) -> dict[Any, Any]:
    """All but its times and period, with only so many of its sample types."""
    fields = _fields(profile)
    strings = [value.decode() for field, value in fields if field == STRING]

    def each(wanted: int) -> list[Any]:
        return [value for field, value in fields if field == wanted]

    def spelt(message: bytes, texts: set[int]) -> dict[int, Any]:
        return {key: strings[value] if key in texts else value for key, value in _fields(message)}

    found: dict[Any, Any] = {field: [spelt(message, texts) for message in each(field)]
                             for field, texts in TEXT_FIELDS.items()}
    types = found.pop(SAMPLE_TYPE)
    default = strings[each(DEFAULT_TYPE)[0]] if each(DEFAULT_TYPE) else types[-1][1]
    samples = [(stack, _numbers(values)[:n_types], [spelt(label, {1, 2}) for _, label in labels])
               for (_, stack), (_, values), *labels in map(_fields, each(SAMPLE))]
    return {**found, "types": types[:n_types], "default": default, "samples": samples,
            "comments": [strings[index] for index in each(COMMENT)]}
