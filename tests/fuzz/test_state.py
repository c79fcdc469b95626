"""Whatever a save, a replay or a patch holds, the result is a working world or a GasError.

The inputs are seeded as in test_fuzz.py: `GAS_FUZZ_RUNS=5000` is a long run.
"""

import json
import logging
import os
import random
import re
from contextlib import suppress
from functools import cache

import pytest

import gas
from gas import replay
from gas.state import files
from tests.differential.packs import random_pack
from tests.differential.player import Player
from tests.properties.games import LOW_LIMITS
from tests.state import play

FIRST = int(os.environ.get("GAS_FUZZ_FIRST", 0))
RUNS = int(os.environ.get("GAS_FUZZ_RUNS", 100))
ODD = [None, True, 0, 1, 2, -1, 0.5, 1e300, 2**62, -(2**99), 2**99, 10**400, float("nan")]
ODD += ["", "x", "world", "turn", "\ud800", [], {}, [[]], {"actor": 1}, {"actor": 99}]
PATCHED = gas.load(play.RULES, {"tags": {"Spare": ""}}, tasks=[play.Linger])


def seeds(share=1):
    """Each with its own dice. A failure names its seed in the captured output."""
    for seed in range(FIRST, FIRST + max(RUNS // share, 1)):
        print("seed", seed)
        yield seed, random.Random(seed)


@pytest.fixture(autouse=True)
def quiet(caplog):
    caplog.set_level(logging.CRITICAL, "gas")


@cache
def saved(seed):
    world = play.new_world(seed)
    for turn in range(60):
        play.step(world, f"{seed} {turn}")
    return json.dumps(world.to_data())


def busy_world(seed, content=play.CONTENT):
    return gas.World.from_data(json.loads(saved(seed // 25)), content, play.HOST)


def places(data):
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def mutate(data, dice):
    """Most edits keep a value's type, so that they get past the check of the data's shape."""
    for _ in range(dice.choice([1, 1, 2, 4])):
        everywhere = list(places(data))
        parent, key = dice.choice(everywhere)
        old, roll = parent[key], dice.random()
        alike = [p[k] for p, k in everywhere if type(p[k]) is type(old)]
        named_alike = [p[k] for p, k in everywhere if k == key]
        if roll < 0.1:
            del parent[key]
        elif roll < 0.2 and isinstance(parent, list):
            parent.insert(dice.randrange(len(parent)), json.loads(json.dumps(old)))
        elif roll < 0.3 and type(old) is int:
            parent[key] = dice.choice([old + 1, old - 1, old * 10**9, -old])
        else:
            choices = ODD if roll < 0.5 else alike if roll < 0.7 else named_alike
            parent[key] = json.loads(json.dumps(dice.choice(choices)))
    return data


def assert_works(world, seed):
    for turn in range(8):
        if world.actors:
            play.step(world, f"{seed} after {turn}")
    play.run_on(world)
    assert len(world.checksum()) == 32


def test_damaged_saves():
    for seed, dice in seeds():
        data = mutate(json.loads(saved(seed // 25)), dice)
        with suppress(gas.GasError):
            content = dice.choice([play.CONTENT, PATCHED])
            assert_works(gas.World.from_data(data, content, play.HOST, drop_missing=True), seed)


@cache
def saved_builds(seed):
    """Content, a save and a party, with gear, auras, attribute sets and AI."""
    pack = random_pack(3 * seed + 1)[1]
    player = Player.start(gas.load(pack), seed)
    for step in range(80):
        player.step(f"{seed} {step}")
    data = player.world.to_data(), player.world.export_actors(player.world.actors)
    return (player.world.content, gas.load(pack, {"tags": {"Spare": ""}})), json.dumps(data)


def test_damaged_saves_and_parties_with_builds(monkeypatch):
    for name, limit in (LOW_LIMITS | {"SPAWNED_ACTORS": 8}).items():
        monkeypatch.setattr(f"gas.limits.{name}", limit)
    for seed, dice in seeds(2):
        contents, text = saved_builds(seed // 50)
        content, (save, party) = dice.choice(contents), json.loads(text)
        with suppress(gas.GasError):
            if seed % 3:
                world = gas.World.from_data(mutate(save, dice), content, drop_missing=True)
            else:
                world = gas.World(content)
                world.import_actors(mutate(party, dice), dice.choice([0, 1]), drop_missing=True)
            player = Player(world)
            for step in range(8):
                player.step(f"{seed} after {step}")
            play.run_on(world)
            assert len(world.checksum()) == 32


def test_damaged_saves_of_format_1():
    folder = play.RULES.with_name("format_1")
    contents = [gas.load(folder / "rules.toml", *more) for more in ([], [{"tags": {"Spare": ""}}])]
    for _, dice in seeds():
        data = mutate(files.read(folder / "fight.save", "world"), dice)
        with suppress(gas.GasError):
            play.run_on(gas.World.from_data(data, dice.choice(contents), drop_missing=True))


def test_damaged_actors_leave_the_world_as_it_was():
    for seed, dice in seeds(2):
        world = busy_world(seed)
        before, data = world.to_data(), mutate(world.export_actor(dice.choice(world.actors)), dice)
        try:
            world.import_actor(data, drop_missing=True)
        except gas.GasError:
            assert_unchanged_unless_done(
                world, before, world._kernel.spawned != before["world"]["spawned"]
            )
        assert_works(world, seed)


def assert_unchanged_unless_done(world, before, done):
    """An error can also come from a timer that fell due once the change had been made."""
    if not done:
        assert world.to_data() == before
        twin = gas.World.from_data(before, world.content, play.HOST)
        for each in (world, twin):
            play.run_on(each, 2)
        assert world.checksum() == twin.checksum()


def test_damaged_bytes_never_load_as_another_world(tmp_path):
    path, world = tmp_path / "slot.save", busy_world(0)
    world.save(path)
    whole = path.read_bytes()
    for _, dice in seeds():
        start = dice.randrange(len(whole))
        path.write_bytes(
            whole[:start] + dice.randbytes(dice.randrange(3)) + whole[start + dice.randrange(9) :]
        )
        with suppress(gas.GasError):
            assert gas.World.load(path, play.CONTENT).checksum() == world.checksum()


def test_damaged_replays(tmp_path):
    path = tmp_path / "fight.replay"

    @cache
    def recorded(seed):
        world = busy_world(seed * 25)
        with replay.record(world, path):
            for turn in range(40):
                play.step(world, f"{seed} on {turn}")
        return json.dumps(files.read(path, "replay"))

    for seed, dice in seeds(2):
        data = json.loads(recorded(seed // 25))
        calls = [each for each in data["entries"] if each[0] != "saw"]
        mutate(dice.choice([data, data["entries"], calls, calls]), dice)
        files.write(path, data | files.heading("replay"))
        with suppress(gas.GasError):
            played = replay.Replay(path, dice.choice([play.CONTENT, PATCHED]))
            str(played.play()), played.changed, played.world.checksum()


def edited_rules(dice):
    """The rules with lines or definitions deleted and numbers changed, if they still load."""
    text = play.RULES.read_text()
    for _ in range(dice.choice([1, 2, 4])):
        pattern = dice.choice([r"(?m)^\w+ = .*$", r"(?<= )\d+(\.\d+)?", r"\{ [^{}]* \},?"])
        found = dice.choice(list(re.finditer(pattern, text)))
        new = dice.choice(["0", "1", "0.1", "30"]) if found[0][0].isdigit() else ""
        text = text[: found.start()] + new + text[found.end() :]
    if dice.random() < 0.5:
        name = dice.choice(
            [*play.CONTENT.effects, *play.CONTENT.abilities, "Armor", "turn", "Light"]
        )
        text = re.sub(rf"\b{name}\b", "Renamed", text)
        text += dice.choice(["", f'[redirects]\n{name} = "Renamed"'])
    with suppress(gas.ContentError):
        return gas.loads(text, tasks=[play.Linger])


def test_any_patch_reloads_whole_or_not_at_all():
    for seed, dice in seeds(8):
        content = edited_rules(dice)
        for number in range(3 if content else 0):
            world = busy_world(seed + 25 * number)
            before = world.to_data()
            try:
                world.reload(content)
            except gas.GasError:
                assert_unchanged_unless_done(world, before, world.content is content)
            with suppress(gas.GasError):
                assert_works(
                    gas.World.from_data(before, content, play.HOST, drop_missing=True), seed
                )
            # All that was derived in place must be what a fresh load derives.
            twin = gas.World.from_data(world.to_data(), world.content, play.HOST)
            for each in (world, twin):
                assert_works(each, seed)
            assert world.checksum() == twin.checksum()
            assert all(
                count > 0
                for a in world.to_data()["world"]["actors"]
                for count in a.get("tags", {}).values()
            )
