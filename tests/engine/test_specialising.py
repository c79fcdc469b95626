"""The shortcuts that the compiler takes change nothing that a game can see."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

import gas
from gas.engine.formula.code import Unit
from tests.scene import content, scene

PACKS = Path(__file__).parents[2] / "content"
HIT = """
[events."Damage.Ice"]
params = ["amount"]
do = [
  { finish = true, if = "event.amount <= 0" },
  "event.amount = min(event.amount, target.Health)",
  { cue = "Cue.Hit.Ice", magnitude = "event.amount" },
  "target.Health -= event.amount",
]

[effects.hit]
params = ["damage"]
on_apply = [{ emit = "Damage.Ice", params = { amount = "damage" } }]

[effects.ward]
duration = 10
vars = { pool = 5 }
triggers = [{ before = "Damage.Ice", do = [
  "soaked = min(pool, event.amount)",
  "event.amount -= soaked",
  "pool -= soaked",
  { remove = "this", if = "pool <= 0" },
] }]

[effects.tally]
duration = "infinite"
triggers = [{ after = "Damage.Ice", do = ["owner.X += 1", "owner.Gold += event.amount"] }]

[effects.mortal]
duration = "infinite"
active_while = "owner.Health <= 0"
grants = ["Stunned"]
"""
VERY_LARGE = HIT + "".join(f"[effects.filler_{index}]\n" for index in range(2001))
WATCHERS = {
    "nobody": lambda world: None,
    "a health bar": lambda world: world.on_attribute("Health", lambda change: None),
    "an event listener": lambda world: world.on_event("Damage", lambda event: None),
    "a trace": lambda world: world.trace(),
}


@pytest.mark.parametrize("watch", WATCHERS.values(), ids=WATCHERS)
def test_a_hit_is_the_same_whoever_watches(watch):
    world, unit = scene(HIT)
    unit.body, cues, seen = watch(world), [], []
    world.on_cue("Cue.Hit", lambda cue: cues.append(cue.magnitude))
    for name in ("ward", "tally", "mortal"):
        unit.apply_effect(name)
    for damage in (3, 12, 500):
        unit.apply_effect("hit", params={"damage": damage})
        seen.append((unit["Health"], unit.stacks("ward"), "Stunned" in unit.tags))
    assert seen == [(100, 1, False), (90, 0, False), (0, 0, True)]
    assert (cues, unit["X"], unit["Gold"]) == ([10, 90], 3, 100)


TRIGGERS = {
    "cancels": ('before = "Damage.Ice", do = [{ cancel = "event" }]', 100, 0),
    "reads its tag": ('after = "Damage", if = "event.tag == \'Damage.Ice\'", do = [PAY]', 96, 1),
    "reads its tags": ('after = "Damage", if = "\'Damage\' in event.tags", do = [PAY]', 96, 1),
    "reads actors": (
        'after = "Damage", if = "event.source == event.target", do = [PAY]',
        96,
        1,
    ),
    "lists it twice": ('after = ["Damage", "Damage.Ice"], do = [PAY]', 96, 1),
    "orders by a part": ('after = "Damage", order = "event.source.X", do = [PAY]', 96, 1),
}


@pytest.mark.parametrize("copies", [1, 2])
@pytest.mark.parametrize(("trigger", "health", "gold"), TRIGGERS.values(), ids=TRIGGERS)
def test_a_trigger_gets_each_part_of_an_event_that_it_uses(trigger, health, gold, copies):
    trigger = trigger.replace("PAY", '"owner.Gold += 1"')
    _, unit = scene(f"{HIT}\n[effects.probe]\nduration = 9\ntriggers = [{{ {trigger} }}]")
    for _ in range(copies):
        unit.apply_effect("probe")
    unit.apply_effect("hit", params={"damage": 4})
    assert (unit["Health"], unit["Gold"]) == (health, gold * copies)


def test_a_host_function_that_keeps_an_event_sees_how_it_ended():
    rules = content(
        HIT
        + """
        [host.keep]
        params = ["hit"]
        returns = "boolean"

        [effects.spy]
        duration = 9
        triggers = [{ before = "Damage.Ice", if = "keep(event)", do = ["event.amount *= 2"] }]
        """
    )
    kept = []
    unit = gas.World(rules, host={"keep": lambda hit: not kept.append(hit)}).spawn("unit")
    for name in ("spy", "tally"):
        unit.apply_effect(name)
    unit.apply_effect("hit", params={"damage": 70})
    assert [(type(hit), hit["amount"]) for hit in kept] == [(gas.GameplayEvent, 100)]


def test_a_threshold_follows_both_of_the_attributes_that_it_compares():
    _, unit = scene(
        """
        effects.pay = { params = ["gold"], on_apply = ["owner.Gold += gold"] }
        effects.raise = { on_apply = ["owner.X += 10"] }
        effects.rich = { duration = "infinite", active_while = "owner.Gold > 2 * owner.X" }
        """
    )
    rich, states = unit.apply_effect("rich"), []
    for gold in (1, 14, 0, 5, 1, -21):
        unit.apply_effect("pay", params={"gold": gold}) if gold else unit.apply_effect("raise")
        states.append(rich.inhibited)
    assert states == [False, False, True, True, False, True]


def test_a_lasting_cue_reaches_a_handler_or_a_listener_that_comes_beside_another_handler():
    class Glow(gas.LastingCue):
        def start(self, cue):
            heard.append("start")

        def stop(self, cue):
            heard.append("stop")

    (world, unit), heard = scene('effects.glow = { duration = 1, cues = ["Cue.Glow"] }'), []
    world.on_lasting_cue("Cue.Heal", Glow)
    unit.apply_effect("glow")
    assert heard == []
    with world.on_lasting_cue("Cue", Glow):
        world.tick(1)
        assert heard == ["start", "stop"]
    trace = world.trace()
    unit.apply_effect("glow")
    assert [each.phase for each in trace if isinstance(each, gas.GameplayCue)] == ["start"]


def test_an_effect_has_no_code_for_the_keys_that_it_lacks():
    rules = content(
        """
        effects.bare = { duration = "infinite" }
        effects.full = { duration = 1, on_end = ["owner.X += 1"], cancels = "Ab" }
        """
    )
    bare, full = (rules.generated_code(f"effects.{name}") for name in ("bare", "full"))
    for step in (".arm(", "on_end", "cancel_runs"):
        assert step in full and step not in bare


def play_a_hit(rules, seed=0):
    unit = gas.World(rules, seed=seed).spawn("unit")
    for name in ("ward", "tally", "mortal"):
        unit.apply_effect(name)
    unit.apply_effect("hit", params={"damage": 12})
    return unit["Health"], unit["Gold"]


def forbid_compiling(monkeypatch):
    monkeypatch.setattr(Unit, "define", lambda unit, function: pytest.fail(function.name))


def test_a_fight_in_an_ordinary_pack_compiles_nothing(monkeypatch):
    rules = gas.load(PACKS / "arena")
    forbid_compiling(monkeypatch)
    world = gas.World(rules)
    warrior, mage = world.spawn("warrior"), world.spawn("mage")
    for caster, name, target in ((warrior, "rend", mage), (mage, "fireball", warrior)):
        assert caster.activate(name, target=target)
        world.tick(5)
        assert target["Health"] < target["MaxHealth"]


def test_a_very_large_pack_is_compiled_when_the_game_asks(monkeypatch):
    rules = content(VERY_LARGE)
    rules.compile_all()
    forbid_compiling(monkeypatch)
    assert play_a_hit(rules) == (93, 7)


def test_a_very_large_pack_still_has_its_mistakes_found_at_load():
    deep = "{ if = true, do = [{ repeat = 2, do = [" * 9 + "'owner.X += 1'" + "] }] }" * 9
    mistakes = f"""
        effects.typo = {{ on_apply = ["owner.Helth -= 1"] }}
        effects.deep = {{ on_apply = [{deep}] }}
        effects.deaf = {{ duration = 1, triggers = [{{ after = "Damage.Ise", do = [] }}] }}
        """
    found = []
    for text in (HIT, VERY_LARGE):
        with pytest.raises(gas.ContentError) as caught:
            content(mistakes + text)
        found.append([(each.path, each.message) for each in caught.value.problems])
    assert found[0] == found[1] and len(found[0]) >= 2


def test_worlds_on_several_threads_can_be_the_first_to_use_a_very_large_pack():
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(partial(play_a_hit, content(VERY_LARGE)), range(8))) == {(93, 7)}
