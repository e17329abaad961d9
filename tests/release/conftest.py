import pytest

from tests.release.releases import RELEASES, Release


@pytest.fixture(scope="session", params=RELEASES)
def release(request):
    """Each release in turn, installed."""
    return Release(request.param).install()
