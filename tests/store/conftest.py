import shutil

import pytest


@pytest.fixture
def old(request, tmp_path):
    """A folder with a copy of the workspace that the test's module calls `COMMITTED`."""
    shutil.copy(request.module.COMMITTED, tmp_path)
    return tmp_path
