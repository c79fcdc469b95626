"""A field of state needs only its declaration."""

from __future__ import annotations

import subprocess
import sys

import pytest

import gas
from gas.engine.abilities.branches import Wait
from gas.engine.core.fields import (
    CLASSES,
    REQUIRED,
    Reading,
    Ref,
    Values,
    declarations,
    saved,
    stateful,
)
from gas.engine.core.journal import EMPTY, Transient
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.effects.rules import EffectRule
from gas.engine.time.flicks import SECOND
from gas.state import Encoder
from gas.state.declarations import record_of, shape_of
from gas.state.generate import reader_of, writers_for
from tests.state.game import CONTENT, fight, patched

ENGINE = [cls for cls in CLASSES if cls.__module__.startswith("gas.engine.")]


def subclasses(cls):
    return {cls}.union(*map(subclasses, cls.__subclasses__()))


def test_every_slot_of_the_state_is_declared():
    # Making a class with slots leaves its first draft behind, until the collector runs.
    for cls in subclasses(Transient) - {Transient}:
        module = sys.modules[cls.__module__]
        if cls.__module__.startswith("gas.engine.") and vars(module).get(cls.__name__) is cls:
            assert cls in CLASSES, f"{cls.__name__} needs @stateful()"
            slots = {name for each in cls.__mro__ for name in vars(each).get("__slots__", ())}
            assert slots - {"__weakref__"} <= declarations(cls).keys()
            assert not hasattr(cls(), "__dict__")


@pytest.mark.parametrize("cls", ENGINE, ids=lambda cls: cls.__name__)
def test_every_declaration_can_be_saved_checked_and_read(cls):
    assert writers_for("owner", False)[cls] and shape_of(cls) and reader_of(cls)
    keys = record_of(cls).keys
    assert len({key.name for key in keys}) == len(keys)
    # A client that is sent some of an object must be able to fill in the rest.
    seen_by = {
        key.visible_to for key in keys if key.default is REQUIRED and key.field not in ("id", "age")
    }
    assert len(seen_by) <= 1


def test_importing_gas_generates_no_code():
    script = "import gas.state.declarations as d; print(d.record_of.cache_info().currsize)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "0\n", done.stderr


@stateful("charm")
class Charm(Wait):
    """A kind of wait that `gas.state` has never heard of."""

    curse: EffectRule | None = saved(None, visible_to="everyone")
    pulses: tuple[Reading, ...] = saved((), visible_to="owner")
    follows: dict[str, tuple[Ref[ActiveEffect], ...]] = saved(EMPTY, visible_to="owner")
    secret: Values = saved(EMPTY)


def charmed():
    world, mage, ogre = fight()
    state = world.to_data()
    state["world"]["actors"][0]["runs"][0]["branches"][0]["pause"] |= {
        "kind": "charm",
        "curse": "ward",
        "pulses": [2 * SECOND],
        "follows": {"foe": [[2, 1], [2, 2]]},
        "secret": {"who": {"actor": 2}},
    }
    return gas.World.from_data(state, CONTENT)


def charm_of(actor):
    return actor._runs[0].branches[0].pause


def test_a_new_class_is_loaded_and_saved_by_its_declarations():
    world = charmed()
    charm = charm_of(gas.World.from_data(world.to_data(), CONTENT)[1])
    assert (type(charm), charm.curse.name, charm.pulses) == (Charm, "ward", (2 * SECOND,))
    assert [each.rule.name for each in charm.follows["foe"]] == ["burn", "ward"]
    assert charm.secret["who"].kind == "ogre" and world.checksum() != fight()[0].checksum()


def test_its_names_follow_redirects_and_its_readings_follow_the_clock():
    edit = ("ward", "aegis", "cooldown = 5", 'cooldown = 5\nclock = "turn"')
    content = patched(*edit, add='[clocks.turn]\n[redirects]\nward = "aegis"')
    charm = charm_of(gas.World.from_data(charmed().to_data(), content)[1])
    assert (charm.curse.name, charm.pulses) == ("aegis", (0.75 * SECOND,))


def test_a_reference_to_what_has_ended_is_dropped():
    world = charmed()
    world[2].remove_effect("burn")
    charm = charm_of(gas.World.from_data(world.to_data(), CONTENT)[1])
    assert [each.rule.name for each in charm.follows["foe"]] == ["ward"]


@pytest.mark.parametrize(
    "viewer, keys", [("everyone", {"curse"}), ("owner", {"curse", "pulses", "follows"})]
)
def test_a_field_is_hidden_from_clients_until_it_is_declared_visible(viewer, keys):
    pause = Encoder(viewer).actor(charmed()[1])["runs"][0]["branches"][0]["pause"]
    assert pause.keys() & {"curse", "pulses", "follows", "secret"} == keys


def test_a_misshapen_field_is_refused_with_its_place():
    data = charmed().to_data()
    data["world"]["actors"][0]["runs"][0]["branches"][0]["pause"]["pulses"] = ["soon"]
    with pytest.raises(gas.GasError, match=r"pause.pulses\[0\]: expected a whole number"):
        gas.World.from_data(data, CONTENT)


BUFFS = """
attribute_sets.Body = { Power = 10 }
effects.might = { duration = 10, modifiers = [{ attribute = "Power", add = 5 }] }
effects.rage = { duration = 10, stacking = { limit = 3 } }
abilities.roar = { tasks = [{ apply = "might" }] }
actors.orc = { attribute_sets = ["Body"], abilities = ["roar"] }
"""


def test_a_simple_buff_has_no_room_for_what_it_does_not_use():
    world = gas.World(gas.loads(BUFFS))
    orc = world.spawn("orc")
    orc.apply_effect("might")
    orc.apply_effect("might", level=2)
    orc.activate("roar")
    orc.apply_effect("rage")
    for each in (world, gas.World.from_data(world.to_data(), world.content)):
        *mights, rage = each[orc.id]._effects
        assert [vars(might) for might in mights] == [{}, {}, {}]
        assert max(map(sys.getsizeof, mights)) < sys.getsizeof(rage)


def test_a_simple_buff_keeps_its_handle_when_a_patch_gives_it_more_to_do():
    world = gas.World(gas.loads(BUFFS))
    orc = world.spawn("orc")
    might = orc.apply_effect("might", level=2)
    world.reload(gas.loads(BUFFS.replace("might = {", "might = { rate = 2, stacking.limit = 3,")))
    snapshot = world.snapshot()
    orc.apply_effect("might", level=2)
    world.tick(1)
    assert (might.stacks, might.level, might.remaining, orc["Power"]) == (2, 2, 8, 20)
    world.restore(snapshot)
    assert (might.stacks, might.remaining, orc["Power"]) == (1, 10, 15)
