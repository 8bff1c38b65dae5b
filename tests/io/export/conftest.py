import pytest

from tests.io.export.built import HOSTILE_RESULTS, RESULTS, SETTING_RESULTS, workspace


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    return workspace(tmp_path_factory.mktemp("built"), RESULTS)


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    return workspace(tmp_path_factory.mktemp("hostile"), HOSTILE_RESULTS)


@pytest.fixture(scope="session")
def with_settings(tmp_path_factory):
    return workspace(tmp_path_factory.mktemp("settings"), SETTING_RESULTS)


@pytest.fixture
def export(telin, built, tmp_path):
    """Returns the path that was written."""

    def call(kind, name, *options, source=built):
        status, printed = telin("export", source, "--format", kind, "--to", tmp_path / name, *options)
        assert status == 0, printed
        return tmp_path / name

    return call
