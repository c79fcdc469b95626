"""A trigger may despawn an actor in the middle of anything that the actor is doing."""

import copy
import itertools

import gas
from tests.scene import content, ends, scene

BUSY = """
[effects.buff]
duration = 3
period = 1
tick_on_apply = true
stacking = { limit = 2, on_overflow = [{ emit = "Ping" }] }
grants = ["Buffed", "Wet"]
abilities = ["aura", "riposte"]
cues = ["Cue.Glow"]
clock_rate = 0.5
removes = "mark"
modifiers = [{ attribute = "Vigor", add = "target.Gold + 1" }, { attribute = "Armor", add = 1 }]
tick_modifiers = [{ attribute = "Health", add = -1 }, { attribute = "Mana", add = -1 }]
on_apply = [{ apply = "mark", bound = true }]

[effects.mark]
duration = "infinite"
grants = ["Dry"]

[abilities.aura]
passive = true
tasks = [{ apply = "mark", bound = true }]

[abilities.riposte]
activated_by = ["Harm"]
cooldown = 1

[montages.swing]
length = 60
windows = [{ name = "hit", frames = [0, 30], grants = ["Dashing"], effects = ["mark"] }]

[abilities.cast]
cost = { Mana = 5, Health = 1 }
cooldown = [0.1, { time = 0.1, tag = "Cooldown.Global" }]
instancing = "retrigger"
grants = ["Busy"]
tasks = [
  { apply = "buff", bound = true },
  { emit = "Harm", params = { amount = 1 } },
  { parallel = [[{ play = "swing" }], [{ wait = { event = "Ping", time = 1 } }]] },
]

[commands.Cast]

[movesets.moves]
routes = [{ command = "Cast", to = "cast" }]

[actors.victim]
extends = "unit"
abilities = ["cast"]
effects = ["mark", "buff"]
grants = ["Team", "Size.Big"]
moveset = "moves"

[effects.reaper]
duration = "infinite"
params = ["left"]
triggers = [
  { as = "world", do = ["left -= 1", { despawn = "event.target", if = "left == 0" }], before = [
    "Harm", "Gas.Effect.Applied", "Gas.Ability.Started", "Gas.Attribute.Changed",
    "Gas.Command.Pressed",
  ] },
  { as = "world", do = ["left -= 1", { despawn = "event.target", if = "left == 0" }], after = [
    "Harm", "Ping", "Gas.Effect.Applied", "Gas.Effect.Stacked", "Gas.Effect.Ended",
    "Gas.Ability.Started", "Gas.Ability.Committed", "Gas.Ability.Ended", "Gas.Attribute.Changed",
    "Gas.Tag.Gained", "Gas.Tag.Lost", "Gas.Command.Pressed",
  ] },
]
"""


def live(world, victim):
    """Stops as soon as the victim has gone, before anything left over could run out."""
    for step in range(6):
        act = victim.buffer.press if step % 2 else victim.activate
        for call, argument in ((act, "Cast" if step % 2 else "cast"), (world.tick, 0.5 * step)):
            if victim.alive:
                call(argument)


def test_an_actor_despawned_by_any_event_of_its_life_leaves_nothing_running():
    rules = content(BUSY)
    for moment in itertools.count(2):  # The reaper first hears of its own arrival.
        world = gas.World(rules)
        world.spawn("unit").apply_effect("reaper", params={"left": moment})
        trace, victim = world.trace(), world.spawn("victim")
        live(world, victim)
        if victim.alive:
            break
        assert (victim.effects, victim.running, victim.buffer.commands) == ((), (), ()), moment
        assert not [each for each in world._kernel.schedule if each.due is not None], moment
        phases = [cue.phase for cue in trace.of(gas.GameplayCue)]
        assert phases.count("start") == phases.count("stop"), moment
        assert copy.deepcopy(world).checksum() == world.checksum(), moment
    assert moment > 100


def test_an_ability_is_refused_if_a_trigger_despawns_its_owner_as_it_starts():
    _, unit = scene(
        """
        abilities.flee = {}

        [effects.trap]
        duration = "infinite"
        triggers = [{ before = "Gas.Ability.Started", do = [{ despawn = "owner" }] }]
        """
    )
    unit.apply_effect("trap")
    assert unit.activate("flee").reasons == ("despawned",)


def test_a_listener_hears_about_an_actor_that_despawned_before_it_was_added():
    world, unit = scene("abilities.flee = {}")
    world.despawn(unit)
    heard = []
    world.on_refusal(heard.append)
    unit.activate("flee")
    assert [(each.actor, each.reasons) for each in heard] == [(unit, ("despawned",))]


def test_all_that_a_despawning_actor_holds_ends_as_despawned():
    world, unit = scene(
        """
        [effects]
        will = { duration = 9, on_end = ["owner.Gold += 1"] }
        oath = { duration = 9, ends_when = "not alive(source)" }
        watch = { duration = 9, ends_when = "len(actors()) < 2" }

        [abilities]
        shout = { tasks = [{ wait = 9 }], on_end = ["target.Gold += 1"] }
        guard = { tasks = [{ wait = 9 }], interrupted_by = "target.Gold > 0" }
        linger = { tasks = [{ wait = { until = "target.Gold > 0" } }] }
        """
    )
    other = world.spawn("unit")
    for name in ("shout", "guard", "linger"):
        unit.activate(name, other)
    for name in ("will", "oath", "watch"):
        unit.apply_effect(name)
    ended = ends(world)
    world.despawn(unit)
    names = ["shout", "guard", "linger", "will", "oath", "watch"]
    assert ended == [(0, name, "despawned") for name in names]
