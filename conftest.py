"""Set-up for both the unit tests and nbval's runs of the notebooks."""

import os
import tempfile

import pytest
from hypothesis import settings

from helpers.core.chunks import QUIET_VARIABLE
from helpers.files.staging import STAGING_VARIABLE

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, database=None
)
settings.load_profile("seeded")


def pytest_configure(config):
    # The notebooks' kernels inherit these, so a test run leaves the reader's report/ alone.
    staging = tempfile.TemporaryDirectory()
    config.add_cleanup(staging.cleanup)
    os.environ.update({STAGING_VARIABLE: staging.name, QUIET_VARIABLE: "1", "MPLBACKEND": "agg"})


def pytest_collectstart(collector):
    # Pictures differ between library versions. Their numbers are compared as plain text.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("image/svg+xml", "application/vnd.plotly.v1+json")


@pytest.fixture(autouse=True)
def write_predictions_directly(monkeypatch):
    monkeypatch.delenv(STAGING_VARIABLE)
