"""Saving, reloading, rolling back and replaying make no difference to what happens next."""

import copy
import random
from contextlib import suppress

import gas
from gas import replay
from gas.replay.arguments import rules_text, written_rules
from gas.replay.facts import fact_of
from gas.state import checksum, encode_world
from tests.differential.compare import assert_same
from tests.differential.packs import content_for, seeds
from tests.differential.player import Hoarder, Player, host_for, through_json
from tests.observers import Observers
from tests.state.play import Linger, run_on

STEPS = 80
UNUSED = {"tags": {"Unused": ""}}


def loaded_again(content, *more):
    return gas.load(written_rules(rules_text(content)), *more, tasks=[Linger])


def played(player, seed):
    """The outcome of a step, the records that it made, and the state after it."""
    records = []
    with player.world.on_record(records.append):
        outcome = player.step(seed)
    player.glows.check()
    return type(outcome) is bool and outcome, [*map(fact_of, records)], state_of(player)


def state_of(player):
    kernel = player.world._kernel
    assert player.world.checksum() == checksum(kernel)  # The first reads only what has changed.
    return encode_world(kernel), checksum(kernel)


def detour(player, dice, same):
    """Wander among snapshots, and come back."""
    marks = [(player.mark(), state_of(player))]
    for _ in range(dice.randint(1, 20)):
        roll = dice.random()
        if roll < 0.1:
            marks.append((player.mark(), state_of(player)))
        elif roll < 0.2:
            mark, state = dice.choice(marks)
            player.return_to(mark)
            assert_same(state_of(player), state)
        elif roll < 0.23:
            player.world.reload(same)
        elif roll < 0.26:
            del marks[1:2]
        else:
            player.step(dice.random())
    player.return_to(marks[0][0])


def shake(player, dice, same):
    """Save and load, reload, or take a detour."""
    match dice.randrange(3):
        case 0:
            data = through_json(player.world.to_data(player.specs))
            player.adopt(gas.World.from_data(data, same, host_for(same)))
        case 1:
            assert player.world.reload(dice.choice([player.world.content, same])) == ()
        case 2:
            detour(player, dice, same)


@seeds
def test_a_world_that_is_saved_reloaded_and_rolled_back_goes_on_as_one_left_alone(seed):
    content, dice = content_for(seed), random.Random(seed)
    same, held = loaded_again(content), []
    calm, shaken = Player.start(content, seed), Player.start(content, seed)
    for _ in range(STEPS):
        roll, step = dice.random(), dice.random()
        if roll < 0.24:
            shake(shaken, dice, same)
        elif roll < 0.27:
            held.append(shaken.mark())
        assert_same(state_of(shaken), state_of(calm))
        assert_same(played(shaken, step), played(calm, step))


@seeds
def test_a_world_goes_on_the_same_however_it_is_observed(seed):
    """Unobserved, it runs other code and lets idle effects sleep, and must be saved as if not."""
    content, dice, observers = content_for(seed), random.Random(seed), Observers(seed)
    traced, *others = (Player.start(content, seed, listens=False) for _ in range(4))
    unseen, glimpsed, shaken = others
    traced.world.trace()
    for _ in range(STEPS):
        observers.change(glimpsed.world)
        if dice.random() < 0.3:
            shake(shaken, dice, content)
        step = dice.random()
        outcomes = {
            type(each := player.step(step)) is bool and each for player in (traced, *others)
        }
        expected = state_of(traced)
        for player in others if dice.random() < 0.2 else others[1:]:  # Asking is observing too.
            assert_same(state_of(player), expected)
        assert len(outcomes) == 1
    assert_same(state_of(unseen), expected)


@seeds
def test_a_replay_of_any_play_has_no_divergence(seed, tmp_path):
    content, dice = content_for(seed), random.Random(seed)
    player, marks = Hoarder.start(content, seed, listens=seed % 4), []

    def play(steps):
        for _ in range(steps):
            roll = dice.random()
            if roll < 0.03:
                marks.append(player.mark())
            elif roll < 0.07 and marks:
                with suppress(gas.GasError):  # It may reload, which may fail.
                    player.return_to(dice.choice(marks))
            elif roll < 0.1:
                player.on_hearing = lambda: marks.append(player.mark())
            elif roll < 0.12:
                with suppress(gas.GasError):
                    player.world.reload(loaded_again(content, *dice.choice([(), (UNUSED,)])))
            else:
                player.step(dice.random())

    play(dice.choice([0, 30]))
    with replay.record(player.world, tmp_path / "fight.replay"):
        play(STEPS)
    again = replay.Replay(tmp_path / "fight.replay", tasks=[Linger])
    assert again.play() is None
    assert again.world.checksum() == player.world.checksum()


@seeds
def test_a_save_or_snapshot_from_a_listener_goes_on_as_the_original_does(seed):
    content, dice = content_for(seed), random.Random(seed)
    player = Player.start(content, seed)
    world, moments = player.world, []
    for _ in range(STEPS // 8):
        for _ in range(8):
            player.step(dice.random())
        goal = world.now + 1
        player.on_hearing = lambda: moments.append((world.snapshot(), world.to_data()))
        run_on(world)
        player.on_hearing, expected = None, encode_world(world._kernel)
        while moments:
            snapshot, data = moments.pop()
            world.restore(snapshot)
            for each in (world, gas.World.from_data(data, content, host_for(content))):
                with suppress(gas.GasError):
                    each.advance_to(goal)
                assert_same(encode_world(each._kernel), expected)
            player.glows.check()


@seeds
def test_an_exported_actor_goes_on_the_same_whenever_it_arrives(seed):
    content, dice = content_for(seed), random.Random(seed)
    player = Player.start(content, seed)
    for _ in range(STEPS):
        player.step(dice.random())
    for actor in player.world:
        data, stories = through_json(player.world.export_actor(actor)), []
        for age in (player.world.now, 1000.5):
            world = gas.World(content, host=host_for(content))
            world.tick(age)
            with suppress(gas.GasError):
                story = [sight(arrived := world.import_actor(data))]
                run_on(world, 3)
                stories.append([*story, sight(arrived), *map(sight, copy.deepcopy(world.actors))])
        assert stories[:1] == stories[1:]


def sight(actor):
    """All but `Tally`, which reads the time."""
    return (
        {name: value for name, value in actor.attributes.items() if name != "Tally"},
        list(actor.tags),
        [(each.name, each.stacks, round(each.remaining, 5)) for each in actor.effects],
        [each.name for each in actor.running],
    )


@seeds
def test_an_edit_that_nothing_uses_changes_nothing(seed):
    content, dice = content_for(seed), random.Random(seed)
    player, edited = Player.start(content, seed), loaded_again(content, UNUSED)
    for _ in range(8):
        for _ in range(STEPS // 8):
            player.step(dice.random())
        if not any(map(is_stirred_by_any_edit, player.world)):
            try:
                loaded = gas.World.from_data(player.world.to_data(), edited, host_for(content))
            except gas.GasError as error:
                # A failed timer left a rule that contradicts itself, and any edit wakes it.
                assert "conditions keep switching" in str(error)
                continue
            assert loaded.adjustments == ()
            assert_same(encode_world(loaded._kernel), encode_world(player.world._kernel))


def is_stirred_by_any_edit(actor):
    """Idle passives, polled presses and priority lists try again. Auras forget the despawned."""
    passives = [name for name, each in actor._standby.items() if each.rule.allowed]
    inside = [member for each in actor._effects if each.aura for member in each.aura.inside]
    is_calm = all(map(actor.is_running, passives)) and all(each.alive for each in inside)
    is_polling = actor._buffer and actor._buffer.retry_at is not None
    return actor.following or is_polling or not is_calm
