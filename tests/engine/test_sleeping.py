"""A periodic effect with nothing to do sleeps, and nothing can tell."""

import os
import random
from functools import partial

import pytest

import gas
from gas.engine.tooling import kernel_of

RUNS = int(os.environ.get("GAS_FUZZ_RUNS", 30))
DAY = 86_400

RULES = """
[tags]
"State.Blessed" = ""
"State.Asleep" = ""
"Cue.Heal" = ""

[attribute_sets.Stats]
MaxHealth = 20
Health = { initial = "MaxHealth", min = 0, max = "MaxHealth" }
Mana = { initial = 5, min = 0, max = "8 if has(owner, 'State.Blessed') else 5" }
Power = 0
Pulse = 1
Seen = 0
Healing = { meta = "Event.Heal" }

[attribute_sets.Extra]
Rage = { initial = 2, min = 0 }

[events."Event.Heal"]
params = ["amount"]
do = [
  "restored = min(event.amount, target.MaxHealth - target.Health)",
  { cue = "Cue.Heal", magnitude = "restored", if = "restored > 0" },
  "target.Health += event.amount",
]

[effects.regen]
duration = "infinite"
period = 0.5
active_while = { none = ["State.Asleep"] }
tick_modifiers = [{ attribute = "Health", add = 4 }, { attribute = "Mana", add = 2 }]

[effects.mend]
duration = 6.2
period = 0.5
partial_tick = true
stacking = { limit = 3, expire = "each" }
tick_modifiers = [{ attribute = "Healing", add = "stacks - 1" }]

[effects.drain]
duration = 9
period = "owner.Pulse"
clock = "world"
vars = { extra = 0 }
tick_modifiers = [{ attribute = "Mana", add = "1 - level - extra - source.Power" }]

[effects.trickle]
duration = "infinite"
period = 1
rate = "owner.Pulse"
partial_tick = "always"
active_while = { none = ["State.Asleep"] }
tick_modifiers = [{ attribute = "Health", add = 3 }]

[effects.calm]
duration = "infinite"
period = 0.25
on_tick = [
  { if = "has_attribute(owner, 'Rage')", do = ["owner.Rage -= 1"] },
  { apply = "top_up", if = "has(source, 'State.Blessed')" },
]

[effects.top_up]
blocked_by = ["State.Asleep"]
modifiers = [{ attribute = "Mana", add = 1 }]

[effects.late]
duration = 8
period = 0.5
tick_modifiers = [{ attribute = "Mana", add = "-1 if elapsed > 5 else 0" }]

[effects.gnaw]
duration = 4
period = 2
tick_modifiers = [{ attribute = "Health", add = -5 }]
on_tick = ["owner.Seen += sum(e.ticks + e.next_tick for e in instances(owner, 'regen'))"]
on_end = ["owner.Health -= 5"]

[effects.vigor]
duration = 3
modifiers = [{ attribute = "MaxHealth", add = 10 }]

[effects.pinned]
duration = 3
modifiers = [{ attribute = "Mana", override = 3 }, { attribute = "Power", override = 0 }]

[effects.echo]
duration = 12
period = 0.5
tick_modifiers = [{ attribute = "Seen", add = "spare(source) + stacks(owner, 'mend')" }]

[formulas.spare]
params = ["who"]
value = "base(who, 'Power') + (1 if who.Health < 5 else 0)"

[effects.blessing]
duration = 2.5
grants = ["State.Blessed"]

[effects.nap]
duration = 3
grants = ["State.Asleep"]

[effects.freeze]
duration = 1
clock_rate = 0

[effects.stutter]
duration = 6
period = 0.5
clock = "world"
on_tick = [{ apply = "freeze", if = "this.ticks % 4 == 1" }]

[actors.unit]
attribute_sets = ["Stats"]

[actors.hero]
extends = "unit"
effects = ["regen"]
"""
CONTENT = gas.loads(RULES)
PATCHED = gas.loads(RULES.replace('"Health", add = 4', '"Health", add = -1'))
EFFECTS = [name for name in CONTENT.pack.effects if name != "top_up"]


def asleep(world):
    effects = (effect for actor in world for effect in actor._effects)
    return [each.rule.name for each in effects if getattr(each, "alarm", None)]


def timers_fired(world, seconds):
    """How many instants in the next `seconds` have something due."""
    kernel, count = kernel_of(world), 0
    end = kernel.now + seconds * 705_600_000
    while (due := kernel.schedule.soonest()) <= end:
        kernel.advance(due, 0.0)
        count += 1
    kernel.advance(end, 0.0)
    return count


def test_a_month_of_regeneration_with_nothing_to_fill_takes_a_few_ticks():
    world = gas.World(CONTENT)
    hero = world.spawn("hero", {"Health": 8})
    hero.on_attribute("Health", lambda change: None)
    assert timers_fired(world, 30 * DAY) == 4
    assert (hero["Health"], hero.effects[0].ticks, hero.effects[0].next_tick) == (20, 5184000, 0.5)

    world.tick(0.2)
    hero.set_base("Health", 1)
    world.tick(0.3)
    assert (hero["Health"], hero.effects[0].ticks) == (5, 5184001)


def test_a_month_offline():
    world = gas.World(CONTENT)
    exported = world.export_actor(world.spawn("hero", {"Health": 8}))
    hero = world.import_actor(exported, elapsed=30 * DAY + 0.25)
    assert (hero["Health"], hero.effects[0].ticks, hero.effects[0].next_tick) == (20, 5184000, 0.25)


@pytest.mark.parametrize("name", ["regen", "mend", "drain", "trickle", "calm", "echo"])
def test_these_sleep(name):
    world = gas.World(CONTENT)
    world.spawn("unit").apply_effect(name)
    world.tick(2)
    assert asleep(world) == [name]


@pytest.mark.parametrize(
    "tick",
    [
        '"owner.Mana += now * 0"',
        '"owner.Mana += this.ticks"',
        '"owner.Mana += sum(each.Power for each in actors())"',
        '"owner.Mana += ask()"',
        '"owner.Mana += later()"',
        '{ emit = "Event.Heard" }',
        '{ emit = "Event.Awaited" }',
        '{ remove = "nap" }',
    ],
)
def test_a_tick_that_depends_on_what_cannot_be_watched_stays_awake(tick):
    more = f"""
    [host.ask]
    returns = "number"
    default = 0
    [formulas.later]
    value = "1 if now > 100 else 0"
    [events."Event.Awaited"]
    [abilities.listen]
    tasks = [{{ wait = {{ event = "Event.Awaited" }} }}]
    [events."Event.Heard"]
    [effects.ear]
    duration = 1
    triggers = [{{ after = "Event.Heard", as = "world", do = ["owner.Seen += 1"] }}]
    [effects.idle]
    duration = "infinite"
    period = 1
    on_tick = [{tick}]
    """
    world = gas.World(gas.loads(RULES, more))
    world.spawn("unit").apply_effect("idle")
    assert timers_fired(world, 5) == 5


def test_a_listener_that_comes_later_hears_the_next_tick_even_after_a_restore():
    world = gas.World(CONTENT)
    hero, heard = world.spawn("hero"), []
    world.tick(1.2)
    earlier = world.snapshot()
    world.tick(100)
    hero.on_effect(lambda change: heard.append(change.time))
    world.restore(earlier)
    world.tick(1)
    assert heard == [1.5, 2]


class Game:
    """Plays one seed. Two that play the same seed make the same calls."""

    def __init__(self, seed, sleeps):
        self.dice, self.sleeps = random.Random(seed), sleeps
        self.seen, self.subscriptions, self.snapshots = [], [], []
        self.adopt(gas.World(CONTENT, seed))
        for kind in ("hero", "hero", "unit"):
            self.world.spawn(kind)

    def adopt(self, world):
        self.world, self.snapshots = world, []
        kernel_of(world).may_sleep = self.sleeps

    def beats(self):
        effects = (each for actor in self.world for each in actor.effects)
        return [(each.name, each.ticks, each.next_tick, each.period) for each in effects]

    def hear(self, record):
        """A listener sees the world part-way through an instant."""
        self.seen.append((type(record), record.time, self.beats(), self.world.checksum()))
        if self.dice.random() < 0.1 and not self.world._kernel.previewing:
            self.snapshots.append(self.world.snapshot())

    def listen(self, actor):
        on = self.dice.choice([actor, self.world])
        subscribe = self.dice.choice(
            [
                *[partial(on.on_attribute, "Health")] * 4,
                on.on_effect,
                partial(on.on_event, "Event.Heal"),
                partial(self.world.on_cue, "Cue.Heal"),
            ]
        )
        self.subscriptions.append(subscribe(self.hear))

    def stop_listening(self):
        while self.subscriptions:
            self.subscriptions.pop().cancel()

    def preview(self, actor):
        with self.world.preview() as trace:
            actor.set_base("Mana", 1)
            self.world.tick(1)
            self.seen.append((len(trace), self.beats()))

    def fail(self, actor):
        with pytest.raises(ZeroDivisionError), self.world.batch():
            actor.set_base("Health", 1)
            actor.remove_effect("regen")
            raise ZeroDivisionError

    def change_effect(self, actor):
        for effect in self.dice.sample(actor.effects, min(len(actor.effects), 1)):
            changes = [partial(effect.set_level, self.dice.choice([1, 2]))]
            changes.append(partial(actor.remove_effect, effect))
            if effect.name == "drain":
                changes.append(partial(effect.set_var, "extra", self.dice.choice([0, 1])))
            if effect.name in ("drain", "mend"):
                changes.append(partial(effect.retime, self.dice.choice([0.3, 1, 7])))
            self.dice.choice(changes)()
            self.seen.append(effect.ticks)

    def replace(self, actor):
        exported = self.world.export_actor(actor)
        self.world.despawn(actor)
        self.world.import_actor(exported, elapsed=self.dice.choice([0, 2.25, 20]))

    def step(self):
        world, pick = self.world, self.dice.choice
        actor, other = pick(world.actors), pick(world.actors)
        actions = [
            *[lambda: world.tick(pick([0, 0.25, 0.5, 1, 1, 2, 3.1, 7]))] * 14,
            *[lambda: actor.apply_effect(pick(EFFECTS), source=other)] * 9,
            *[lambda: actor.set_base(pick(["Health", "Mana"]), pick([1, 4, 19]))] * 2,
            lambda: actor.set_base("Power", pick([0, 0, 1])),
            lambda: actor.set_base("Pulse", pick([1, 0.5, 1.7])),
            lambda: actor.set_clock_rate(pick([1, 1, 0, 2, 0.3, 1.1])),
            lambda: pick([actor.add_attribute_set, actor.remove_attribute_set])("Extra"),
            *[lambda: self.change_effect(actor)] * 2,
            lambda: self.listen(actor),
            self.stop_listening,
            lambda: self.snapshots.append(world.snapshot()),
            lambda: self.snapshots and world.restore(pick(self.snapshots)),
            lambda: pick([self.preview, self.fail, self.replace])(actor),
            lambda: pick([self.load, self.reload, self.beats, self.beats])(),
        ]
        pick(actions)()
        self.seen.append((self.beats(), self.world.checksum()))

    def load(self):
        self.adopt(gas.World.from_data(self.world.to_data(), self.world.content))

    def reload(self):
        self.world.reload(self.dice.choice([CONTENT, CONTENT, PATCHED]))


@pytest.mark.parametrize("seed", range(RUNS))
def test_a_world_that_sleeps_is_the_same_as_one_that_does_not(seed):
    sleeper, awake = Game(seed, True), Game(seed, False)
    for game in (sleeper, awake) * (seed % 2):
        for _ in range(3):  # Enough that checksums follow the journal.
            game.world.spawn("hero")
    slept = False
    for _ in range(120):
        sleeper.step()
        awake.step()
        assert sleeper.seen == awake.seen
        sleeper.seen, awake.seen = [], []
        slept |= bool(asleep(sleeper.world))
    assert sleeper.world.to_data() == awake.world.to_data()
    assert slept and not asleep(awake.world)
