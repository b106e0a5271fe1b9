"""The statistical tests on every Ruby. `./dev test` runs each of them on only one."""

import pytest

from support.places import TESTS


def main() -> None:
    pytest.main(["-q", "-m", "statistical", "--every-ruby", str(TESTS / "cli"),
                 str(TESTS / "recorder")])


if __name__ == "__main__":
    main()
