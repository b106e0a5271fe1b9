def test_no_command_is_bad_usage(tidemark):
    assert "Usage:" in tidemark.run(status=2).stderr


def test_unknown_command_is_named(tidemark):
    assert "frobnicate" in tidemark.run("frobnicate", status=2).stderr
