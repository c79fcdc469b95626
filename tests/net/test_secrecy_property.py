"""Two servers that differ only in what is hidden from a player tell that player the same."""

import json
import os
import random
from contextlib import suppress
from functools import partial

import pytest

import gas
from gas.net.secrets.taint import exposures
from gas.net.wire import unpack
from tests.model.packs import PackMaker
from tests.net.table import CONTENT, FRAME, Table

SEEDS = range(int(os.environ.get("GAS_FUZZ_RUNS", 6)))
NUMBERING = ("id", "age", "serial", "spawned")


def without_numbering(plain, key=None):
    if isinstance(plain, list):
        return [without_numbering(each) for each in plain]
    if not isinstance(plain, dict):
        return plain
    if key in ("effects", "runs"):
        return without_numbering(sorted(plain.values(), key=lambda each: each["age"]))
    kept = {name: each for name, each in plain.items() if name not in NUMBERING}
    if "bound" in kept:
        kept["bound"] = [(actor, stacks) for (actor, _), stacks in kept["bound"]]
    return {name: without_numbering(each, name) for name, each in kept.items()}


def told(seat):
    """The messages since last asked, and the views that their patches have come to."""
    messages, seat.received = [unpack(data) for data in seat.received], []
    messages = [each | {"actors": sorted(each.get("actors", ()))} for each in messages]
    return without_numbering([messages, seat.client._mirror.inbox.views])


def play_both(content, kind, seed, secretly, fog=False):
    """Ann and the game do the same on both. On the second, the game also acts `secretly`."""
    tables = [Table(content, kind, seen=[1, 2] if fog else None) for _ in range(2)]
    for table in tables:
        for player in ("bob", None, "cat", "cat"):
            table.server.assign(table.world.spawn(kind), player)
        for player, team in {"ann": "red", "bob": "blue", "cat": "blue"}.items():
            table.server.set_team(player, team)
        table.sit("ann", latency=0.05)
        table.run(0.2)
    updates = 0
    for step in range(60):
        for table in tables:
            act_openly(table, random.Random(f"{seed} {step}"))
        secretly(tables[1], random.Random(f"{step} {seed}"))
        for table in tables:
            table.run(4 * FRAME)
        first, second = (told(table.seats[0]) for table in tables)
        assert first == second, step
        updates += len(first[0])
    assert updates > 10


def attempt(call, *arguments, **keywords):
    with suppress(gas.GasError):
        call(*arguments, **keywords)


def act_openly(table, dice):
    (ann,), content = table.seats, table.world.content
    actor, other = (dice.choice([1, 2, 5]) for _ in range(2))
    if actor not in ann.world or other not in ann.world or actor not in table.world:
        return
    ability, effect = dice.choice(sorted(content.abilities)), dice.choice(sorted(content.effects))
    if actor == 5:
        attempt(ann.client.activate, ann.me, ability, ann.world[other])
    elif other in table.world and dice.random() < 0.5:
        attempt(table.world[actor].activate, ability, table.world[other])
    elif other in table.world:
        attempt(table.world[actor].apply_effect, effect, source=table.world[other])


def hiding(pack, attributes, effect, tag, level):
    stats = pack["attribute_sets"]["Stats"]
    stats = stats | {name: stats[name] | {"visible_to": level} for name in attributes}
    effects = pack["effects"] | {effect: pack["effects"][effect] | {"visible_to": level}}
    return pack | {
        "attribute_sets": {"Stats": stats},
        "effects": effects,
        "visibility": {tag: level},
    }


def cut(pack, paths):
    """Take out what is at each path. One in a list goes last first, so the others stay put."""
    for path in sorted(paths, key=lambda path: [f"{key:>9}" for key in path], reverse=True):
        if path[-2] == "params":
            path = path[:-2]
        holder = pack
        for key in path[:-1]:
            holder = holder[key]
        del holder[path[-1]]


def discreet_pack(seed):
    """A random pack with secrets, less the rules that `gas check` warns would give them away."""
    for attempt_number in range(99):
        maker = PackMaker(random.Random(f"{seed} {attempt_number}"), despawning=0)
        pack = json.loads(json.dumps(maker.pack()))
        secrets = [maker.pick(["Tally", "Mana"])], maker.pick(maker.lasting), maker.pick(maker.tags)
        level = maker.pick(["team", "owner", "server"])
        try:
            # With "server", it also warns of what a player gives away by choosing to act.
            for each in ("server", level):
                while found := exposures(content := gas.load(hiding(pack, *secrets, each))):
                    cut(pack, [path for path, _ in found])
            gas.World(content).spawn("unit")
        except (gas.GasError, LookupError):  # What is left does not load, or runs away.
            continue
        return content, secrets
    raise AssertionError("no pack was left")


@pytest.mark.parametrize("seed", SEEDS)
def test_hidden_attributes_effects_and_tags_change_nothing_that_is_sent(seed):
    content, (attributes, effect, tag) = discreet_pack(seed)

    def secretly(table, dice):
        actor = table.world[dice.randint(1, 4)]
        attempt(actor.set_base, dice.choice(attributes), dice.randint(0, 50))
        attempt(dice.choice([actor.apply_effect, actor.remove_effect]), effect)
        attempt(dice.choice([actor.tags.add, actor.tags.remove]), tag)

    play_both(content, "unit", seed, secretly)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_nor_does_anything_that_unseen_actors_do_among_themselves(seed):
    def secretly(table, dice):
        world, unseen = table.world, [each for each in table.world if each.id not in (1, 2, 5)]
        unseen.append(world.spawn("mage"))
        table.server.assign(dice.choice(unseen), dice.choice(["bob", "cat", None]))
        actor, other = dice.choices(unseen, k=2)
        attempt(actor.activate, dice.choice(sorted(CONTENT.abilities)), other)
        other.apply_effect(dice.choice(sorted(CONTENT.effects)), source=actor)
        world.despawn(dice.choice(unseen))

    play_both(CONTENT, "mage", seed, secretly, fog=True)


def local_pack(seed):
    """A random pack in which no actor hears of others' events, and none takes an id by spawning."""
    for attempt_number in range(99):
        maker = PackMaker(random.Random(f"{seed} {attempt_number}"), despawning=0)
        text = json.dumps(maker.pack()).replace('"as": "world"', '"as": "target"')
        if '"spawn"' not in text:
            with suppress(gas.GasError):  # It runs away.
                gas.World(content := gas.load(json.loads(text))).spawn("unit")
                return content
    raise AssertionError("no pack was left")


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_whatever_the_rules_by_which_the_unseen_fight(seed):
    def secretly(table, dice):
        actor, other = (table.world[each] for each in dice.choices([3, 4], k=2))
        attempt(actor.activate, dice.choice(sorted(content.abilities)), other)
        attempt(other.apply_effect, dice.choice(sorted(content.effects)), source=actor)

    play_both(content := local_pack(seed), "unit", seed, secretly, fog=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_client_shows_only_values_that_the_server_had_whatever_the_rules_read(seed):
    """Nobody acts while it watches, so an honest prediction is what the server goes on to do."""
    dice = random.Random(seed)
    maker = PackMaker(dice, despawning=0)
    pack, hidden = maker.pack(), dice.sample(["Power", "Armor", "Vigor", "Mana"], 2)
    pack["effects"]["item"] = {
        "duration": "infinite",
        "modifiers": [{"attribute": dice.choice(["MaxHealth", "Speed", "Armor"]), "add": 7}],
    }
    pack["tags"]["Unused"] = ""
    table = Table(gas.load(hiding(pack, hidden, "item", "Unused", "owner")), on_join=None)
    units = [table.world.spawn("unit", {name: dice.randint(1, 9) for name in hidden}) for _ in "ab"]
    for _ in range(8):
        actor, other = dice.choices(units, k=2)
        attempt(actor.apply_effect, dice.choice([*maker.effects, "item"]), source=other)
        attempt(actor.activate, dice.choice(sorted(pack["abilities"])), other)
    had = {(each.id, *value) for each in units for value in each.attributes.items()}
    shown, seat = set(), table.sit("ann", latency=0.2)
    for world, values in ((table.world, had), (seat.world, shown)):
        world.on_record(partial(note_value, values))
    table.run(4), table.server.tick(1)
    assert shown <= had, sorted(shown - had)


def note_value(values, record):
    if isinstance(record, gas.AttributeChange):
        values.add((record.actor.id, record.attribute, record.new))
