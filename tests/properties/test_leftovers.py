"""What fails or ends leaves nothing behind."""

import random
from contextlib import suppress

import pytest

import gas
from gas import limits
from tests.model.packs import ATTRIBUTES
from tests.properties.games import Game, seeds


class Failure(Exception):
    pass


def fail_partway(game, rng, monkeypatch):
    """Make some calls within one operation. Each may run out of steps, and then the whole fails."""

    def doomed():
        for step in game.steps(3):
            if step[0] not in ("tick", "turn"):
                game.play(step)
        raise Failure

    actors = dict(game.actors)
    with monkeypatch.context() as patch, pytest.raises((Failure, gas.GasError)):
        patch.setattr(limits, "STEPS", rng.choice([1, 2, 4, 8, limits.STEPS]))
        game.world._kernel.operate(doomed)
    game.actors = actors
    game.redraw()


@seeds
def test_a_failed_operation_changes_nothing_now_or_later(seed, monkeypatch):
    calm, troubled, rng = Game(seed), Game(seed), random.Random(seed)
    for step in calm.steps(60):
        fail_partway(troubled, rng, monkeypatch)
        assert troubled.world.checksum() == calm.world.checksum()
        assert troubled.play(step) == calm.play(step)
    assert troubled.observe() == calm.observe() and troubled.trace == calm.trace


@seeds
def test_a_call_that_runs_out_of_steps_changes_nothing(seed, monkeypatch):
    game, rng = Game(seed), random.Random(seed)
    game.listener = None
    # A timer that a call makes due at once is an operation of its own, so none is fired here.
    for step in game.steps(80):
        before = game.world.checksum(), len(game.trace), game.observe()
        if step[0] in ("tick", "turn", "spawn"):
            game.play(step)
            continue
        with monkeypatch.context() as patch:
            patch.setattr(limits, "STEPS", rng.choice([0, 1, 2, 4, limits.STEPS]))
            patch.setattr(type(game.world._kernel), "run_timers", lambda sim, end: None)
            failed = game.play(step) == "error"
        if failed:
            assert (game.world.checksum(), len(game.trace), game.observe()) == before


def add_seal(pack):
    """Nothing new starts on an actor that is `Sealed`, so even effects that renew can be ended."""
    pack["tags"]["Sealed"] = ""
    unsealed = "not has(owner, 'Sealed')"
    for rule in (*pack["effects"].values(), *pack["abilities"].values()):
        rule["if"] = unsealed
        for trigger in rule.get("triggers", ()):
            trigger["do"] = [{"if": unsealed, "do": trigger["do"]}]
    for task in spawn_tasks(pack):  # Or ending one actor's effects could bring the next actor.
        task["if"] = unsealed


def spawn_tasks(part):
    if isinstance(part, dict) and "spawn" in part:
        yield part
    elif isinstance(part, dict | list):
        for each in part.values() if isinstance(part, dict) else part:
            yield from spawn_tasks(each)


@seeds
def test_removing_every_effect_leaves_no_tag_modifier_timer_or_cue(seed, monkeypatch):
    game = Game(seed, add_seal, builds=False)
    game.play_on(60)
    world, game.listener = game.world, None
    monkeypatch.undo()  # Ending 30 effects that hear one another end passes the lowered limits.
    for _ in range(3):  # Ending one thing may fail while another lasts.
        for actor in world:
            game.play(("set_base", actor.id, "Fuse", 1))
            if "Sealed" not in actor.tags:
                game.play(("add_tag", actor.id, "Sealed"))
            for name in actor.abilities:
                with suppress(gas.GasError):
                    while actor.revoke_ability(name):
                        pass
            for name in game.pack["effects"]:
                game.play(("remove", actor.id, name, None))
    for actor in world:
        for tag, count in list(actor._loose.items()):
            if tag != "Sealed":
                actor.tags.remove(tag, count)
        actor.set_clock_rate(1)
    # Only cooldowns are left to run out, and they hold nothing but their shared tag.
    assert {type(timer).__name__ for timer in world._kernel.schedule} <= {"Cooldown"}
    world.tick(6)
    for actor in world:
        actor.advance_clock("turn", 6)
        assert (actor.effects, actor.running, list(actor.tags)) == ((), (), ["Sealed"])
        assert actor.clock_rate == 1 and not actor.abilities
        for name in ATTRIBUTES:
            assert actor[name] == actor.base(name)
    assert not list(world._kernel.schedule) and not any(game.cues.values())
    assert not any(world._kernel._hooks.values())
