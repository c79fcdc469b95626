"""A tool that is given the wrong kind of thing says what it wanted."""

import pytest

import gas
from gas import authoring, explain, net, recipes, replay, sim, testing
from gas.bundled import bundled_pack

PACK = bundled_pack("starter")
CONTENT = gas.load(PACK)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda _: testing.run_scenario(PACK, "any"), "expected the result of gas.load"),
        (lambda _: testing.check_scenarios(PACK), "expected the result of gas.load"),
        (lambda _: authoring.explain_scenario(PACK, "any"), "expected the result of gas.load"),
        (lambda _: sim.check_simulations(PACK), "expected the result of gas.load"),
        (lambda _: authoring.check_packs(CONTENT), "expected the path"),
        (lambda _: testing.find_packs(CONTENT), "expected the path"),
        (lambda _: authoring.init_pack(None), "expected the path"),
        (lambda _: testing.Fight(CONTENT, host=[len]), "expected a dict of answers"),
        (lambda _: testing.check_determinism(CONTENT, print, 3), "expected a World"),
        (lambda world: testing.check_determinism(world, 3, print), "`step` must be a function"),
        (lambda world: testing.check_determinism(world, None, 3), "`step` must be a function"),
        (lambda world: world.trace().of("TagChange"), "expected a class of records"),
        (lambda _: gas.GameplayTagContainer(CONTENT), "expected `content.tags` first"),
        (lambda _: CONTENT.actors["maje"], "did you mean 'mage'"),
        (lambda _: gas.load({"effects": {"a": gas.GameplayAbility()}}), "belongs in `abilities`"),
        (lambda _: recipes.add_recipe("shields", None), "expected the path"),
        (lambda _: recipes.add_recipe(["shields"], "game"), "unknown recipe"),
        (lambda _: authoring.check(PACK, ignore=None), "unknown warning None"),
        (lambda world: net.Link(net.Server(world), net.Client(CONTENT), seed=[]), "the seed"),
        (lambda world: net.Server(world, identify={}), "`identify` must be a function"),
        (lambda world: net.Link(net.Client(CONTENT), net.Server(world)), "a Server, then a Client"),
        (lambda world: explain.timeline([], {world.spawn("mage"): "hero"}), "names by actor id"),
        (lambda _: replay.record(net.Client(CONTENT).world), "cannot be recorded"),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises(gas.GasError, match=message):
        call(gas.World(CONTENT))


@pytest.mark.parametrize(
    "call",
    [
        authoring.json_schema,
        lambda tasks: authoring.check(PACK, tasks=tasks),
        lambda tasks: authoring.check_packs(PACK, tasks=tasks),
        lambda tasks: authoring.PackWatcher(PACK, tasks=tasks),
        lambda tasks: testing.find_packs(PACK, tasks),
        lambda tasks: next(testing.run_scenarios(PACK, tasks=tasks)),
        lambda tasks: replay.Replay("fight.replay", tasks=tasks),
        lambda tasks: recipes.add_recipe("shields", "game", tasks),
    ],
)
def test_own_tasks_must_be_a_list_of_classes(call):
    with pytest.raises(gas.GasError, match="`tasks` must be a list"):
        call(3)


def test_forced_dice_and_a_recording_refuse_each_other():
    fight = testing.Fight(CONTENT)
    fight.force_dice(chance=True)
    with pytest.raises(gas.GasError, match="forced dice"):
        replay.record(fight)
    fight.force_dice()
    with replay.record(fight), pytest.raises(gas.GasError, match="during a recording"):
        fight.force_dice(chance=True)
