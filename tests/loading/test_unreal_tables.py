"""Unreal's curve tables and attribute tables."""

import pytest

import gas

CURVE = "---,1,5,10\nBolt.Damage,10,30,80\n"
ATTRIBUTES = """---,BaseValue,MinValue,MaxValue,DerivedAttributeInfo,bCanStack
HeroSet.Health,"500.000000","0.000000","1.000000","","False"
"""
HERO = '[actors.hero]\nattribute_sets = ["HeroSet"]'


@pytest.mark.parametrize("corner", ["---", "", "Attribute", "Name", "AddedAtEach:Level"])
def test_a_curve_is_linear_and_holds_its_ends(load, corner):
    curve = load({"c.csv": CURVE.replace("---", corner)}).curves["Bolt.Damage"]
    assert [curve(x) for x in (-1, 1, 3, 7.5, 10, 99)] == [10, 10, 20, 55, 80, 80]


@pytest.mark.parametrize(
    "name, options, expected",
    [
        ("c.step.csv", {}, 10),
        ("c.constant.csv", {}, 10),
        ("c.cubic.csv", {}, 16.111111),
        ("c.csv", {"interpolation": "step"}, 10),
        ("c.csv", {"interpolation": "cubic"}, 16.111111),
        ("c.linear.csv", {"interpolation": "cubic"}, 20),
    ],
)
def test_the_file_name_or_else_the_caller_chooses_the_shape(load, name, options, expected):
    assert load({name: CURVE}, **options).curves["Bolt.Damage"](3) == pytest.approx(expected)


def test_an_unknown_shape_is_a_mistake(load):
    with pytest.raises(gas.GasError, match="did you mean 'cubic'"):
        load({"c.csv": CURVE}, interpolation="cubc")


@pytest.mark.parametrize(
    "text, xs, ys",
    [
        (",0.000000,14.9\nA,12.500002,-3", (0, 14.9), (12.500002, -3)),
        ("---,10,2\nA,1,5", (2, 10), (5, 1)),
        (",7\nA,4", (7,), (4,)),
        ("Stat,Value\nA,4", (0,), (4,)),
    ],
)
def test_keys_may_be_fractional_unsorted_or_single(load, text, xs, ys):
    curve = load({"c.csv": text}).curves["A"]
    assert (curve.xs, curve.ys) == (xs, ys)


def test_each_json_row_has_its_own_keys_sorted_as_numbers(load):
    text = '[{"Name": "A", "10": 80, "2": 0}, {"0.5": 1, "1.500": 2, "Name": "B"}]'
    curves = load({"c.json": text.encode("utf-16")}).curves
    assert (curves["A"](6), curves["B"](1)) == (40, 1.5)


def test_every_faulty_row_is_reported_rather_than_guessed(problems):
    rows = "Short,1,2\nLong,1,2,3,4\n,1,2,3\nBolt.Damage,1,2,3\nWord,1,x,3\nGap,1,,3"
    assert [line.split(";")[0] for line in problems({"c.csv": CURVE + rows})] == [
        "c.csv:3: curves.Short: 2 values for 3 keys, and none under '10'",
        "c.csv:4: '4' is under no column of the header on line 1",
        "c.csv:5: this row has no name in the '---' column",
        "c.csv:6: 'Bolt.Damage' is already the name of the row on line 2",
        "c.csv:7: curves.Word: expected a number under '5', got 'x'",
        "c.csv:8: curves.Gap: 2 values for 3 keys, and none under '5'",
    ]


@pytest.mark.parametrize(
    "name, text, expected",
    [
        ("c.csv", "---,1,2", "c.csv:1: expected a header, then at least one row"),
        ("c.csv", "---,1,1.0\nA,1,2", "c.csv:1: '1.0' is the same key as '1'"),
        ("c.csv", "---,1,2,x\nA,1,2,3", "c.csv:1: a curve's key must be a number, not 'x'"),
        ("c.json", "[]", "c.json:1: expected at least one row"),
        ("c.json", '[{"Name": "A", "1": 1},\n7]', "c.json:2: expected a row"),
        ("c.json", '[\n{"1": 1}]', "c.json:2: this row has no name"),
        ("c.json", '[{"Name": "A",\n"1": "x"}]', "c.json:2: curves.A: expected a number"),
        ("c.json", '[{"Name": "A", "1": true}]', "expected a number under '1', got True"),
        ("c.json", '[{"Name": "A", "1": NaN}]', "expected a number under '1', got nan"),
        ("c.json", '[{"Name": "A", "1": 1, "1.0": 2}]', "two points have the same x"),
    ],
)
def test_a_faulty_table_is_reported(problem, name, text, expected):
    assert expected in problem({name: text})


def test_a_row_name_in_two_tables_takes_the_name_of_its_file(load):
    curves = load({"Mage.csv": "---,1\nHealth,5\nMana,9", "Ogre.csv": "---,1\nHealth,7"}).curves
    assert {name: each(1) for name, each in curves.items()} == {
        "Mage.Health": 5,
        "Mana": 9,
        "Ogre.Health": 7,
    }


@pytest.mark.parametrize("name, health", [("a.csv", 500), ("a.clamped.csv", 1)])
def test_the_bounds_of_an_attribute_table_count_only_by_choice(load, name, health):
    content = load({name: ATTRIBUTES, "hero.toml": HERO})
    assert gas.World(content).spawn("hero")["Health"] == health


@pytest.mark.parametrize(
    "name, text",
    [
        ("a.csv", "Base Value,Name\n500,HeroSet.Health"),
        ("a.json", '[{"Name": "HeroSet.Health", "BaseValue": 500, "MaxValue": 0}]'),
    ],
)
def test_an_attribute_table_is_read_by_its_header(load, name, text):
    assert gas.World(load({name: text, "hero.toml": HERO})).spawn("hero")["Health"] == 500


def test_an_attribute_row_names_its_set(problem):
    expected = "a.csv:3: expected a name like Set.Attribute, got 'Mana'"
    assert problem({"a.csv": ATTRIBUTES + "Mana,1,0,0,,False"}) == expected
