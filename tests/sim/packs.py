"""Small packs for the simulator's tests, and functions that other processes can import."""

import os
import signal
from contextlib import suppress

import gas
from gas import sim

BASE = """
[attribute_sets.Vitals]
MaxHealth = 100
Health = { initial = "MaxHealth", min = 0, max = "MaxHealth" }
Mana = { initial = 100, min = 0, max = 100 }
Power = 10

[actors.body]
attribute_sets = ["Vitals"]
"""

BRAWL = """
[abilities.punch]
cooldown = 1
tasks = [{ apply = "bruise" }]

[effects.bruise]
modifiers = [{ attribute = "Health", add = "-(source.Power + rand_int(0, 30000) / 1000)" }]

[actors.red]
extends = "body"
abilities = ["punch"]

[actors.blue]
extends = "red"

[simulations.brawl]
description = "Two of a kind."
fighters.red = { priorities = ["punch"] }
fighters.blue = { priorities = ["punch"] }

[simulations.bag]
ends_when = "now >= 3"
metric = "damage.red"
fighters.red = { priorities = ["punch"] }
fighters.blue = { attributes = { MaxHealth = 1000 } }
"""


def brawl(*more):
    return gas.loads(BASE, BRAWL, *more)


def solo(rules, priorities, seconds=10, *, keys="", hero="", foe="MaxHealth = 1000"):
    """A hero who has every ability in `rules`, against a foe who does nothing."""
    names = [
        line[11:-1] for line in map(str.strip, rules.splitlines()) if line[:11] == "[abilities."
    ]
    return gas.loads(
        BASE,
        rules,
        f"""
        [actors.hero]
        extends = "body"
        abilities = {names}
        {hero}

        [simulations.fight]
        time_limit = {seconds}
        fighters.hero = {{ priorities = {priorities} }}
        fighters.foe = {{ actor = "body", attributes = {{ {foe} }} }}
        {keys}
        """,
    )


def once(content, **options):
    run = sim.replay(content, "fight", 1, **options)
    if run.error:
        raise run.error
    return run


def starts(run):
    """When each ability started."""
    changes = run.trace.of(gas.AbilityChange)
    return [(each.time, each.ability) for each in changes if each.kind == "activated"]


def punch(turn):
    return "punch"


def fail_on_odd_seeds(turn):
    if turn.world.seed % 2:
        raise ValueError("an odd seed")
    return "punch"


def crash_in_run_40(turn):
    if turn.world.seed == sim.batches.run_seed(0, 40):
        os.kill(os.getpid(), signal.SIGTERM)
    return "punch"


def crash_once_in_run_40(marker, turn):
    """The first process to get there dies, and leaves the file `marker`."""
    if turn.world.seed == sim.batches.run_seed(0, 40):
        with suppress(FileExistsError):
            marker.touch(exist_ok=False)
            os.kill(os.getpid(), signal.SIGKILL)
    return "punch"
