import os

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, Phase, settings

import verify
from verify.cli import commands

settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=1000, derandomize=False, print_blob=True)
settings.register_profile("mutants", settings.get_profile("quick"), phases=[Phase.explicit, Phase.generate])
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
IS_LONG = os.environ.get("HYPOTHESIS_PROFILE") == "long"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *args: CliRunner().invoke(commands, list(map(str, args)), catch_exceptions=False)


@pytest.fixture(scope="session")
def ledger():
    """Both papers' claims, settled once."""
    return verify.prove(seconds=300)
