"""Display data, tooltips and their translation."""

import datetime
import gettext
import io
import json
import pickle
from pathlib import Path

import pytest
from babel.messages import mofile, pofile
from click.testing import CliRunner

import gas
from gas.authoring import check, message_catalogue
from gas.cli import main
from gas.replay import record

FIREBALL = "Deals {damage:.0f} fire damage and burns for {stat(source, 'burn', 'duration'):g} s."
RULES = f"""
[tags]
"Skill.Fire" = ""

[attribute_sets.Stats]
Health = 100
Mana = 100
Power = 0

[host.peek]
returns = "number"

[abilities.fireball]
display = {{ name = "Fireball", icon = "fire.png", text = "{FIREBALL}" }}
tags = ["Skill.Fire"]
vars = {{ damage = "20 + 10 * level + source.Power", cast_time = 0.5 }}
cost = {{ Mana = 30 }}
cooldown = 5
tasks = [{{ wait = "cast_time" }}, "target.Health -= damage", {{ apply = "burn" }}]

[effects.burn]
display.text = "{{stacks}} for {{duration}} s on {{target.Health}}"
tags = ["Skill.Fire"]
duration = 6

[effects.pyromancer]
duration = "infinite"
modifiers = [
  {{ of = "Skill.Fire", stat = "duration", add = 2 }},
  {{ of = "fireball", stat = "level", add = 1 }},
]

[effects.of_might]
display = {{ name = "of Might", text = "{{amount:+g}} Power, 5% damage" }}
duration = "infinite"
params = ["amount"]
modifiers = [{{ attribute = "Power", add = "amount" }}]

[actors.hero]
attribute_sets = ["Stats"]
abilities = ["fireball"]
"""


@pytest.fixture(scope="module")
def content():
    return gas.loads(RULES)


@pytest.fixture
def world(content):
    return gas.World(content)


@pytest.fixture
def hero(world):
    return world.spawn("hero")


def with_text(text, **variables):
    ability = {"display": {"text": text}, "vars": variables, "cooldown": 4}
    sets = {"S": {"Power": 10}}
    actors = {"hero": {"attribute_sets": ["S"]}}
    tags = {"Fire": "", "Ice": ""}
    return {"tags": tags, "attribute_sets": sets, "abilities": {"a": ability}, "actors": actors}


def tooltip(text, **variables):
    return gas.World(gas.load(with_text(text, **variables))).spawn("hero").tooltip("a")


def test_a_tooltip_in_a_preview_shows_the_gear_being_tried(world, hero):
    with world.preview():
        hero.equip("ring", [{"effect": "of_might", "params": {"amount": 12}}])
        assert hero.tooltip("fireball").startswith("Deals 42 ")
    assert hero.tooltip("fireball").startswith("Deals 30 ")


def test_an_effect_is_described_by_name_entry_or_instance(world, hero):
    foe = world.spawn("hero", {"Health": 40})
    hero.equip("talents", ["pyromancer"])
    assert hero.tooltip("burn", foe) == "1 for 8 s on 40"
    burn = foe.apply_effect("burn", hero)
    hero.unequip("talents")
    assert (hero.tooltip(burn), hero.tooltip("burn")) == ("1 for 8 s on 40", "1 for 6 s on 100")
    assert hero.tooltip("of_might", params={"amount": -2}).startswith("-2 Power")
    hero.equip("ring", [{"effect": "of_might", "params": {"amount": 7}}])
    (entry,) = hero.equipped["ring"]
    assert hero.tooltip("of_might") == foe.tooltip(entry) == "+7 Power, 5% damage"
    assert hero.tooltip("pyromancer") == ""


@pytest.mark.parametrize(
    "arguments, options, expected",
    [
        (["firebal"], {}, "did you mean 'fireball'"),
        ([None], {}, "unknown ability or effect None"),
        (["of_might"], {}, "needs a param: pass params={'amount'"),
        (["of_might"], {"params": {"amont": 1}}, "did you mean 'amount'"),
        ([{"efect": "burn"}], {}, "did you mean 'effect'"),
        (["fireball", "ogre"], {}, "the target must be an actor"),
        (["fireball"], {"translate": "de"}, "must be a function"),
        (["fireball"], {"level": "2"}, "the level"),
    ],
)
def test_a_mistaken_call_is_an_error(hero, arguments, options, expected):
    with pytest.raises(gas.GasError, match=expected):
        hero.tooltip(*arguments, **options)


@pytest.mark.parametrize(
    "formula, expected",
    [
        ("roll('2d6') + source.Power", "12–22"),
        ("20 - roll('1d4')", "16–19"),
        ("roll('1d6') - roll('1d4')", "-3–5"),
        ("roll('1d8-1d4')", "-3–7"),
        ("roll('2d6') if chance(0.5) else 5", "2–12"),
        ("secret(rand(0.5, 1.5))", "0.5–1.5"),
        ("10 if chance(1) else 0", "10"),
        ("rand_int(3, 3)", "3"),
        ("+".join(["roll('1d6')"] * 30), "30–180"),
        ("'Fire' if chance(0.5) else 'Ice'", "Ice/Fire"),
    ],
)
def test_dice_read_as_a_range(formula, expected):
    assert tooltip("Deals {damage}", damage=formula) == f"Deals {expected}"


def test_a_var_is_rolled_once_for_all_that_read_it():
    assert tooltip("{b:.1f} and {b - 2 * a}", a="roll('1d4')", b="2 * a") == "2.0–8.0 and 0"


def test_a_tooltip_leaves_no_trace(tmp_path):
    rules = with_text("{x}", x="roll('2d6')")
    rules["abilities"]["a"]["tasks"] = ["source.Power += x"]
    rules["actors"]["hero"]["abilities"] = ["a"]

    def play(asks):
        world = gas.World(gas.load(rules), seed=3)
        hero, trace = world.spawn("hero"), world.trace()
        with record(world, tmp_path / "fight.json"):
            assert [hero.tooltip("a") for _ in range(asks)] == ["2–12"] * asks
            hero.activate("a")
        return world.checksum(), len(trace), (tmp_path / "fight.json").read_text()

    assert play(3) == play(0)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("{1234.5} {1 / 3} {47} {0.004} {-0.0}", "1234.5 0.33 47 0.004 0"),
        ("{1234.5:,.2f} {0.25:.0%} {7:+g} {2.6:d} {5:03} {-0.2:.0f}", "1,234.50 25% +7 3 005 0"),
        ("{{{cooldown}}} {{x}} <b>%s</b>", "{4} {x} <b>%s</b>"),
        ("{1 if source.Power != 3 else 2}", "1"),
        ("{['Fire', 'Ice']}, {level > 0}", "Fire, Ice, true"),
    ],
)
def test_how_values_are_written(text, expected):
    assert tooltip(text) == expected


@pytest.mark.parametrize(
    "text, expected",
    [
        ("{damge}", "did you mean 'damage'"),
        ("{stat(source, 'a', 'damge')}", "did you mean 'damage'"),
        ("{source.__class__}", "__class__"),
        ("{damage:999999999f}", "is not a format for a number"),
        ("{damage:.999f}", "is not a format for a number"),
        ("{damage:{damage}}", "has no partner"),
        ("{damage", "to show one, write {{"),
        ("a } b", "to show one, write }}"),
        ("{}", "has no formula"),
        ("{source}", "is an actor"),
        ("{'Fire':g}", "number"),
        ("x" * 10_001, "at most 10,000 characters"),
        (5, "put it in quotes"),
    ],
)
def test_a_faulty_template_is_reported_at_its_line(text, expected):
    rules = f"[tags]\nFire = ''\n[abilities.a]\nvars.damage = 1\ndisplay.text = {json.dumps(text)}"
    with pytest.raises(gas.ContentError) as caught:
        gas.loads(rules)
    (problem,) = caught.value.problems
    assert expected in problem.message and problem.line == 5


def test_an_inherited_template_shows_the_heirs_numbers():
    heir = {"b": {"extends": "a", "cooldown": 9, "vars": {"x": 2}, "display": {"name": "B"}}}
    content = gas.load(with_text("{x} in {cooldown}", x=1), {"abilities": heir})
    assert gas.World(content).spawn("hero").tooltip("b") == "2 in 9"


def test_what_only_a_tooltip_reads_is_in_use():
    rules = with_text("{shown + half(2)}", shown=1)
    rules["formulas"] = {"half": {"params": ["x"], "value": "x / 2"}}
    places = [each.problem.path for each in check(rules).warnings]
    assert not {("abilities", "a", "vars", "shown"), ("formulas", "half")} & {*places}


def test_display_data_is_read_by_name():
    content = gas.loads(
        "[attribute_sets.S]\ndisplay = 3\nHealth = { initial = 1, display.rgb = [9, 0, 0] }",
        "[effects.haste]\ndisplay.icon = 'e.png'\n[abilities.haste]\ndisplay.icon = 'a.png'",
    )
    assert content.display("Health") == content.display("attributes.Health") == {"rgb": [9, 0, 0]}
    assert [content.display(each)["icon"] for each in ("haste", "effects.haste")] == [
        "a.png",
        "e.png",
    ]
    assert content.display("display") == {}
    with pytest.raises(gas.GasError, match="did you mean 'haste'"):
        content.display("hast")


@pytest.mark.parametrize("value", [datetime.date(2023, 1, 1), float("nan"), [object()]])
def test_display_data_is_plain(value):
    with pytest.raises(gas.ContentError, match="effects.e.display.x.*expected text, a finite"):
        gas.load({"effects": {"e": {"display": {"x": value}}}})


def test_display_data_is_no_part_of_the_rules(content, world, hero):
    edited = RULES.replace("fire damage", "damage").replace('"fire.png"', '"other.png"')
    edited = gas.loads(edited.replace("Mana = 100", "Mana = { initial = 100, display.x = 1 }"))
    before = world.checksum()
    world.reload(edited)
    assert (edited.digest, world.checksum()) == (content.digest, before)
    assert hero.tooltip("fireball") == "Deals 30 damage and burns for 6 s."


def test_tooltips_survive_pickling_and_plain_data(content):
    for copy in (
        pickle.loads(pickle.dumps(content)),
        gas.load(content.to_data()),
        gas.load(content.pack),
    ):
        assert gas.World(copy).spawn("hero").tooltip("fireball").startswith("Deals 30 ")


def test_classes_take_the_keys_of_files():
    ring = gas.GameplayEffect(
        duration=1, modifiers=[gas.definitions.Modifier(attribute="Power", add=5)]
    )
    pack = gas.Pack(
        attribute_sets={"S": gas.definitions.AttributeSet(Power=1)},
        effects={"ring": ring},
        actors={"hero": gas.definitions.Actor(attribute_sets=["S"], effects=["ring"])},
    )
    assert gas.World(gas.load(pack)).spawn("hero")["Power"] == 6


@pytest.fixture
def translated(tmp_path, monkeypatch):
    """Takes the text through `gas pot`, a `.po` file and a `.mo` file, and gives its gettext."""
    monkeypatch.chdir(tmp_path)
    Path("rules.toml").write_text(RULES)

    def translate(text):
        assert CliRunner().invoke(main, ["pot", ".", "-o", "game.pot"]).exit_code == 0
        catalogue = pofile.read_po(io.BytesIO(Path("game.pot").read_bytes()))
        catalogue[FIREBALL].string = text
        with open("de.po", "wb") as file:
            pofile.write_po(file, catalogue)
        mofile.write_mo(compiled := io.BytesIO(), catalogue)
        return gettext.GNUTranslations(io.BytesIO(compiled.getvalue())).gettext

    return translate


def test_a_translation_may_reorder_the_fields(hero, translated):
    german = translated("Brennt {stat(source, 'burn', 'duration'):.1f} s, fügt {damage:.0f} zu.")
    assert hero.tooltip("fireball", translate=german) == "Brennt 6.0 s, fügt 30 zu."
    assert CliRunner().invoke(main, ["pot", ".", "--check", "de.po"]).output == "no problems\n"
    text = Path("game.pot").read_text()
    assert 'msgid "Fireball"' in text and "fire.png" not in text and "python-format" not in text


@pytest.mark.parametrize(
    "text", ["{peek()}", "{cast_time}", "{damage.__class__}", "{damage:99999999f}", "{damage"]
)
def test_a_translation_reaches_nothing_that_its_template_does_not(content, translated, text):
    calls = []
    hero = gas.World(content, host={"peek": lambda: calls.append(1) or 1}).spawn("hero")
    with pytest.raises(gas.GasError, match="the translation of .* is refused"):
        hero.tooltip("fireball", translate=translated(text))
    result = CliRunner().invoke(main, ["pot", ".", "--check", "de.po"])
    assert (calls, result.exit_code) == ([], 1) and result.output.startswith("de.po:")


def test_the_template_takes_the_text_inside_lists_and_tables():
    content = gas.loads('actors.king.display.lines = { hello = "Hail", bye = ["Go", 3, ""] }')
    catalogue = pofile.read_po(io.StringIO(message_catalogue(content, ["lines"])))
    assert [each.id for each in catalogue if each.id] == ["Hail", "Go"]


@pytest.mark.parametrize("name", ["de.po", "rules.toml"])
def test_the_template_never_replaces_a_translation_or_the_rules(translated, name):
    translated("x")
    before = Path(name).read_bytes()
    assert CliRunner().invoke(main, ["pot", ".", "-o", name]).exit_code == 1
    assert Path(name).read_bytes() == before


PRICED = """
attribute_sets.Pool = { Mana = 100 }
actors.mage = { attribute_sets = ["Pool"], abilities = ["bolt"] }
effects.thrift = { duration = 9, modifiers = [{ of = "bolt", stat = "cost.Mana", percent = -50 }] }
[abilities.bolt]
vars = { price = "10 * level" }
cost = { Mana = "price + 2" }
"""


def test_a_template_reads_its_own_cost_at_any_level():
    text = "{cost.Mana}, twice {2*cost.Mana:.1f}, now {stat(source, 'bolt', 'cost.Mana')}"
    mage = gas.World(gas.loads(f'{PRICED}display.text = "{text}"')).spawn("mage")
    assert mage.tooltip("bolt") == "12, twice 24.0, now 12"
    mage.apply_effect("thrift")
    assert mage.tooltip("bolt", level=2) == "11, twice 22.0, now 6"
    assert mage.tooltip("bolt", translate=lambda text: "{cost.Mana} Mana") == "6 Mana"


def test_a_misspelt_cost_in_a_template_is_named_as_it_was_written():
    with pytest.raises(gas.GasError, match="unknown name 'cost.Manna'; did you mean 'cost.Mana'"):
        gas.loads(PRICED + 'display.text = "{cost.Manna}"')


def test_a_whole_item_is_asked_for_entry_by_entry(hero):
    with pytest.raises(gas.GasError, match="for e in entries"):
        hero.tooltip(["burn"])


def test_the_name_of_an_equipped_effect_shows_its_counter():
    content = gas.loads(
        """
        effects.nib = { display.text = "{count}/3", duration = "infinite", vars.count = 0 }
        actors.hero = {}
        """
    )
    hero = gas.World(content).spawn("hero")
    hero.equip("relics", ["nib"])
    hero.effects[0].set_var("count", 2)
    assert [hero.tooltip(each) for each in hero.equipped["relics"]] == ["2/3"]
    assert hero.tooltip({"effect": "nib"}) == "0/3"


def test_a_buff_shows_the_time_that_it_has_left():
    content = gas.loads(
        """
        effects.weak = { display.text = "{remaining} of {duration}", duration = 3 }
        actors.hero = {}
        """
    )
    hero = gas.World(content).spawn("hero")
    weak = hero.apply_effect("weak")
    hero.world.tick(1)
    assert (hero.tooltip(weak), hero.tooltip("weak")) == ("2 of 3", "3 of 3")


def test_a_name_in_a_tooltip_reads_as_its_display_name():
    rules = """
    abilities = { ice_shard.display.name = "Ice Shard", zap = {} }
    effects.gem = { duration = 1, params = ["skill"], display.text = "Supports {skill}" }
    actors.witch = {}
    """
    witch = gas.World(gas.loads(rules)).spawn("witch")
    german = {"Supports {skill}": "Verstärkt {skill}", "Ice Shard": "Eissplitter"}
    linked = {"effect": "gem", "params": {"skill": ["ice_shard", "zap"]}}
    assert witch.tooltip(linked) == "Supports Ice Shard, zap"
    assert witch.tooltip(linked, translate=german.get) == "Verstärkt Eissplitter, zap"
