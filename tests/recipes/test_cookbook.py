"""Listing and adding recipes. pytest collects their scenarios from content/recipes itself."""

import re
import shutil
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

import gas
from gas.bundled import bundled_pack
from gas.cli import main
from gas.recipes import add_recipe, list_recipes
from gas.testing import run_scenario

NAMES = [each.name for each in list_recipes()]


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    return result.exit_code, result.output


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_every_recipe_is_data_alone_and_is_listed():
    listing = run("recipes")[1]
    cookbook = (Path(__file__).parents[2] / "docs" / "cookbook.md").read_text("utf-8")
    assert sorted(re.findall(r"\(\.\./content/recipes/(\w+)/rules.toml\)", cookbook)) == NAMES
    for each in list_recipes():
        assert {file.name for file in each.folder.iterdir()} == {"rules.toml", "scenarios.toml"}
        assert re.search(rf"^{each.name} +{re.escape(each.summary)}$", listing, re.M)


def test_each_recipe_fits_into_the_starter_pack(tmp_path):
    assert run("init", tmp_path)[0] == 0
    before = contents(tmp_path)
    for name in NAMES:
        added = add_recipe(name, tmp_path)
        assert (name, added.kept, added.failing) == (name, (), ())
        shutil.rmtree(tmp_path / name)
    assert contents(tmp_path) == before


def test_all_the_recipes_fit_together():
    merged = {}
    for file in (bundled_pack("starter") / "rules.toml", *bundled_pack("recipes").glob("*/*.toml")):
        for section, entries in tomllib.loads(file.read_text("utf-8")).items():
            for name, written in entries.items():
                first = merged.setdefault(section, {}).setdefault(name, written)
                assert section == "tags" or first == written, f"{file} has another {name}"
    content = gas.load(merged)
    played = [name for name, each in merged["scenarios"].items() if "steps" in each]
    assert played and [name for name in played if not all(run_scenario(content, name))] == []


def test_recipes_added_to_a_new_folder_can_be_tested_together_or_apart(tmp_path):
    pack = tmp_path / "game"
    assert run("recipes", "add", "shields", pack)[0] == 0
    assert run("test", pack) == (0, "1 passed\n")
    assert run("recipes", "add", "ignite", pack)[0] == 0
    assert run("test", pack) == (0, "4 passed\n")
    assert run("test", pack / "ignite") == (0, "3 passed\n")


def test_recipes_act_on_the_starters_own_actors_and_spells(tmp_path):
    run("init", tmp_path)
    for name in ("shields", "armor", "delayed_damage"):
        add_recipe(name, tmp_path)
    (tmp_path / "own.toml").write_text(
        """[actors.knight]
        attribute_sets = ["Vitals", "Armored"]
        attributes = { Armor = 25 }
        effects = ["delays_damage"]"""
    )
    world = gas.World(gas.load(tmp_path))
    mage, knight = world.spawn("mage"), world.spawn("knight")
    knight.apply_effect("damage_shield", params={"pool": 10, "seconds": 9})
    mage.activate("fireball", target=knight)
    world.tick(0.5)
    assert knight["Health"] == 82  # 50 is 40 after armour, 28 now, and 18 past the shield.


@pytest.mark.parametrize(
    "name, advice",
    [
        ("dispel", ["Give the world the host function are_allies"]),
        ("grievous_wounds", ["Move Event.Heal from scenarios.toml to your own rules"]),
        (
            "penetration",
            [
                "Add to your actors' `attribute_sets`: Penetration",
                "Add to your actors' `effects`: penetrable_armor",
                "Armor differs between Vitals and Penetration; to give an actor both, "
                "delete it from Vitals or declare it alike",
            ],
        ),
    ],
)
def test_adding_a_recipe_says_what_is_left_to_do(tmp_path, name, advice):
    run("init", tmp_path)
    assert list(add_recipe(name, tmp_path).advice) == advice


def test_a_packs_own_definition_is_kept_and_named(tmp_path):
    shutil.copytree(bundled_pack("arena"), tmp_path, dirs_exist_ok=True)
    code, output = run("recipes", "add", "shields", tmp_path)
    assert code == 0 and 'Kept the pack\'s own events."Event.Damage"' in output
    assert "fails" not in output
    assert "critical" in gas.load(tmp_path).pack.events["Event.Damage"].vars


def test_a_scenario_that_the_packs_own_rules_break_is_named(tmp_path):
    (tmp_path / "own.toml").write_text('[events."Event.Damage"]\nparams = ["amount"]')
    assert add_recipe("shields", tmp_path).failing == ("shields_absorb_soonest_to_expire_first",)


@pytest.mark.parametrize(
    "name, file, text, message",
    [
        ("sheilds", "own.toml", "", "did you mean 'shields'"),
        ("shields", "shields/mine.toml", "", "already exists"),
        ("shields", "own.toml", "[effects", "own.toml:1"),
        ("shields", "own.toml", '[events."Event.Damage"]\nparams = ["hurt"]', "does not fit"),
    ],
)
def test_a_refused_recipe_changes_nothing(tmp_path, name, file, text, message):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text(text)
    before = sorted(tmp_path.rglob("*"))
    code, output = run("recipes", "add", name, tmp_path)
    assert code == 1 and message in output
    assert sorted(tmp_path.rglob("*")) == before
