"""Spreadsheets of look-up data, actors and effects, as people really save them."""

import unicodedata

import pytest

import gas

CLEAN = "Weapon,Damage,Speed,Heavy\nÉpée,1200,1.25,false\nMaul,-3,0.5,true\n"
GERMAN = "Weapon;Damage;Speed;Heavy\nÉpée;1.200;1,25;FALSCH\nMaul;-3;0,5;WAHR\n"
SAVED = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "German": GERMAN,
    "French": GERMAN.replace("1.200", "1\u202f200").replace("FALSCH", "FAUX"),
    "declared separator": "sep=;\n" + GERMAN,
    "thousands": CLEAN.replace("1200", '"1,200"'),
    "accounting": CLEAN.replace("-3", "($3.00)"),
    "percent": CLEAN.replace("0.5", "50%"),
    "title": "Weapons,,,\n,,,\n" + CLEAN,
    "centred title": ",,Weapons,\n" + CLEAN,
    "title with a comma": "Weapons, by tier\n\n" + GERMAN,
    "label block": "Version,3\nSeason,2\n\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "margins": "".join(f",{line},\n" for line in CLEAN.split()),
    "stray spaces": CLEAN.replace(",", "\u00a0 , "),
    "comments": CLEAN + '// 5" blades, later\n# nothing\n',
    "repeated header": CLEAN.replace("Maul", "Weapon,Damage,Speed,Heavy\nMaul"),
}
RULES = """
[tags]
Big = ""
Angry = ""

[attribute_sets.Vitals]
MaxHealth = 100
Armor = 10

[actors.dummy]
attribute_sets = ["Vitals"]
"""


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED.keys())
def test_a_saved_sheet_reads_like_the_clean_one(load, saved):
    assert dict(load({"weapons.csv": saved}).pack.tables["weapons"]) == {
        "Épée": {"Damage": 1200, "Speed": 1.25, "Heavy": False},
        "Maul": {"Damage": -3, "Speed": 0.5, "Heavy": True},
    }


@pytest.mark.parametrize(
    "text, expected",
    [
        (CLEAN.encode("cp1252"), "w.csv:2: not UTF-8 text"),
        (CLEAN.replace("Épée", "Axe").encode("utf-16-le"), "w.csv:1: not UTF-8 text"),
        ("", "w.csv:1: this file is empty"),
        ("Weapon Damage\nAxe 3", "w.csv:1: expected two or more columns"),
        ("Gear,tier one,v3\nW,A,B\nAxe,1,2", "w.csv:2: this looks like the header; if line 1 is a"),
        ("Saved,Monday\n\nW,A\nAxe,1", "w.csv:3: this looks like the header"),
        ("Gear,tier one\n---,1\nAxe,1", "w.csv:2: this looks like the header"),
        ("W,A,a\nAxe,1,2", "w.csv:1: the column 'a' is in the header twice"),
        ("W\tA\nAxe\t1.250", "'1.250' could be 1.25 or 1250; write 1.2500 for the first, or 1250"),
        ('W,A\nAxe,"1,250"', "w.csv:2: tables.w.Axe.A: '1,250' could be 1.25 or 1250"),
        (CLEAN + "Axe,1,2,5,true", "w.csv:4: 'true' is under no column of the header on line 1"),
        (CLEAN + 'Axe,"1,2,true\nBow,1,2,true', "w.csv:4: a quote in this row is not closed"),
        (CLEAN + "Axe,#DIV/0!,2,true", "w.csv:4: '#DIV/0!' is an error from the spreadsheet"),
        (CLEAN + "Axe,01.Mai,2,true", "w.csv:4: tables.w.Axe.Damage: expected a number"),
        (CLEAN + "Axe,about 5,2,true", "got 'about 5'"),
        (CLEAN + "Axe,n/a,2,true", "got 'n/a'"),
        (CLEAN + "Total,1197,1.75,", "w.csv:4: 'Total' looks like a sum of the rows"),
        (CLEAN + "Checked on Monday", "w.csv:4: the row 'Checked on Monday' has no values"),
        ("Level,XP\n1,5\n1.0,6", "w.csv:3: tables.w.\"1.0\": '1.0' is the same key as '1'"),
    ],
)
def test_a_sheet_that_could_be_misread_names_the_cause(problem, text, expected):
    assert expected in problem({"w.csv": text})


def test_a_column_may_mix_words_and_numbers(load):
    table = load({"s.csv": "Setting,Value\nmode,hard\ncap,60"}).tables["s"]
    assert (table("mode", "value"), table("cap", "value")) == ("hard", 60)


def test_a_workbook_of_another_program_must_be_saved_again(pack):
    with pytest.raises(gas.ContentError, match="or each sheet as CSV UTF-8"):
        gas.load(pack({"w.ods": b"PK"}) + "/w.ods")


def test_a_word_in_the_file_name_overrules_the_header(load):
    content = load({"xp.table.csv": "Class,1,2\nMage,10,30"})
    assert (content.tables["xp"]("mage", 2), len(content.curves)) == (30, 0)


def test_rows_are_actors_and_other_columns_are_attributes(load):
    sheet = "Actor,Extends,MAX HEALTH,Armor,Grants,Notes\n"
    sheet += 'ogre,dummy,250,2 * 3,"Big, Angry",slow\nimp,dummy,,,,\n'
    world = gas.World(load({"rules.toml": RULES, "monsters.csv": sheet}))
    ogre, imp = world.spawn("ogre"), world.spawn("imp")
    assert (ogre["MaxHealth"], ogre["Armor"], imp["MaxHealth"]) == (250, 6, 100)
    assert "Big" in ogre.tags and "Angry" in ogre.tags and "Big" not in imp.tags


def test_rows_are_effects_and_dotted_columns_are_modifiers(load):
    sheet = """Effect;Duration;Period;armor.percent;tick.MaxHealth.add;Stacking.Limit;Tick on apply
    rot;4;2;-25%;-1,5;2;yes
    ward;Infinite;;50;;;
    """
    world = gas.World(load({"rules.toml": RULES, "spells.csv": sheet}))
    dummy = world.spawn("dummy")
    dummy.apply_effect("rot")
    dummy.apply_effect("ward")
    assert (dummy["Armor"], dummy["MaxHealth"]) == (12.5, 98.5)
    world.tick(10)
    assert (dummy["Armor"], dummy["MaxHealth"]) == (15, 95.5)


def test_a_cell_may_hold_tasks_or_toml(load):
    sheet = "Effect\tif\ton_apply\n"
    sheet += 'hex\t{ none = ["Big"] }\ttarget.Armor -= 1; target.Armor *= 2'
    dummy = gas.World(load({"rules.toml": RULES, "e.tsv": sheet})).spawn("dummy")
    dummy.apply_effect("hex")
    assert dummy["Armor"] == 18


@pytest.mark.parametrize(
    "sheet, expected",
    [
        ("Effect,duraton\nhex,1", "s.csv:1: unknown column 'duraton'; did you mean 'duration'?"),
        ("Effect,duration\na,1\nb,1/2/2023", "s.csv:3: effects.b.duration: expected a number, got"),
        ("Effect,Armr.add\na,1", "s.csv:2: effects.a.modifiers[0].attribute: unknown attribute"),
        ("Effect,grants\na,[Big", "s.csv:2: effects.a.grants: '[Big' is not a TOML list"),
        ("Effect,modifiers,Armor.add\na,[],1", "'modifiers' and 'Armor.add' set the same key"),
        ("Actor,extends,Armor\ndummy,,1", "'dummy' is already defined at rules.toml:10"),
        ("Actor,extends,Max Health,MaxHealth\na,dummy,1,2", "unknown attribute 'Max Health'"),
    ],
)
def test_a_faulty_definition_is_reported_at_its_row(problem, sheet, expected):
    assert expected in problem({"rules.toml": RULES, "s.csv": sheet})


@pytest.mark.parametrize(
    "sheet, section",
    [
        ("duration,Effect\n4,hex", "effects"),
        ("Armor.add,Effect,duration\n1,hex,4", "effects"),
        ("Armor,Actor,extends\n1,hex,dummy", "actors"),
    ],
)
def test_the_column_of_names_need_not_be_first(load, sheet, section):
    assert "hex" in getattr(load({"rules.toml": RULES, "s.csv": sheet}), section)


def test_look_up_data_may_have_a_column_named_effect(load):
    content = load({"potions.csv": "Potion,Effect,Duration\nred,heal,4"})
    assert content.tables["potions"]("red", "Duration") == 4
