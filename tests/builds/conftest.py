import pytest

from tests.builds import harness

WAYS = (harness.Play, harness.Saved, harness.Restored, harness.Replayed, harness.Predicted)


@pytest.fixture(params=WAYS)
def play(request, tmp_path):
    way = request.param(tmp_path)
    yield way
    way.end()
