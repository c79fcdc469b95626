"""The action buffer: what it costs at rest, and under a crowd of mashing fighters."""

from __future__ import annotations

import gas
from benchmarks import _core as core
from benchmarks._harness import FRAME, Bench, Staged, Work, at_most, require, under
from benchmarks._lived_in import lived_in

STRIKES = ("light_1", "light_2", "light_3")
_STRIKE = """
[montages.{name}]
length = 36
windows = [
  {{ name = "buffer", frames = [4, 36], accepts = ["Command.Light"] }},
  {{ name = "hit", frames = [6, 9], on_open = [
    {{ each = "in_reach(source)", do = [{{ apply = "strike" }}] }},
  ] }},
  {{ name = "combo", frames = [20, 34] }},
]

[abilities.{name}]
tasks = [{{ play = "{name}" }}]
"""
RULES = """
[host.in_reach]
params = ["actor"]
returns = "actors"

[commands."Command.Light"]
ttl = 0.3

[commands."Command.Taunt"]
ttl = 0.3

[movesets.sword]
routes = [
  { from = "idle", command = "Command.Light", to = "light_1" },
  { from = "light_1", window = "combo", command = "Command.Light", to = "light_2" },
  { from = "light_2", window = "combo", command = "Command.Light", to = "light_3" },
  { from = "light_3", window = "combo", command = "Command.Taunt", to = "light_1" },
]

[actors.fighter]
extends = "unit"
abilities = ["light_1", "light_2", "light_3"]
moveset = "sword"
""" + "".join(
    _STRIKE.format(name=name) for name in STRIKES
)
HOST = {"in_reach": lambda actor: actor.body}
PRESS_EVERY = 30  # frames


def run(bench: Bench) -> None:
    content, count = core.load(RULES), bench.size(1000, quick=60)
    at_rest(bench, content, count)
    mashing(bench, content, count)
    single_presses(bench, content, count)


def fighters(world: gas.World, count: int) -> list[gas.AbilitySystemComponent]:
    """Each has the one before it in reach."""
    crowd = core.populate(world, "fighter", count)
    for index, fighter in enumerate(crowd):
        fighter.body = [crowd[index - 1]]
    return crowd


def at_rest(bench: Bench, content: gas.Content, count: int) -> None:
    armed, plain = (core.busy_world(content, count, HOST) for _ in range(2))
    # A buffer that was never used may not even exist, so each of these has had a press.
    crowd = fighters(armed, 10 * count)
    for fighter in crowd:
        fighter.buffer.press("Command.Light")
    for world in (armed, plain):
        world.tick(2)
    require(all(each.buffer.action is None for each in crowd), "every action to be over")
    label = f"A frame with {len(crowd):,} empty buffers added, against without"
    bench.row(label, *bench.race(core.frame(armed), core.frame(plain)), at_most(1.1))


def combo(content: gas.Content, count: int) -> Staged:
    """A frame in which the fighters press twice a second."""
    world = lived_in(content, HOST)
    crowd = fighters(world, count)
    turns = core.spread(crowd, PRESS_EVERY)

    def play_frame() -> None:
        for fighter in next(turns):
            fighter.buffer.press("Command.Light")
        world.tick(FRAME)

    seen = set()
    for _ in range(4 * PRESS_EVERY):
        play_frame()
        seen.add(crowd[0].buffer.action)
    require(seen.issuperset(STRIKES), f"the whole combo to play, not {seen}")
    require(all(each["Health"] < core.HEALTH for each in crowd), "every fighter to be hit")

    # The strikes differ in cost, so a round is one whole combo.
    frames = len(STRIKES) * PRESS_EVERY
    return Staged.repeating(play_frame, frames)


def mashing(bench: Bench, content: gas.Content, count: int) -> None:
    label = f"A frame of {count:,} fighters, each pressing twice a second"
    bench.row(label, *bench.race(combo(content, count), rounds=8), target=under(FRAME / 4))


def single_presses(bench: Bench, content: gas.Content, count: int) -> None:
    for label, statement in {
        "A press that starts an action, played out": "buffer.press('Command.Light'); tick(1.0)",
        "A press that waits and expires": "buffer.press('Command.Taunt'); tick(1.0)",
        "A press that replaces an earlier one": "buffer.press('Command.Taunt')",
    }.items():
        worlds = {size: lived_in(content, HOST) for size in (count, 2)}
        works = (
            Work(statement, buffer=fighters(world, size)[0].buffer, tick=world.tick)
            for size, world in worlds.items()
        )
        bench.row(f"{label}, among {count:,} or 2", *bench.race(*works, rounds=8))
