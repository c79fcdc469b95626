"""Excel workbooks, and sheets as people lay them out and type them."""

import datetime
import io
import sys
import zipfile

import openpyxl
import pytest

import gas
from gas.authoring import check

WEAPONS = [["Weapon", "Damage", "Speed"], ["Sword", 12, 1.125], ["Maul", 30, 0.1 + 0.2]]
USES_IT = "[formulas.f]\nvalue = \"table('weapons', 'Maul', 'Damage')\""
VITALS = "[attribute_sets.Vitals]\nHealth = 100\nMana = 100\nDisplay = 0\nRate = 1"


def workbook(formats=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name.replace("_", "."))
        for row in rows:
            sheet.append(row)
        for cell, number_format in formats:
            sheet[cell].number_format = number_format
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.fixture
def named(pack):
    return lambda data, *more, name="weapons.xlsx": gas.load(f"{pack({name: data})}/{name}", *more)


def test_a_lone_unnamed_sheet_takes_the_name_of_its_workbook(named):
    table = named(workbook(Sheet1=[["My weapons"], [], *WEAPONS], Sheet2=[])).tables["weapons"]
    assert [table("Sword", "Speed"), table("Maul", "Speed")] == [1.125, 0.3]


def test_each_sheet_is_read_as_a_file_of_its_name(named):
    sheets = {"swords": WEAPONS, "xp_step": [[None, 1, 5], ["Rank", 1, 2]], "#notes": [["Hi"]]}
    content = named(workbook(**sheets))
    assert (list(content.tables), content.curves["Rank"](4)) == (["swords"], 1)


def test_a_sheet_of_notes_is_skipped_but_a_list_of_tags_is_not(named):
    notes = [["Read me"], [], [None, "Ask before you change the maul."]]
    content = named(workbook(Notes=notes, Sheet1=WEAPONS, states=[["Tag"], ["State.Wet"]]))
    assert list(content.tables) == ["Sheet1"] and "State.Wet" in content.tags
    assert list(named(workbook(Notes=notes, Sheet1=WEAPONS)).tables) == ["weapons"]


def test_a_percentage_is_what_the_cell_shows(named):
    rows = [["Effect", "duration", "Health.percent", "tick_on_apply"], ["big", 0.5, 0.25, False]]
    data = workbook([("B2", "0%"), ("C2", "0%")], effects=rows)
    big = named(data, {"attribute_sets": {"V": {"Health": 1}}}).effects["big"]
    assert (big.duration, big.modifiers[0].amounts) == (0.5, {"percent": 25})


@pytest.mark.parametrize(
    "cell, expected",
    [
        ("=1+2", r"weapons.xlsx\[w\]:4: B4 has a formula with no stored result"),
        ("#DIV/0!", r"weapons.xlsx\[w\]:4: '#DIV/0!' is an error from the spreadsheet"),
        (datetime.date(2023, 1, 2), "expected a number, as in the rest of the column"),
    ],
)
def test_a_faulty_cell_is_reported_with_its_sheet_and_row(named, cell, expected):
    with pytest.raises(gas.ContentError, match=expected):
        named(workbook(w=[*WEAPONS, ["Axe", cell, 1]]))


def test_a_damaged_or_vast_workbook_is_refused(named):
    with pytest.raises(gas.ContentError, match="not a workbook that can be read"):
        named(workbook(w=WEAPONS)[:900])
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("x.xml", b" " * 2**25 + b" ")
    with pytest.raises(gas.ContentError, match="at most 32 MiB"):
        named(data.getvalue())


def test_a_workbook_needs_its_extra(named, monkeypatch):
    data = workbook(w=WEAPONS)
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(gas.ContentError, match="needs the `excel` extra"):
        named(data)


def test_a_folder_says_that_it_skipped_a_workbook(pack, problem):
    folder = pack({"weapons.xlsx": workbook(Sheet1=WEAPONS), "~$weapons.xlsx": b""})
    assert "the workbook 'weapons.xlsx' was skipped" in problem({})
    pack({"r.toml": "[tags]"})
    assert [each.code for each in check(folder).warnings] == ["skipped-file"]
    assert "unknown table 'weapons'" in (line := problem({"r.toml": USES_IT}))
    assert "the workbook 'weapons.xlsx' was skipped: name it to gas.load" in line
    assert not check(folder, f"{folder}/weapons.xlsx", ignore=["unused"]).warnings


def test_a_workbook_beside_its_export_is_not_mentioned(pack):
    folder = pack({"weapons.xlsx": b"", "weapons.csv": "Weapon,Damage\nMaul,30", "r.toml": USES_IT})
    assert "skipped-file" not in [each.code for each in check(folder).warnings]


@pytest.mark.parametrize(
    "name, text",
    [
        ("t.csv", "Kind,id,Damage\nBlade,sword,12\nBlade,axe,9"),
        ("t.csv", "Kind,ID,Damage\nBlade,sword,12\n,axe,9"),
        ("t.csv", "Kind,Name,Damage\nBlade,sword,12\nBlade,axe,9"),
        ("t.json", '[{"id": "sword", "Damage": 12}, {"id": "axe", "Damage": 9}]'),
    ],
)
def test_rows_are_keyed_by_id_when_the_first_column_cannot_name_them(load, name, text):
    assert load({name: text}).tables["t"]("axe", "Damage") == 9


def test_a_first_column_that_names_every_row_stays_the_key(load):
    assert load({"t.csv": "Item,id\nsword,7\naxe,8"}).tables["t"]("axe", "id") == 8


def test_a_repeated_name_says_how_to_choose_the_key(problem):
    assert problem({"t.csv": "Kind,Code,N\nA,x,1\nA,y,2"}).endswith("head it id")
    assert "t.csv:3: 'x' is already" in problem({"t.csv": "Kind,id,N\nA,x,1\nA,x,2"})


@pytest.mark.parametrize(
    "cell, number",
    [
        ("５０", 50),
        ("１．５", 1.5),
        ("－３", -3),
        ("２５％", 0.25),
        ("１，２００．５", 1200.5),
    ],
)
def test_full_width_digits_are_numbers(load, cell, number):
    files = {"t.csv": f"K,V,W\na,{cell},1", "c.csv": f"---,１,２\nA,{cell},0"}
    content = load(
        files | {"r.toml": VITALS, "actors.csv": f"Actor,attribute_sets,Mana\nh,Vitals,{cell}"}
    )
    assert content.tables["t"]("a", "V") == content.curves["A"](1) == number
    assert gas.World(content).spawn("h")["Mana"] == number


@pytest.mark.parametrize("written", ["50", " 50.0 ", "+5e1", "５０"])
def test_a_number_in_quotes_is_a_stored_attribute(written):
    rules = f'[attribute_sets.S]\nMana = "{written}"\n[actors.a]\nattribute_sets = ["S"]'
    actor = gas.World(gas.loads(rules, '[effects.e]\non_apply = ["target.Mana -= 5"]')).spawn("a")
    actor.apply_effect("e")
    assert actor["Mana"] == 45


def test_a_windows_1252_sheet_names_the_type_to_save_as(problem):
    line = problem({"t.csv": "Item,Cost\nÉpée,3".encode("cp1252")})
    assert line.startswith("t.csv:2: not UTF-8") and '"CSV UTF-8"' in line


def test_a_sheet_of_abilities(load):
    text = (
        "id,Cooldown,cost.MANA,vars.damage,tasks,Display.Name,display.text,display.tier\n"
        'bolt,"1,5",30,20 + level,target.Health -= damage,007,"{damage} damage, at once",2\n'
    )
    bolt = load({"spells.abilities.csv": text, "r.toml": VITALS}).abilities["bolt"]
    assert (bolt.cooldown, bolt.cost, bolt.vars) == (1.5, {"Mana": 30}, {"damage": "20 + level"})
    assert bolt.display == {"name": "007", "text": "{damage} damage, at once", "tier": 2}


def test_a_column_for_players_says_how_to_head_it(problem):
    assert problem({"s.abilities.csv": "Ability,Icon\nbolt,b.png"}).endswith("head it display.icon")


@pytest.mark.parametrize(
    "name, header",
    [
        ("abilities", "Ability,cooldown,x"),
        ("t", "Display,Effect,x"),
        ("t", "Rate,Effect,x"),
        ("t", "Level,Effect,x"),
        ("t", "Display,Actor,x"),
    ],
)
def test_look_up_data_is_not_taken_for_definitions(load, name, header):
    assert load({f"{name}.csv": f"{header}\na,b,3"}).tables[name]("a", "x") == 3


def test_an_attribute_may_be_named_like_a_key(load):
    actors = "Actor,attribute_sets,Display\nh,Vitals,4"
    effects = "Effect,Display.add,Rate.add\ne,1,2"
    hero = gas.World(load({"actors.csv": actors, "effects.csv": effects, "r.toml": VITALS})).spawn(
        "h"
    )
    hero.apply_effect("e")
    assert (hero["Display"], hero["Rate"]) == (5, 3)
