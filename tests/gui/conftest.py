import pytest

from support.desktop import private_desktop
from support.window import Window


@pytest.fixture(scope="session")
def desktop():
    with private_desktop() as variables:
        yield variables


@pytest.fixture
def window(tidemark, desktop):
    """Not yet started. The test fails if the application warns, crashes or cannot quit."""
    window = Window(tidemark, desktop)
    yield window
    try:
        if window.process:
            window.quit()
    finally:
        window.kill()
