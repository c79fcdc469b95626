"""One error lists every problem at its file and line, with the value and the likely fix."""

import enum
import pickle
from typing import Literal

import attrs
import pytest

import gas

RULES = """[tags]
"State.Burning" = ""

[attribute_sets.Vitals]
Health = 100
Left = "Right"
Right = "Left"

[effects.burn]
duraton = 6
grants = ["State.Burnin"]
tick_on_apply = "true"

[effects.hit]
modifiers = [
  { attribute = "Helth", add = -5 },
  { attribute = "Health", add = "source.Health.real" },
]

[effects.loop]
extends = "loop"

[abilities.bolt]
tasks = [
  { aply = "hit" },
]

[abilities.flare]
tasks = [{ apply = "burn" }, { apply = "hti" }]
"""


def test_every_kind_of_mistake_is_in_one_error(problems):
    found = problems({"a.toml": RULES, "b.json": '{\n"effects": {\n"hit": {}},\n"efects": {}}'})
    expected = [
        ("a.toml:6:", "Left", "Right", "cycle"),
        ("a.toml:10:", "unknown key 'duraton'; did you mean 'duration'?"),
        ("a.toml:11:", "unknown tag 'State.Burnin'; did you mean 'State.Burning'?"),
        ("a.toml:12:", "expected true or false, got 'true'; leave out the quotes"),
        ("a.toml:16:", "unknown attribute 'Helth'; did you mean 'Health'?"),
        ("a.toml:17:", "source.Health.real"),
        ("a.toml:21:", "`extends` forms a cycle: loop -> loop"),
        ("a.toml:25:", "unknown task 'aply'; did you mean 'apply'?"),
        ("a.toml:29:", "unknown effect 'hti'; did you mean 'hit'?"),
        ("b.json:3:", "'hit' is already defined at a.toml:14"),
        ("b.json:4:", "unknown section 'efects'; did you mean 'effects'?"),
    ]
    assert len(found) == len(expected), found
    for line, (place, *words) in zip(found, expected, strict=True):
        assert line.startswith(place) and all(word in line for word in words), line


@pytest.mark.parametrize(
    "keys, expected",
    [
        ("duration = true", "expected a number or text, got True"),
        ("duration = nan", "expected a finite number, got nan"),
        ("duration = inf", 'a duration can be "infinite"'),
        ("duration = 1979-05-27", "expected a number or text, got datetime.date(1979, 5, 27)"),
        ("tick_on_apply = 1", "expected true or false, got 1"),
        ('tags = "fire"', "expected a list, got 'fire'; write [\"fire\"]"),
        ("description = 5", "expected text, got 5; put it in quotes"),
        ("strongest = { by = 1, count = 1.9 }", "expected a whole number, got 1.9"),
        ('stacking = { expire = "onee" }', "unknown value 'onee'; did you mean 'one'?"),
        ("modifiers = [{ add = 1 }]", "the key 'attribute' is missing"),
        ("modifiers = { add = 1 }", "put it in [ ]"),
        ('on_apply = [{ apply = "e", emit = "E" }]', "one table is one task"),
    ],
)
def test_nothing_is_coerced(problem, keys, expected):
    found = problem({"a.toml": f"[effects.e]\n{keys}"})
    assert found.startswith("a.toml:2: effects.e.") and expected in found


@pytest.mark.parametrize(
    "name, text, line, expected",
    [
        ("a.toml", "[effects.e]\n\n[effects.e]", 3, "already defined above"),
        ("a.toml", "[effects.e]\nperiod = 1\nperiod = 2\n", 3, "already defined above"),
        ("a.toml", "[effects.e]\npartial_tick = True", 2, "in lower case"),
        ("a.toml", "[effects.e]\nperiod = 1,5", 2, "write decimals with a point"),
        ("a.toml", "[effects.e]\nperiod = level * 2", 2, "put text and formulas in quotes"),
        ("a.toml", "[effects.e]\nperiod = “level”", 2, "use straight quotes"),
        ("a.toml", "[effects.e]\nperiod =\u00a01", 2, "not a plain space"),
        ("a.toml", "[effects.e]\nvars = {\nx = 1 }", 2, "must fit on one line"),
        ("a.toml", '[effects.e]\ntags = [\n"A"\n"B"]', 4, "or on the line before"),
        ("a.toml", "// note", 1, "comments start with #"),
        ("a.json", '{"tags": {"A": "",\n}}', 2, "remove the comma"),
        ("a.json", "\n// note\n{}", 2, "JSON has no comments"),
        ("a.json", '{"tags": {"A": "",\n"A": ""}}', 2, "tags.A: this key is repeated"),
        ("a.json", '{"effects": {\n"e": null}}', 2, "expected a definition, got null"),
        ("a.json", "7", 1, "expected sections, got 7"),
        ("a.json", "", 1, "this file is empty"),
    ],
)
def test_faulty_syntax_has_its_line_and_a_fix(problem, name, text, line, expected):
    found = problem({name: text})
    assert found.startswith(f"{name}:{line}: ") and expected in found


def test_lines_are_counted_through_strings_comments_and_arrays_of_tables(problem):
    text = '''[effects."a.b"]  # [effects.other] "
description = """
[[effects."a.b".modifiers]]
"""
[[effects."a.b".on_apply]]
finish = true
[[effects.'a.b'.on_apply]]
do = [ # ]
  "x = 1.5",
  { finish = 2 },
]'''
    found = problem({"a.toml": text.replace("\n", "\r\n")})
    assert found.startswith('a.toml:10: effects."a.b".on_apply[1].do[1].finish: expected true')


def test_an_unknown_attribute_hides_no_mistake_in_its_amount(problems):
    found = problems({"a.toml": 'effects.e.modifiers = [{ attribute = "X", add = "levle" }]'})
    assert "unknown attribute 'X'" in found[0] and "did you mean 'level'?" in found[1]


def test_an_unreadable_file_hides_no_problem_and_causes_none(problems):
    other = '[actors.imp]\neffects = ["burn"]\ngrant = []'
    found = problems({"a.toml": "[effects.burn", "b.toml": other})
    assert [line.split(" ")[0] for line in found] == ["a.toml:1:", "b.toml:3:"]


def test_the_error_can_be_pickled_and_prints_no_control_characters():
    with pytest.raises(gas.ContentError) as caught:
        gas.loads('[effects."\\u001b[2J"]\nx = 1')
    error = pickle.loads(pickle.dumps(caught.value))
    assert [(each.file, each.line) for each in error.problems] == [("<text>", 2)]
    assert "\x1b" not in str(error)


class Hand(enum.StrEnum):
    LEFT = "left"
    RIGHT = "right"


@attrs.frozen(kw_only=True)
class Throw(gas.AbilityTask):
    throw: list[str]
    hand: Hand = Hand.LEFT
    offset: tuple[float, float] = (0, 0)
    spin: Literal[1, -1] | None = None
    weight: int = attrs.field(default=1, validator=attrs.validators.gt(0))

    def run(self, context):
        pass


def throwing(keys):
    return {"a.toml": f"[abilities.a]\ntasks = [{{ {keys} }}]"}


def test_the_fields_of_a_games_own_task_take_their_declared_types(load):
    keys = 'throw = ["axe"], hand = "right", offset = [1, 2], spin = -1'
    (task,) = load(throwing(keys), tasks=[Throw]).abilities["a"].tasks
    assert task == Throw(throw=["axe"], hand=Hand.RIGHT, offset=(1, 2), spin=-1)
    assert task.hand is Hand.RIGHT


@pytest.mark.parametrize(
    "keys, expected",
    [
        ('throw = "axe"', "expected a list, got 'axe'"),
        ('throw = [], hand = "rihgt"', "did you mean 'right'?"),
        ("throw = [], offset = [1]", "expected a list of 2 items"),
        ("throw = [], spin = true", "expected 1 or -1, got True"),
        ("throw = [], weight = 0", "'weight' must be > 0"),
    ],
)
def test_a_games_own_task_is_checked_as_strictly(problem, keys, expected):
    assert expected in problem(throwing(keys), tasks=[Throw])


@pytest.mark.parametrize(
    "task, advice",
    [
        ('{ wait = "release" }', "write wait = { release = true }"),
        ('"Ammo = 1"', "write owner.Ammo or target.Ammo"),
        ('"Ammo -= 1"', "write owner.Ammo or target.Ammo"),
        ('{ apply = "push", target = "owner" }', "`on` names the actor"),
        ('{ apply = "push", params = { aim = [1, 0] } }', "so put it in quotes"),
    ],
)
def test_a_task_written_the_obvious_wrong_way_is_told_the_right_one(task, advice):
    with pytest.raises(gas.ContentError) as caught:
        gas.loads(
            "attribute_sets.Gun.Ammo = 0",
            f"effects.push.vars.aim = 0\nabilities.shove.tasks = [{task}]",
        )
    (problem,) = caught.value.problems
    assert advice in problem.message


def test_a_chance_written_as_a_percentage_is_refused():
    with pytest.raises(gas.ContentError, match="a chance is from 0 to 1; write 0.25"):
        gas.loads('effects.crit.if = "chance(25)"')


@pytest.mark.parametrize(
    "written, fix",
    [
        ("curves.c = [[1, 2]]", "write { points = ... }"),
        ('formulas.f = "1 + 2"', "write { value = ... }"),
        ("abilities.a.cost = 30", "write { name = value }"),
        ("effects.e = { duration = 1, stacking = true }", "its keys are by, limit"),
        ('abilities.a.tasks = ["commit"]', "write { commit = true }"),
        ('abilities.a.tasks = [{ if = true, then = ["x = 1"] }]', "write `do`"),
        ('abilities.a.tasks = [{ wait = { tag = "State.Wet" } }]', "write `until`"),
        ('abilities.a.tasks = [{ wait = "State.Wet" }]', 'wait = { event = "State.Wet" }'),
        ('abilities.a.tasks = [{ retime = "a", by = -1 }]', 'retime = { cooldown = "a" }'),
        ('abilities.a.if = "has(target, State.Wet)"', "write 'State.Wet'"),
        (
            'abilities.a.triggers = [{ before = "State", do = ["event.cancelled = true"] }]',
            '{ cancel = "event" }',
        ),
    ],
)
def test_a_natural_but_wrong_spelling_is_given_the_right_one(written, fix):
    with pytest.raises(gas.ContentError) as caught:
        gas.loads(f'tags."State.Wet" = ""\n{written}')
    [problem] = caught.value.problems
    assert fix in problem.message


@pytest.mark.parametrize("written, value", [("5", 5), ("{ initial = 3 }", 3), ('"Health * 2"', 2)])
def test_an_attribute_may_be_named_visible_to(written, value):
    content = gas.loads(
        f"attribute_sets.Body = {{ Health = 1, visible_to = {written}, Mana = 1 }}\n"
        'actors.orc.attribute_sets = ["Body"]'
    )
    assert list(content.pack.attribute_sets["Body"].attributes) == ["Health", "visible_to", "Mana"]
    assert gas.World(content).spawn("orc")["visible_to"] == value
