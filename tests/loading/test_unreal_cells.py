"""Arrays, structs, tags and localised text in the cells of Unreal's data tables."""

import csv
import io
import json

import pytest

import gas
from gas.authoring import check

TAGS = '[tags]\n"Weapon.Sword" = ""\n"Element.Fire" = ""\n[redirects]\nOld = "Element.Fire"'


def sheet(*cells, corner="---", separator=","):
    text = io.StringIO()
    rows = [[corner, "Cell"], *([f"Row{n}", cell] for n, cell in enumerate(cells))]
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def answer(load, files, formula):
    rules = f'{TAGS}\n[actors.a]\nattribute_sets = ["S"]\n[attribute_sets.S]\n'
    content = load(files | {"r.toml": rules + f'X = {{ initial = "1 if {formula} else 0" }}'})
    return gas.World(content).spawn("a")["X"] == 1


@pytest.mark.parametrize(
    "cell, keys, expected",
    [
        ("(3)", (), (3,)),
        ("(1,2)", (), (1, 2)),
        ("(1,200)", (), (1, 200)),
        ("(1.500000,-2.000000)", (), (1.5, -2)),
        ("()", (), ()),
        ('("a, b","7")', (), ("a, b", "7")),
        ("(Common,True)", (), ("Common", True)),
        ('(TagName="A.B")', (), "A.B"),
        ('(TagName="")', (), "None"),
        ("(X=0.000000,Y=1.000000)", ("Y",), 1),
        ('(DataTable="/Game/T.T",RowName="Heal")', ("RowName",), "Heal"),
        ("(DataTable=DataTable'\"/Game/T.T\"',RowName=Heal)", ("RowName",), "Heal"),
        (
            '(GameplayTags=((TagName="A"),(TagName="B.C")),ParentTags=((TagName="B")))',
            (),
            ("A", "B.C"),
        ),
        ("(GameplayTags=,ParentTags=)", (), ()),
        ('NSLOCTEXT("ns", "key", "Goblin")', (), "Goblin"),
        ('NSLOCTEXT("[A1]", "B2", "Say \\"hi\\" \\u041d")', (), 'Say "hi" Н'),
        ('INVTEXT("12")', (), "12"),
        ("((X=1,Y=2),(X=3,Y=4))", (1, "X"), 3),
        ('(Cost=(Tag=(TagName="A"),Ranks=(4,5)))', ("Cost", "Ranks"), (4, 5)),
        ('(("Fire", 2.000000),("Ice", 0.500000))', ("Ice",), 0.5),
        ("(see the notes)", (), "(see the notes)"),
    ],
)
def test_a_cell_is_read_as_unreal_wrote_it(load, cell, keys, expected):
    assert load({"t.csv": sheet(cell)}).tables["t"]("Row0", "Cell", *keys) == expected


@pytest.mark.parametrize(
    "cell, keys, expected",
    [
        ([3], (), (3,)),
        ([], (), ()),
        ({"TagName": "A.B"}, (), "A.B"),
        ('(TagName="A.B")', (), "A.B"),
        ({"X": 0, "Y": 1}, ("Y",), 1),
        ({"DataTable": "/Game/T.T", "RowName": "Heal"}, ("RowName",), "Heal"),
        ({"GameplayTags": [{"TagName": "A.B"}], "ParentTags": [{"TagName": "A"}]}, (), ("A.B",)),
        ('NSLOCTEXT("ns", "key", "Goblin")', (), "Goblin"),
        ([{"X": 1}, {"X": 3}], (1, "X"), 3),
        ({'(TagName="A.B")': 2}, ("A.B",), 2),
        ("(3)", (), "(3)"),
    ],
)
def test_json_holds_the_same_values(load, cell, keys, expected):
    text = json.dumps([{"Name": "Row0", "Cell": cell}])
    assert load({"t.json": text}).tables["t"]("Row0", "Cell", *keys) == expected


@pytest.mark.parametrize(
    "cell, formula",
    [
        ('(TagName="weapon.sword")', "has(CELL, 'Weapon')"),
        ('(TagName="Old")', "has(CELL, 'Element.Fire')"),
        ('(TagName="Weapon.Axe")', "has(CELL, 'Weapon')"),
        ('(TagName="")', "not has(CELL, 'Weapon')"),
        ('(GameplayTags=((TagName="Element.Fire")))', "has(CELL, 'Element')"),
        ('(GameplayTags=((TagName="Element.Fire")))', "not has(CELL, 'Weapon')"),
        ("(4,5)", "CELL[1] == 5 and len(CELL) == 2 and sum(CELL) == 9"),
    ],
)
def test_formulas_read_tags_and_lists(load, cell, formula):
    formula = formula.replace("CELL", "table('t', 'Row0', 'Cell')")
    assert answer(load, {"t.csv": sheet(cell)}, formula)


def test_a_tag_that_only_a_cell_names_is_declared_with_a_warning(load):
    content = load({"t.csv": sheet('(TagName="From.Code")')})
    (warning,) = (each for each in check(content).warnings if each.code == "undeclared-tag")
    assert ("From.Code" in content.tags, warning.problem.line) == (True, 2)


@pytest.mark.parametrize(
    "text, expected",
    [
        (sheet("(3)", "(1,2)", corner="Name"), [(3,), (1, 2)]),
        ("---,Cell,N\nRow0,,1\nRow1,(3),2", [(), (3,)]),
        ('Name,Cell,Tag2\nRow0,(3),"(TagName=""A"")"', [(3,)]),
        (sheet("(3)", "5", corner="Item"), [-3, 5]),
        (sheet("($3)", "($1,200.50)", corner="Item"), [-3, -1200.5]),
        (sheet("(1,2)", "3,5", corner="Item", separator=";"), [-1.2, 3.5]),
    ],
)
def test_the_file_says_whether_brackets_are_a_list_or_a_minus(load, text, expected):
    table = load({"t.csv": text}).tables["t"]
    assert [table(f"Row{n}", "Cell") for n in range(len(expected))] == expected


@pytest.mark.parametrize(
    "text, expected",
    [
        (sheet("(3)", corner="Item"), "t.csv:2: '(3)' could be a negative number or one of Unreal"),
        (sheet("(3)", "5"), "t.csv:2: '(3)' could be a negative number"),
        (sheet("5", "(1,2)", corner="Item"), "t.csv:3: '(1,2)' could be a negative number"),
        (sheet('(TagName="A"'), "t.csv:2: a bracket or a quote is missing"),
        ('---,1,2\nA,5,"(1,2)"', "expected one number, got the list '(1,2)'"),
    ],
)
def test_a_cell_that_is_left_open_is_reported(problem, text, expected):
    assert expected in problem({"t.csv": text})


def test_a_sheet_of_definitions_takes_tags_and_text(load):
    container = '"(GameplayTags=((TagName=""A.B"")))"'
    text = "---,tags,grants,duration,display.name\n"
    text += f'burn,{container},"(TagName=""C"")",1,"INVTEXT(""Hot"")"'
    burn = load({"effects.csv": text}).effects["burn"]
    assert (burn.tags, burn.grants, burn.display["name"]) == (("A.B",), ("C",), "Hot")


def test_a_short_row_of_a_json_export_is_refused(problem):
    text = '[{"Name": "Long", "1": 1, "5": 2, "10": 3},\n{"Name": "Short", "1": 4, "5": 9}]'
    assert problem({"c.json": text}).startswith(
        "c.json:2: curves.Short: 2 values for 3 keys, and none under '10'; give all the curves the"
    )


def test_a_curve_of_one_point_needs_no_other_key(load):
    text = '[{"Name": "Long", "1": 1, "5": 2}, {"Name": "Flat", "1": 4}]'
    assert load({"c.json": text}).curves["Flat"](3) == 4


@pytest.mark.parametrize(
    "written, tags",
    [("A.Old.", ["A", "A.Old"]), (" .A..B", ["A", "A.B"]), ("A,B", ["A_B"]), (".", [])],
)
@pytest.mark.parametrize(
    "name, text",
    [
        ("t.ini", '[/Script/GameplayTags.GameplayTagsList]\nGameplayTagList=(Tag="{}")'),
        ("t.csv", '---,Tag,DevComment\n0,"{}",'),
    ],
)
def test_a_tag_that_unreal_repairs_is_repaired_with_a_warning(load, name, text, written, tags):
    content = load({name: text.format(written)})
    (warning,) = check(content, ignore=["unused"]).warnings
    assert (sorted(content.tags), warning.code, warning.problem.line) == (tags, "repaired-tag", 2)
    assert not check(content, ignore=["repaired-tag", "unused"]).warnings
