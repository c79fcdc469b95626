"""Each feature, large against small; a ratio well above 1 is cost that outgrows the work."""

from __future__ import annotations

import functools
from collections.abc import Callable

import gas
from benchmarks import _core as core
from benchmarks._harness import Bench, Work, at_most, require
from benchmarks._lived_in import LONG, lived_in

MANY = 1000
LINEAR = at_most(1.44)  # Ten times the work may cost twelve times as much, twice over.
RULES = f"""
[tags]
"State.Stunned" = "Cannot act."
"Side" = "An ally."
"Cue.Spark" = "A flash."
"Cue.Glow" = "A lasting light."

[events."Event.Poke"]
params = ["amount"]

[events."Event.Other"]

[effects.spark]
cues = ["Cue.Spark"]

[effects.glow]
duration = {LONG}
cues = ["Cue.Glow"]

[effects.thorns]
duration = {LONG}
triggers = [{{ before = "Event.Poke", do = ["event.amount += 1"] }}]

[effects.venom]
duration = {LONG}
modifiers = [{{ attribute = "Speed", add = -0.001 }}]
stacking = {{ limit = "infinite" }}

[effects.brief]
duration = 1
modifiers = [{{ attribute = "Attack", add = 1 }}]

[effects.aura]
duration = "infinite"
modifiers = [{{ attribute = "Armor", add = "0.1 * source.Attack" }}]

[effects.banner]
duration = "infinite"
on_apply = [{{ each = "actors('Side')", do = [{{ apply = "might", bound = true }}] }}]

[effects.rally]
params = ["amount"]
duration = {LONG}
modifiers = [{{ attribute = "Attack", add = "amount" }}]
strongest = {{ by = "amount" }}

[abilities.jab]
tasks = [{{ apply = "strike" }}]

[abilities.cast]
cost = {{ Health = 1 }}
cooldown = 0.75
blocked_by = ["State.Stunned"]
tasks = [{{ wait = 0.5 }}, {{ apply = "strike" }}]

[actors.caster]
extends = "unit"
abilities = ["jab", "cast"]
"""
FILLER = "[tags]\n" + "".join(f'"Mark.M{n}" = "A mark."\n' for n in range(MANY))
FILLER += "".join(f"[abilities.spare_{n}]\ncooldown = 1\n" for n in range(MANY))

Actor = gas.AbilitySystemComponent
Scene = Callable[[gas.World, Actor, int], object]
"""Gives a world, or the one actor that it starts with, so many of something."""


def actors(world: gas.World, actor: Actor, count: int) -> None:
    core.populate(world, "unit", count)


def tags(world: gas.World, actor: Actor, count: int) -> None:
    for n in range(count):
        actor.tags.add(f"Mark.M{n}")


def abilities(world: gas.World, actor: Actor, count: int) -> None:
    for n in range(count):
        actor.grant_ability(f"spare_{n}")


def abilities_and_stun(world: gas.World, actor: Actor, count: int) -> None:
    abilities(world, actor, count)
    actor.tags.add("State.Stunned")
    require(not actor.activate("cast"), "a refusal")


def effects(name: str) -> Scene:
    def apply(world: gas.World, actor: Actor, count: int) -> None:
        for _ in range(count):
            require(actor.apply_effect(name), f"{name} to apply")

    return apply


def listeners(attribute: str) -> Scene:
    def listen(world: gas.World, actor: Actor, count: int) -> None:
        for _ in range(count):
            actor.on_attribute(attribute, lambda change: None)

    return listen


def cue_handlers(world: gas.World, actor: Actor, count: int) -> None:
    for _ in range(count):
        world.on_cue("Cue.Spark", lambda cue: None)


def lasting_cues(world: gas.World, actor: Actor, count: int) -> None:
    world.on_lasting_cue("Cue.Glow", gas.LastingCue)
    for each in core.populate(world, "unit", count):
        each.apply_effect("glow")


def dependants(world: gas.World, actor: Actor, count: int) -> None:
    allies = core.populate(world, "unit", count)
    for ally in allies:
        ally.apply_effect("aura", source=actor)
    actor.set_base("Attack", 100)
    require(all(ally["Armor"] == 30 for ally in allies), "the aura to follow its source")


def full_trace(world: gas.World, actor: Actor, count: int) -> None:
    actor.body = world.trace(limit=count)
    for _ in range(count):
        actor.apply_effect("strike")


def allies(world: gas.World, actor: Actor, count: int) -> None:
    for ally in core.populate(world, "unit", count):
        ally.tags.add("Side")


def rallies(world: gas.World, actor: Actor, count: int) -> None:
    for amount in range(count):
        actor.apply_effect("rally", params={"amount": amount})


def nothing(world: gas.World, actor: Actor, count: int) -> None:
    pass


HIT = "a.apply_effect('strike')"
BUFF = "a.remove_effect(a.apply_effect('might'))"
POKE = "a.emit('Event.Poke', params={'amount': 1})"

# In a statement, `a` is the actor and `n` is the size. These should cost the same at any size.
FLAT: list[tuple[str, Scene, str]] = [
    ("Spawn and despawn, among {} actors", actors, "world.despawn(world.spawn('caster'))"),
    ("Snapshot and restore, among {} actors", actors, "world.restore(world.snapshot())"),
    ("Tag test, holding {} tags", tags, "'Mark' in a.tags"),
    ("Exact tag test, holding {} tags", tags, "a.tags.has('Mark.M0', exact=True)"),
    ("Nested tag query, holding {} tags", tags, "a.tags.matches(query)"),
    ("Add and remove a tag, holding {} tags", tags, "a.tags.add('State'); a.tags.remove('State')"),
    ("Instant ability, with {} granted", abilities, "a.activate('jab')"),
    ("Cost, wait, hit and cooldown, with {} granted", abilities, "a.activate('cast'); tick(1.0)"),
    ("can_activate, with {} granted", abilities, "a.can_activate('cast')"),
    ("Cooldown status, with {} granted", abilities, "a.cooldown('cast')"),
    ("Refusal, with {} granted", abilities_and_stun, "a.activate('cast')"),
    ("Unheard event, among {} triggers", effects("thorns"), "a.emit('Event.Other')"),
    ("Hit, among {} listeners to something else", listeners("Speed"), HIT),
    ("Lasting cue, among {} playing", lasting_cues, "a.remove_effect(a.apply_effect('glow'))"),
    ("Traced hit, keeping {} records", full_trace, HIT),
    (
        "Add and take a stack, of {}",
        effects("venom"),
        "a.remove_effect(a.apply_effect('venom'), stacks=1)",
    ),
    ("Hit, under {} effects", effects("stoneskin"), HIT),
    ("Buff on and off, under {} on another attribute", effects("haste"), BUFF),
    ("Buff on and off, under {} on the same attribute", effects("might"), BUFF),
    (
        "A stronger effect on and off, over {} weaker ones",
        rallies,
        "a.remove_effect(a.apply_effect('rally', params={'amount': n}))",
    ),
    ("Export one actor, among {}", actors, "world.export_actor(a)"),
    ("Stacks by name, under {} other effects", effects("might"), "a.stacks('venom')"),
]
# These do `n` units of work, and are reported for one unit.
EACH: list[tuple[str, Scene, str]] = [
    ("Each of {} triggers on an event", effects("thorns"), POKE),
    ("Each of {} listeners to a hit", listeners("Health"), HIT),
    ("Each of {} handlers of a cue", cue_handlers, "a.apply_effect('spark')"),
    (
        "Each of {} effects applied, then removed by name",
        nothing,
        "for _ in range(n): a.apply_effect('might')\na.remove_effect('might')",
    ),
    (
        "Each of {} effects applied, then expiring",
        nothing,
        "for _ in range(n): a.apply_effect('brief')\ntick(1.0)",
    ),
    ("Each of {} periodic effects on one actor", effects("poison"), "tick(1.0)"),
    (
        "Each of {} dependants, as an aura's source changes",
        dependants,
        "a.set_base('Attack', up())",
    ),
    ("Each of {} effects bound to one", allies, "a.remove_effect(a.apply_effect('banner'))"),
    (
        "Each of {} world listeners added, then removed",
        nothing,
        "for each in [world.on_attribute('Speed', print) for _ in range(n)]: each.cancel()",
    ),
    (
        "Each of {} abilities granted, then revoked",
        nothing,
        "for i in range(n): a.grant_ability(f'spare_{i}')\n"
        "for i in range(n): a.revoke_ability(f'spare_{i}')",
    ),
    ("Each of {} modifiers explained", effects("might"), "str(a.explain('Attack'))"),
]
CASES = {label: (scene, statement) for label, scene, statement in (*FLAT, *EACH)}


@functools.cache
def content() -> gas.Content:
    return core.load(RULES, FILLER)


def staged(label: str, size: int) -> Work:
    scene, statement = CASES[label]
    world = lived_in(content())
    actor = world.spawn("caster")
    scene(world, actor, size)
    query = gas.TagQuery(all=["Mark", gas.TagQuery(any=["State", "Mark.M1"])], none=["Cue"])
    up = iter(range(2**53)).__next__
    return Work(statement, world=world, tick=world.tick, a=actor, n=size, query=query, up=up)


def run(bench: Bench) -> None:
    sizes = bench.size((MANY, 10), quick=(30, 3))
    for cases, divisors in ((FLAT, (1, 1)), (EACH, sizes)):
        for label, _, _ in cases:
            if not bench.wants(label):
                continue
            works = [staged(label, size) for size in sizes]
            times = bench.race(*works, rounds=8, seconds=0.01)
            figures = (time / divisor for time, divisor in zip(times, divisors, strict=True))
            bench.row(label.format("{:,} or {}".format(*sizes)), *figures, LINEAR)
