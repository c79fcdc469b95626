"""Random play over bad links ends with every client agreeing with the server."""

import random
from collections import Counter
from contextlib import suppress

import pytest

import gas
from tests.net.table import FRAME, Table, cue_log, encoded
from tests.state import play


def disturb(seat, dice):
    if seat.client.reason is not None:
        if dice.random() < 0.05:
            seat.connect()
    elif dice.random() < 0.01:
        seat.link.stall(dice.uniform(0.1, 1.5))
    elif dice.random() < 0.004:
        seat.link.close()


def ask(seat, dice):
    client = seat.client
    if client.connected and client.actors and dice.random() < 0.15:
        me, other = seat.me, dice.choice(seat.world.actors)
        ability = dice.choice(sorted(me.abilities) or ["channel"])
        calls = [lambda: client.activate(me, ability, other)] * 4
        calls += [
            lambda: client.release(me, ability),
            lambda: client.give_target(me, ability, other),
        ]
        with suppress(gas.GasError):
            dice.choice(calls)()


class Witness:
    """Rebuilds a world from what its listeners are told, and nothing else."""

    def __init__(self, world):
        self.world, self.values, self.tags, self.effects, self.runs = world, {}, {}, set(), set()
        self.cues = cue_log(world)
        world.on_record(self.hear)

    def hear(self, record):
        if isinstance(record, gas.AttributeChange):
            assert (
                self.values.get(key := (record.actor, record.attribute), record.old) == record.old
            )
            self.values[key] = record.new
        elif isinstance(record, gas.TagChange):
            self.tags[record.actor, record.tag] = record.new
        elif isinstance(record, gas.EffectChange) and record.id:
            note = self.effects.discard if record.kind == "ended" else self.effects.add
            note((record.actor, record.id, record.effect))
        elif isinstance(record, gas.AbilityChange) and record.kind in ("activated", "ended"):
            note = self.runs.discard if record.kind == "ended" else self.runs.add
            note((record.actor, record.id, record.ability))

    def check(self):
        assert self.values == {(actor, name): actor[name] for actor, name in self.values}
        assert self.tags == {(actor, tag): actor.tags.count(tag) for actor, tag in self.tags}
        assert self.effects == {(a, each.id, each.name) for a in self.world for each in a.effects}
        assert self.runs == {(a, each.id, each.name) for a in self.world for each in a.running}
        phases = Counter(phase for phase, _ in self.cues)
        cued = sum(a.stacks("burn") > 0 for a in self.world)
        cued += sum(a.is_running("fireball") for a in self.world)
        assert phases["start"] - phases["stop"] == cued


def play_badly(table, seed, frames, on_server):
    dice = random.Random(seed)
    for frame in range(frames):
        if frame % 60 == 0 and len(table.seats) < 3:
            line = {"latency": dice.uniform(0, 0.3), "jitter": dice.uniform(0, 0.08), "seed": seed}
            yield table.sit(f"player {frame}", **line)
        for seat in table.seats:
            disturb(seat, dice)
            ask(seat, dice)
        if dice.random() < 0.2:
            on_server(dice)
        table.run(FRAME)
    for seat in table.seats:
        if seat.client.reason is not None:
            seat.connect()
    table.run(2)
    assert [seat.client.reason for seat in table.seats] == [None] * 3
    table.freeze()


class NoTicks:
    """Random play that leaves time to the server."""

    def __init__(self, world):
        self._world = world

    def __getattr__(self, name):
        return (lambda seconds: None) if name == "tick" else getattr(self._world, name)


@pytest.mark.parametrize("seed", range(4))
def test_with_nothing_hidden_every_client_has_the_whole_state(seed):
    table = Table(play.CONTENT, host=play.HOST)
    table.world.spawn("ogre")

    def on_server(dice):
        play.step(NoTicks(table.world), dice.random())

    witnesses = [Witness(seat.world) for seat in play_badly(table, seed, 500, on_server)]
    for seat, witness in zip(table.seats, witnesses, strict=True):
        assert seat.world.now == table.world.now
        assert [actor.id for actor in seat.world] == [actor.id for actor in table.world]
        for actor in seat.world:
            viewer = "owner" if actor in seat.client.actors else "everyone"
            assert encoded(actor, viewer) == encoded(table.world[actor.id], viewer)
        witness.check()


def sight(actor, owner):
    """All that `rules.toml` lets a player see."""
    hidden = {"Luck", "hidden_curse", "deathmark", "State.Marked.ForDeath"}
    hidden |= set() if owner else {"Mana", "Cunning", "private_focus", "State.Aiming", "aim"}
    return (
        {name: value for name, value in actor.attributes.items() if name not in hidden},
        [tag for tag in actor.tags if tag not in hidden],
        [
            (e.name, e.stacks, e.remaining, e.source.id)
            for e in actor.effects
            if e.name not in hidden
        ],
        [run.name for run in actor.running if run.name not in hidden],
        owner and [actor.cooldown(name) for name in actor.abilities],
    )


@pytest.mark.parametrize("seed", range(3))
def test_with_secrets_every_client_agrees_on_all_that_it_may_see(seed):
    table = Table()
    table.world.spawn("mage")

    def on_server(dice):
        target, source = dice.choices(table.world.actors, k=2)
        target.apply_effect(dice.choice(sorted(table.world.content.effects)), source=source)
        source.set_base(dice.choice(["Mana", "Luck"]), dice.uniform(0, 200))

    for seat in list(play_badly(table, seed, 300, on_server)):
        for real in table.world:
            actor, owner = seat.world[real.id], real is seat.real
            assert sight(actor, owner) == sight(real, owner)
            assert not actor.stacks("hidden_curse") and "State.Marked" not in actor.tags
