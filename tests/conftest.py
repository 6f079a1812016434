import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("HANDSELL_TEST_DATA", default)).resolve()
    if not folder.is_dir():
        pytest.skip("No research data: set HANDSELL_TEST_DATA to its folder")
    return folder
