"""Statistics worked out apart from Tidemark, to check it against."""

import math

import pytest


def times(seconds):
    """What Tidemark's JSON should hold for these durations."""
    ms = sorted(1000 * value for value in seconds)
    ranks = {f"p{percent}": ms[math.ceil(len(ms) * percent / 100) - 1] for percent in (50, 95, 99)}
    return pytest.approx({"total": sum(ms), "max": ms[-1], **ranks}, abs=1e-4)
