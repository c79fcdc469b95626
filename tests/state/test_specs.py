import copy
import json

import pytest

import gas

RULES = """
attribute_sets.Body = { Health = 100, Power = 10 }
actors.unit = { attribute_sets = ["Body"] }

[effects.arrow]
vars = { damage = "source.Power * level", spare = 0, ally = "source" }
modifiers = [{ attribute = "Health", add = "-damage" }]

[effects.venom]
duration = 5
modifiers = [{ attribute = "Power", add = "-source.Power / 4" }]
"""
CONTENT = gas.loads(RULES)


def volley():
    """Two shots are in flight, and their archer is gone."""
    world = gas.World(CONTENT)
    archer, _ = world.spawn("unit", {"Power": 20}), world.spawn("unit")
    shots = {"a": archer.make_spec("arrow", level=2), "b": archer.make_spec("venom")}
    archer.set_base("Power", 8)
    world.despawn(archer)
    return world, shots


def land(world, shots):
    for shot in shots.values():
        world[2].apply_effect(shot)
    return world[2]["Health"], world[2]["Power"]


def test_shots_in_flight_are_saved_with_their_despawned_source(tmp_path):
    world, shots = volley()
    world.save(tmp_path / "slot", specs=shots)
    loaded = gas.World.load(tmp_path / "slot", CONTENT)
    assert loaded.checksum() == world.checksum()
    assert loaded.specs["a"].source is loaded.specs["b"].source is loaded.specs["a"].params["ally"]
    assert land(loaded, loaded.specs) == land(world, shots) == (60, 8)
    assert loaded.checksum() == world.checksum()


def test_a_living_source_is_the_loaded_worlds_own_actor():
    world, _ = volley()
    data = json.loads(json.dumps(world.to_data({"own": world[2].make_spec("arrow")})))
    loaded = gas.World.from_data(data, CONTENT)
    assert loaded.specs["own"].source is loaded[2]
    assert gas.World.from_data(world.to_data(), CONTENT).specs == {}


def test_saved_specs_follow_redirects_and_are_dropped_only_on_request():
    world, shots = volley()
    data, renamed = world.to_data(shots), RULES.replace("arrow", "bolt")
    loaded = gas.World.from_data(data, gas.loads(renamed, 'redirects.arrow = "bolt"'))
    assert land(loaded, loaded.specs) == (60, 8)

    with pytest.raises(gas.GasError, match="does not define: effect 'arrow'"):
        gas.World.from_data(data, gas.loads(renamed))
    assert list(gas.World.from_data(data, gas.loads(renamed), drop_missing=True).specs) == ["b"]


def test_a_shot_lands_after_a_reload_took_one_of_its_vars_away():
    world, shots = volley()
    world.reload(gas.loads(RULES.replace("spare = 0, ", "")))
    assert land(world, shots) == (60, 8)
    with pytest.raises(gas.GasError, match="unknown param 'spare'"):
        world[2].apply_effect(shots["a"], params={"spare": 1})


def test_a_held_spec_follows_the_redirects_of_each_reload():
    world, shots = volley()
    world.reload(gas.loads(RULES.replace("arrow", "bolt"), 'redirects.arrow = "bolt"'))
    before = world.snapshot()
    world.reload(gas.loads(RULES.replace("arrow", "dart"), 'redirects.bolt = "dart"'))
    assert world.to_data(shots)["specs"]["a"]["effect"] == "dart"
    assert land(world, shots) == (60, 8)
    world.restore(before)
    world.reload(gas.loads(RULES.replace("arrow", "dart"), 'redirects.bolt = "dart"'))
    assert land(world, shots) == (60, 8)


def test_a_held_spec_follows_redirects_in_its_params():
    rules = (
        RULES
        + """
[effects.flask]
vars = { payload = "'venom'" }
on_apply = [{ apply = "payload" }]
"""
    )
    world = gas.World(gas.loads(rules))
    unit = world.spawn("unit")
    flask = unit.make_spec("flask")
    world.reload(gas.loads(rules.replace("venom", "toxin"), 'redirects.venom = "toxin"'))
    victim = world.spawn("unit")
    victim.apply_effect(flask)
    assert victim.stacks("toxin") == 1


def test_a_spec_is_copied_along_with_its_world():
    world, _ = volley()
    twin, shots = copy.deepcopy((world, {"own": world[2].make_spec("arrow")}))
    assert (land(twin, shots), world[2]["Health"]) == ((90, 10), 100)


def test_what_is_not_a_spec_of_this_world_is_refused():
    (world, shots), (_, foreign) = volley(), volley()
    for specs, message in [
        ([shots["a"]], "specs must be a dict"),
        ({1: shots["a"]}, "must be text"),
        ({"a": "arrow"}, "must come from make_spec"),
        (foreign, "belongs to another world"),
    ]:
        with pytest.raises(gas.GasError, match=message):
            world.to_data(specs)


@pytest.mark.parametrize("damage", [{"source": 9}, {"level": "high"}, {"effect": "nothing"}])
def test_a_damaged_spec_is_refused(damage):
    world, shots = volley()
    data = world.to_data(shots)
    data["specs"]["a"] |= damage
    with pytest.raises(gas.GasError):
        gas.World.from_data(data, CONTENT)
