"""What a test does when something outside the checkout is missing."""

import os

import pytest


def lacking(reason):
    """Skip the test; but in .ci/run, which must run them all, fail it."""
    give_up = pytest.fail if os.environ.get("REQUIRE_EVERYTHING") else pytest.skip
    give_up(reason)
