import copy

import pytest


@pytest.fixture(params=["as it is", "saved and loaded"])
def carry(request):
    """Gives the world and its actors to go on with, so that a test also covers saves."""

    def carried(world, *actors):
        if request.param != "as it is":
            before, world = world.checksum(), copy.deepcopy(world)
            assert world.checksum() == before
        return world, *(world[actor.id] for actor in actors)

    return carried
