"""Whatever the input, loading and playing give a result or a GasError.

Each test tries a few seeded inputs. `GAS_FUZZ_RUNS=50000 pytest tests/fuzz` is a long run, and
`GAS_FUZZ_FIRST` is the seed to start from, which repeats a failure.
"""

import copy
import json
import os
import random
import tomllib
import types
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Literal, Union, get_args, get_origin

import attrs
import pytest

import gas
from gas.definitions.keys import file_key
from gas.definitions.tasks import BUILT_IN_TASKS
from gas.engine.formula.functions import FUNCTIONS

FIRST = int(os.environ.get("GAS_FUZZ_FIRST", 0))
SEEDS = range(FIRST, FIRST + int(os.environ.get("GAS_FUZZ_RUNS", 200)))

TOML = """
tags = { "A.B" = "", C = "" }
redirects = { Old = "C" }
formulas.f = { params = ["x"], value = "x * 2" }
curves.c = { points = [[0, 1], [2, 5], [4, 0]], interpolation = "cubic" }
tables.t = { a = { b = 1 }, "*" = { b = 2 } }
host.near = { params = ["x"], returns = "number", default = 3 }
clocks.turn = {}

[attribute_sets.S]
X = 10
Y = { initial = "X", min = 0, max = "X * 2" }
Z = "X + Y"
M = { meta = "E" }

[events.E]
params = ["amount"]
do = ["target.Y -= event.amount"]

[effects.hit]
modifiers = [{ attribute = "M", add = "f(source.X)" }]

[effects.dot]
duration = 2
period = 0.5
vars = { v = 1 }
grants = ["A.B"]
stacking = { limit = 2 }
modifiers = [{ attribute = "X", percent = 10 }]
tick_modifiers = [{ attribute = "Y", add = "-v" }]
triggers = [{ before = "E", do = ["event.amount -= 1"] }]

[abilities.cast]
cost = { Y = 1 }
cooldown = 1
tasks = [{ wait = 0.25 }, { apply = "dot" }, { apply = "hit" }]

[actors.unit]
attribute_sets = ["S"]
abilities = ["cast"]
"""
PACK = tomllib.loads(TOML)
FILES = {
    "p.toml": TOML,
    "p.json": json.dumps(PACK, indent=1),
    "curves.csv": "---,1,5,10.5\nA,1,2.5,3\nB,-4,5,6\n",
    "curves.json": '[{"Name": "A", "1": 2, "2.5": 3},\n{"Name": "B", "0": 1}]',
    "rows.json": '[{"Name": "a", "Tier": 1, "Drop": {"Gold": 2}, "Rare": true}]',
    "effects.json": '[{"Name": "a", "duration": 1, "X.add": 2, "vars.v": "1", "grants": ["C"]}]',
    "look.tsv": 'Title\n\nKey\tN\tText\n1,5\t1.200\t"a\nb"\nx\t5%\tTRUE\n',
    "tags.csv": '---,Tag,DevComment\n0,A.B,"x, y"\n// note\n1,D,\n',
    "a.clamped.csv": '---,BaseValue,MinValue,MaxValue\nT.Q,"1.0","0.0","2.0"\n',
    "actors.csv": 'Actor,extends,X,grants,effects\nimp,unit,5,"A.B, C",[{effect="dot"}]\n',
    "effects.csv": "Effect;duration;X.add;stacking.limit;on_end\nhex;1,5;2;3;target.X += 1\n",
    "tags.ini": "[/Script/GameplayTags.GameplayTagsSettings]\n"
    '+GameplayTagList=(Tag="D.E",DevComment="a\\"b")\n'
    '+GameplayTagRedirects=(OldTagName="F",NewTagName="D.E")\n',
}

NAMES = "A A.B C E Old S X Y Z M f c t a b v x hit dot cast unit turn world this event".split()
NAMES += "source target owner infinite idle any amount add override multiply extends".split()
TERMS = (
    "source target owner source.X target.Y owner.Z target.M event event.amount event.tags".split()
)
TERMS += "event.source level now stacks remaining elapsed v x X Y True False None [] 0 1 2".split()
TERMS += "-1 0.5 1e308 1e999 1j b'' ... 'A.B' 'dot' 'cast' 'c' 't' 'a' 'X' 'v' '2d6+1' ''".split()
OPERATORS = "+ - * / // % ** < <= == != and or in is @ & <<".split()
NUMBERS = [0, 1, 1, 2, 3, 0.5, -1, 1e-9, 1e11, 1e300]
ODD = [None, True, "", " ", "\0", "\ud800", "é", "a b", "'", "1", [], {}, [[]], [{}], 10**400]
ODD += [float("nan"), float("inf"), *NUMBERS]
SPLINTERS = [*"\"',;|\t\n\r =.#()[]{}\\%-+!0\0\ufeff\u00a0²٣", '"""', "//", "sep=", "1e999"]
SPLINTERS += ["\\ud800", "9" * 500, "null", "[]", "{}", "Name", "Tag", "extends", "---", "nan"]


def formula(dice, depth=3):
    if depth == 0 or dice.random() < 0.25:
        return dice.choice(TERMS)
    a, b, c = (formula(dice, depth - 1) for _ in range(3))
    function = dice.choice([*sorted(FUNCTIONS), "f", "near"])
    call = f"{function}({', '.join([a, b, c][: dice.randint(0, 3)])})"
    binary = f"({a} {dice.choice(OPERATORS)} {b})"
    rare = [f"{a}.X", f"{a}[{b}]", f"[{a}, {b}]", f"{function}({a} for x in {b} if {c})"]
    rare += [f"[{a} for x in [source, target]]", f"({a} < {b} <= {c})", f"{function}(x={a})"]
    usual = [call, call, binary, binary, f"-{a}", f"(not {a})", f"({a} if {b} else {c})"]
    return dice.choice([*usual, dice.choice(rare)])


def value_of(dice, kind, depth=4):
    """Data of the right shape, so that it gets past structuring and into the compiler."""
    origin, kinds = get_origin(kind), get_args(kind)
    if origin in (Union, types.UnionType):
        return value_of(dice, dice.choice(kinds), depth)
    if origin is Literal:
        return dice.choice(kinds)
    count = dice.randint(0, 2) if depth > 0 else 0
    if origin is Sequence:
        return [value_of(dice, kinds[0], depth - 1) for _ in range(count)]
    if origin is Mapping:
        return {dice.choice(NAMES): value_of(dice, kinds[1], depth - 1) for _ in range(count)}
    if attrs.has(kind):
        kind = dice.choice(BUILT_IN_TASKS) if kind is gas.AbilityTask else kind
        fields = attrs.fields(attrs.resolve_types(kind))
        table = {}
        for field in fields:
            if field.metadata.get("rest"):
                table |= value_of(dice, field.type, depth)
            elif field.default is attrs.NOTHING or dice.random() < count / len(fields):
                table[file_key(field)] = value_of(dice, field.type, depth - 1)
        return table
    if kind is str:
        texts = [formula(dice, 1), f"{dice.choice(TERMS)} = {formula(dice, 1)}"]
        return dice.choice(NAMES if dice.random() < 0.7 else texts)
    return dice.choice({bool: [True, False], int: [0, 1, 3, -1], float: NUMBERS}.get(kind, ODD))


def with_random_keys(dice):
    data = copy.deepcopy(PACK)
    sections = attrs.fields_dict(attrs.resolve_types(gas.Pack))
    section = dice.choice([*sections, *["effects", "abilities"] * 8])
    entries = data.setdefault(section, {})
    name = dice.choice([*entries, *entries, dice.choice(NAMES)])
    old, new = entries.get(name), value_of(dice, get_args(sections[section].type)[1])
    entries[name] = old | new if isinstance(old, dict) and isinstance(new, dict) else new
    return data


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def with_random_edits(dice):
    data = with_random_keys(dice) if dice.random() < 0.3 else copy.deepcopy(PACK)
    for _ in range(dice.randint(1, 3)):
        (holder, key), (other, other_key) = dice.choices(list(places(data)), k=2)
        if isinstance(holder, dict) and dice.random() < 0.3:
            holder[str(dice.choice([*NAMES, *ODD[:10], other_key, key[1:]]))] = holder.pop(key)
        else:
            new = dice.choice([dice.choice(ODD), dice.choice(NAMES), other[other_key]])
            holder[key] = copy.deepcopy(new)
    return data


def with_a_random_formula(dice):
    data, text = copy.deepcopy(PACK), formula(dice, dice.randint(1, 3))
    dot, cast = data["effects"]["dot"], data["abilities"]["cast"]
    holder, key = dice.choice(
        [
            *((dot, key) for key in ("duration", "period", "if", "active_while", "clock_rate")),
            *((cast, key) for key in ("cooldown", "if")),
            (dot["vars"], "v"),
            (dot["modifiers"][0], "percent"),
            (dot["tick_modifiers"][0], "add"),
            (dot["triggers"][0], "if"),
            (cast["tasks"][0], "wait"),
            (cast["tasks"][1], "on"),
            (data["formulas"]["f"], "value"),
            (data["attribute_sets"]["S"], "Z"),
        ]
    )
    holder[key] = text
    return data


def damaged(dice, text):
    for _ in range(dice.randint(1, 4)):
        start, other = dice.randint(0, len(text)), dice.randint(0, len(text))
        new = dice.choice(["", dice.choice(SPLINTERS), text[other : other + dice.randint(1, 30)]])
        text = text[:start] + new + text[start + dice.choice([0, 0, 1, 1, 5, 20]) :]
    saved = text.encode(dice.choice(["utf-8"] * 8 + ["utf-8-sig", "utf-16"]))
    return saved[: dice.randint(0, len(saved))] if dice.random() < 0.05 else saved


def play(*sources):
    """Whether the sources load. What does load is then used."""
    try:
        content = gas.load(*sources)
    except gas.ContentError as error:
        assert error.problems and str(error).encode()
        return False
    world = gas.World(content)
    for kind in content.actors:
        with suppress(gas.GasError):
            one, other = world.spawn(kind), world.spawn(kind)
            for name in content.abilities:
                with suppress(gas.GasError):
                    one.activate(name, target=other)
            for name in content.effects:
                with suppress(gas.GasError):
                    one.apply_effect(name, source=other)
            world.tick(2.5)
    assert world.checksum()
    return True


def fuzz(make_sources):
    loaded = 0
    for seed in SEEDS:
        try:
            loaded += play(*make_sources(random.Random(seed)))
        except Exception as error:
            error.add_note(f"Repeat with GAS_FUZZ_FIRST={seed} GAS_FUZZ_RUNS=1")
            raise
    assert len(SEEDS) < 100 or 0 < loaded < len(SEEDS), "the inputs should be both good and bad"


@pytest.mark.parametrize("make", [with_random_keys, with_random_edits, with_a_random_formula])
def test_any_content(make):
    fuzz(lambda dice: [make(dice)])


def sources_with(folder, name, saved):
    (folder / name).write_bytes(saved)
    return [folder / name] if name.startswith("p.") else [PACK, folder / name]


@pytest.mark.parametrize("name", FILES)
def test_each_file_is_sound_before_it_is_damaged(tmp_path, name):
    assert play(*sources_with(tmp_path, name, FILES[name].encode()))


def damaged_sources(dice, folder):
    name = dice.choice(list(FILES))
    return sources_with(folder, name, damaged(dice, FILES[name]))


def test_any_file(tmp_path):
    fuzz(lambda dice: damaged_sources(dice, tmp_path))
