"""A name of one kind of definition, given where another kind is wanted."""

import pytest

import gas
from tests.scene import scene


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda unit: unit.apply_effect("zap"), "unknown effect 'zap'; that is an ability"),
        (lambda unit: unit.equip("hand", ["zap"]), "unknown effect 'zap'; that is an ability"),
        (lambda unit: unit.activate("curse"), "unknown ability 'curse'; that is an effect"),
        (lambda unit: unit.world.spawn("curse"), "unknown actor 'curse'; that is an effect"),
        (lambda unit: unit.follow("unit"), "unknown priority list 'unit'; that is an actor"),
    ],
)
def test_the_error_says_what_the_name_is(call, message):
    _, unit = scene("[abilities.zap]\n[effects.curse]")
    with pytest.raises(gas.GasError, match=message):
        call(unit)


def test_a_pack_is_told_the_same():
    with pytest.raises(gas.ContentError, match="unknown effect 'zap'; that is an ability"):
        scene('[abilities.zap]\ntasks = [{ apply = "zap" }]')
