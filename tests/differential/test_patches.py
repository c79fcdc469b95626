"""Random edits to a random pack, under a random saved fight."""

import copy
import json
import random
import re
from contextlib import suppress

import pytest

import gas
from gas.state import saves
from tests.differential.compare import assert_same
from tests.differential.packs import RUNS, random_pack
from tests.differential.player import Player, through_json
from tests.state.play import run_on

seeds = pytest.mark.parametrize("seed", range(RUNS), ids="seed{}.".format)


def saved_fight(seed):
    maker, pack = random_pack(seed)
    player = Player.start(gas.load(pack), seed)
    for step in range(60):
        player.step(f"{seed} {step}")
    return maker, through_json(pack), through_json(player.world.to_data())


def renamed(data, old, new):
    return json.loads(re.sub(rf"\b{old}\b", new, json.dumps(data)))


def edit(pack, maker, dice):
    """Change one thing. The result may not load."""
    stats = pack["attribute_sets"]["Stats"]
    effect, ability = dice.choice(maker.effects), dice.choice(sorted(pack["abilities"]))
    tasks = pack["abilities"][ability]["tasks"]
    match dice.randrange(11):
        case 0:
            pack["effects"][effect] = maker.effect(effect)
        case 1:
            pack["effects"][effect]["duration"] = dice.choice([2, "infinite"])
        case 2:
            pack["effects"][effect].pop(dice.choice(sorted(pack["effects"][effect])))
        case 3:
            tasks.insert(dice.randint(0, len(tasks)), maker.step())
        case 4:
            dice.shuffle(tasks)
        case 5:
            pack["abilities"][ability] = maker.ability()
        case 6:
            clock = pack["clocks"][dice.choice(["turn", "round"])]
            clock["scope"] = "actor" if clock.get("scope") == "world" else "world"
        case 7:
            stats[dice.choice(["Fuse", "Speed", "MaxHealth"])] = dice.choice([3, "2 * Vigor"])
        case 8:
            stats["Mana"] = stats["Mana"] | {"max": 25}
        case 9:
            old, new = dice.choice([("heat", "glow"), (effect, "other"), ("Fuse", "Tally")])
            stats.pop(old, None)
            return renamed(pack, old, new) | dice.choice([{}, {"redirects": {old: new}}])
        case 10:
            pack["actors"]["unit"]["abilities"] = [{"ability": ability, "level": 2}]
    return pack


def patches(pack, maker, dice):
    for _ in range(6):
        edited = copy.deepcopy(pack)
        with suppress(gas.ContentError, KeyError):
            for _ in range(dice.randint(1, 3)):
                edited = edit(edited, maker, dice)
            yield gas.load(edited)


def attempt(call):
    with suppress(gas.GasError):
        return call()


def reloaded(data, old, new):
    world = gas.World.from_data(data, old)
    world.reload(new)
    return world


@seeds
def test_loading_and_reloading_agree_and_lose_nothing_unreported(seed):
    maker, pack, data = saved_fight(seed)
    old = gas.load(pack)
    for new in patches(pack, maker, random.Random(seed)):
        assert_carried_or_reported(data, new)
        loaded = attempt(lambda new=new: gas.World.from_data(data, new, drop_missing=True))
        world = attempt(lambda new=new: reloaded(data, old, new))
        noted = saves.migrate(data, new).adjustments() if new.digest != old.digest else ()
        if any(each.outcome == "missing" and each.kind != "attribute" for each in noted):
            continue  # Only a reload has the old rules, by which what is gone can end.
        assert (loaded is None) == (world is None)
        if world and loaded:
            assert loaded.adjustments == world.adjustments
            for _ in range(2):
                assert_same(loaded.to_data()["world"], world.to_data()["world"])
                run_on(loaded, 3), run_on(world, 3)


def assert_carried_or_reported(data, content):
    """Judged before the new rules have reacted, since they may then change anything."""
    if not (migrated := saves.migrate(data, content)):
        return
    noted = [(each.name, actor) for each in migrated.adjustments() for actor in each.actors or [0]]
    after = {actor["id"]: stored(actor, migrated.state) for actor in migrated.state["actors"]}
    for actor in filter(lambda each: each["alive"], data["world"]["actors"]):
        for (kind, key, name), value in stored(actor, data["world"]).items():
            new_name = migrated.redirected(name)
            if after[actor["id"]].get((kind, key, new_name)) != value:
                holders = [each["name"] for each in running(actor) if each["id"] == key]
                names = {name, new_name, *holders}
                assert any(each in names and who in (0, actor["id"]) for each, who in noted)


def running(actor):
    return [*actor.get("effects", ()), *actor.get("runs", ())]


def stored(actor, world):
    values = {("base", 0, name): each for name, each in actor["bases"].items()}
    for name, reading in (world["turns"] | actor.get("turns", {})).items():
        values["clock", 0, name] = reading
    for name, levels in actor.get("abilities", {}).items():
        values["grant", 0, name] = levels
    for each in running(actor):
        values["running", each["id"], each["name"]] = each.get("level", 1), each.get("stacks", 1)
        for name, value in each.get("vars", {}).items():
            values["var", each["id"], name] = value
    for each in actor.get("cooldowns", {}).values():
        values["cooldown", each["age"], each["tag"] or each["ability"]] = each["work"]
    return values


@seeds
def test_a_fight_goes_on_the_same_under_new_names(seed):
    maker, pack, data = saved_fight(seed)
    dice, edited, redirects = random.Random(seed), pack, {}
    for old in dice.sample(["Mana", "Armor", "heat", "turn", "a1", "a2", *maker.effects], 4):
        redirects[old] = f"{old}_new"
        edited = renamed(edited, old, redirects[old])
    edited["attribute_sets"]["Stats"] |= {"Mana": 1} if "Mana" in redirects else {}
    # Any patch tries idle passives again, so the other world has one that changes nothing.
    contents = gas.load(pack, {"tags": {"Unused": ""}}), gas.load(edited, {"redirects": redirects})
    same, patched = (attempt(lambda c=c: gas.World.from_data(data, c)) for c in contents)
    assert bool(same) == bool(patched)
    if same and patched:
        assert patched.adjustments == ()
        for world in (same, patched):
            run_on(world, 4)
        for was, now in zip(same, patched, strict=True):
            assert all(now[redirects.get(name, name)] == was[name] for name in was.attributes)
            assert [redirects.get(each.name, each.name) for each in was.effects] == [
                each.name for each in now.effects
            ]


COUNTERS = [f"C{number}" for number in range(8)]


def counting(tasks):
    return gas.load(
        {
            "attribute_sets": {"Counts": dict.fromkeys(COUNTERS, 0)},
            "abilities": {"count": {"tasks": tasks}},
            "actors": {"unit": {"attribute_sets": ["Counts"], "abilities": ["count"]}},
        }
    )


def task_lists(tasks):
    yield tasks
    for task in tasks:
        if isinstance(task, dict):
            for inner in task.get("parallel", [task["do"]] if "do" in task else []):
                yield from task_lists(inner)


@seeds
def test_no_task_runs_twice_or_is_skipped_unreported(seed):
    dice = random.Random(seed)

    def wait():
        return {"wait": dice.choice([1, 1, 2])}

    for _ in range(12):
        old = dice.choice([[], [{"do": [wait()]}], [{"parallel": [[wait()], [wait()]]}]])
        for task in [*(f"owner.{name} += 1" for name in COUNTERS[:5]), wait(), wait()]:
            (tasks := dice.choice([*task_lists(old)])).insert(dice.randint(0, len(tasks)), task)
        new = copy.deepcopy(old)
        for name in COUNTERS[5 : 5 + dice.randint(1, 3)]:
            source = dice.choice([each for each in task_lists(new) if each] or [[wait()]])
            taken = source.pop(dice.randrange(len(source))) if dice.random() < 0.6 else wait()
            if dice.random() < 0.8:
                task = dice.choice([taken, taken, f"owner.{name} += 1"])
                (tasks := dice.choice([*task_lists(new)])).insert(dice.randint(0, len(tasks)), task)
        with suppress(gas.ContentError):  # A list may be left empty.
            world = gas.World(counting(old))
            (unit := world.spawn("unit")).activate("count")
            world.tick(dice.choice([0.5, 1.5, 2.5]))
            was_running, noted = bool(unit.running), world.reload(counting(new))
            world.tick(30)
            in_both = [name for name in COUNTERS[:5] if name in json.dumps(new)]
            counts = {unit[name] for name in in_both}
            assert counts <= ({0, 1} if noted and was_running else {1}), (old, new)
