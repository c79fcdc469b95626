"""Several sources make one pack, and definitions extend one another."""

import enum
import gc
import json
import pickle
import tomllib

import pytest

import gas

BURN = '[tags]\nHot = ""\n[effects.burn]\nduration = 6\ngrants = ["Hot"]\n'


def test_toml_json_dicts_and_classes_give_the_same_pack(pack):
    data = tomllib.loads(BURN)
    pack({"a.toml": BURN.encode("utf-8-sig"), "a.json": json.dumps({"$schema": "x", **data})})
    burn = gas.GameplayEffect(duration=6, grants=["Hot"])
    sources = [
        "pack/a.toml",
        "pack/a.json",
        data,
        gas.Pack(tags={"Hot": ""}, effects={"burn": burn}),
    ]
    assert [gas.load(source).pack for source in sources] == [gas.loads(BURN).pack] * 4


def test_a_name_may_be_defined_in_any_file_or_source(pack):
    folder = pack({"a.toml": '[actors.imp]\neffects = ["burn", "glow"]', "deep/er/z.TOML": BURN})
    content = gas.load(folder, {"effects": {"glow": {"duration": 1}}})
    assert "Hot" in gas.World(content).spawn("imp").tags


def test_a_folder_skips_what_is_not_content(load):
    others = [".hidden.toml", ".git/a.toml", "pyproject.toml", "gas.schema.json", "~$a.csv"]
    others += ["notes.txt", "game.py", "env/pyvenv.cfg", "env/lib/a.json"]
    assert list(load({"a.toml": BURN, **dict.fromkeys(others, "]")}).effects) == ["burn"]


def test_a_file_that_is_named_twice_is_read_once(pack):
    assert list(gas.load(pack({"a.toml": BURN}), "pack/a.toml").effects) == ["burn"]


def test_a_tag_may_be_declared_twice_and_without_quotes():
    content = gas.loads('[tags]\nState.Hot = ""', '[tags]\n"State.Hot" = "On fire."')
    assert dict(content.pack.tags) == {"State.Hot": "On fire."}


def test_content_shares_nothing_with_its_source_and_cannot_be_edited():
    data = tomllib.loads(BURN)
    content = gas.load(data)
    data["effects"]["burn"]["grants"].clear()
    assert pickle.loads(pickle.dumps(content)).effects["burn"].grants == ("Hot",)
    with pytest.raises(TypeError):
        content.effects["other"] = None


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_a_failed_load_leaves_the_garbage_collector_as_it_was(switch):
    switch()
    with pytest.raises(gas.ContentError):
        gas.load({"nonsense": {}})
    was_enabled = gc.isenabled()
    gc.enable()
    assert was_enabled == (switch is gc.enable)


def test_an_enum_of_names_counts_as_text():
    Name = enum.StrEnum("Name", ["hot", "imp"])
    content = gas.load({"tags": {Name.hot: ""}, "actors": {Name.imp: {"grants": [Name.hot]}}})
    assert "hot" in gas.World(content).spawn("imp").tags


@pytest.mark.parametrize(
    "call, expected",
    [
        (lambda: gas.load(), "at least one"),
        (lambda: gas.load(""), "expected a folder"),
        (lambda: gas.load(7), "expected a folder, file, dict or Pack, got 7"),
        (lambda: gas.load(["a", "b"]), "pass each as its own argument"),
        (lambda: gas.load(BURN), "use gas.loads"),
        (lambda: gas.load("nowhere"), "nowhere: no such file or folder"),
        (lambda: gas.load("pack"), "no content files"),
        (lambda: gas.load({"effects": {1: {}}}), "a key must be text, not 1"),
        (lambda: gas.loads(b""), "loads needs TOML text"),
        (lambda: gas.loads("", tasks=gas.AbilityTask), "`tasks` must be a list"),
        (lambda: gas.loads("", tasks=[{}]), "must be a subclass of gas.AbilityTask"),
    ],
)
def test_a_mistaken_call_says_what_to_pass(pack, call, expected):
    pack({"notes.md": ""})
    with pytest.raises(gas.GasError, match=expected):
        call()


def test_a_child_replaces_values_and_lists_but_merges_tables():
    content = gas.loads(
        """
        tags = { A = "", B = "" }
        [effects.third]
        extends = "second"
        duration = 3
        [effects.second]
        extends = "first"
        grants = ["B"]
        vars = { y = 5 }
        requires = { none = ["B"] }
        [effects.first]
        duration = 1
        grants = ["A"]
        vars = { x = 1, y = 2 }
        requires = { all = ["A"] }
        """
    )
    third = content.effects["third"]
    assert (third.duration, third.grants, dict(third.vars)) == (3, ("B",), {"x": 1, "y": 5})
    assert third.requires == gas.TagQuery(none=("B",))
    assert dict(content.effects["first"].vars) == {"x": 1, "y": 2}


def test_an_inherited_mistake_is_reported_once_where_it_was_written(problem):
    children = '[effects.b]\nextends = "a"\n[effects.c]\nextends = "b"'
    found = problem({"a.toml": "[effects.a]\nduration = true", "b.toml": children})
    assert found == "a.toml:2: effects.a.duration: expected a number or text, got True"


def test_an_unknown_parent_is_reported_once_with_a_suggestion(problem):
    text = BURN + '[effects.b]\nextends = "brun"\n[effects.c]\nextends = "b"'
    assert problem({"a.toml": text}) == (
        "a.toml:7: effects.b.extends: unknown definition to extend 'brun'; did you mean 'burn'?"
    )


def test_a_loaded_pack_loads_again_without_inheriting_twice():
    pack = gas.loads(BURN, 'effects.ember = { extends = "burn", grants = [] }').pack
    ember = gas.load(pack).effects["ember"]
    assert (ember.duration, ember.grants) == (6, ())
