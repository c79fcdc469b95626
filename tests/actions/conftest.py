from functools import partial

import pytest

from tests.actions.fixture import Bout


@pytest.fixture(params=[30, 60, 240, None], ids=["30Hz", "60Hz", "240Hz", "long steps"])
def bout(request):
    return partial(Bout, request.param)
