"""Unreal's tag `.ini` files and tag tables."""

import pytest

import gas

SETTINGS = "[/Script/GameplayTags.GameplayTagsSettings]\n"
LIST = "[/Script/GameplayTags.GameplayTagsList]\n"


def tag(name, prefix="+"):
    return f'{prefix}GameplayTagList=(Tag="{name}",DevComment="")\n'


def redirect(old, new):
    return f'+GameplayTagRedirects=(OldTagName="{old}",NewTagName="{new}")\n'


def test_a_config_folder_gives_its_tags_with_their_parents(load):
    content = load(
        {
            "DefaultGameplayTags.ini": ";METADATA=(Diff=true)\n"
            + SETTINGS
            + "ImportTagsFromConfig=True\n"
            + 'InvalidTagCharacters="\\"\\\',"\n'
            + "+GameplayTagTableList=/Game/Data/Tags.Tags\n"
            + "+CommonlyReplicatedTags=Not.Declared\n"
            + '+RestrictedConfigFiles=(RestrictedConfigName="Core.ini",Owners=("a","b"))\n'
            + tag("State.Dazed"),
            "DefaultEngine.ini": "[/Script/Engine.RendererSettings]\nr.Bloom=True\n",
            "Tags/Weapons.ini": LIST + tag("Gear.Two-hand.8", "") + tag("state.dazed", ""),
            "Tags/Core.ini": "[/Script/GameplayTags.RestrictedGameplayTagsList]\n"
            'RestrictedGameplayTagList=(bAllowNonRestrictedChildren=True,Tag="Core")',
        }
    )
    expected = {"State", "State.Dazed", "Gear", "Gear.Two-hand", "Gear.Two-hand.8", "Core"}
    assert set(content.tags) == expected


@pytest.mark.parametrize(
    "entry, comment",
    [
        ('(Tag="A.B")', ""),
        ("(Tag=A.B)", ""),
        ('(Tag="A.B", DevComment="x");', "x"),
        ('(DevComment="x",Tag="A.B")', "x"),
        ('(Tag="A.B",DevComment="Can\\\'t \\"act\\"")', 'Can\'t "act"'),
        ('(Tag="A.B",DevComment="a (b); c=d, [e]")', "a (b); c=d, [e]"),
        ('(Tag="A.B",DevComment="one\u2028line\x0c")', "one\u2028line\x0c"),
    ],
)
def test_each_way_of_writing_an_entry(load, entry, comment):
    content = load({"t.ini": f"{SETTINGS};; note\n\n+GameplayTagList={entry}"})
    assert dict(content.pack.tags) == {"A.B": comment}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_byte_order_mark_and_line_end(load, encoding, newline):
    text = "\ufeff" + (SETTINGS + tag("状態.気絶")).replace("\n", newline)
    assert list(load({"t.ini": text.encode(encoding)}).tags) == ["状態", "状態.気絶"]


def test_prefixes_clear_remove_and_add(load):
    lines = [tag("A"), "!GameplayTagList=ClearArray\n", tag("B"), tag("C", "."), tag("B", "-")]
    assert list(load({"t.ini": SETTINGS + "".join(lines)}).tags) == ["C"]


def test_a_section_alone_declares_nothing(pack):
    assert len(gas.load(pack({"t.ini": LIST.strip()}) + "/t.ini").tags) == 0


def test_an_ini_that_is_named_must_be_about_tags(pack):
    with pytest.raises(gas.ContentError, match="expected a .*GameplayTags"):
        gas.load(pack({"t.ini": "[Audio]\nVolume=1"}) + "/t.ini")


def test_redirects_chain_across_files_and_match_one_name(load):
    content = load(
        {
            "a.ini": SETTINGS + redirect("Oldest", "Old") + redirect("Old", "New"),
            "b.toml": '[tags]\n"New.Child" = ""\n[actors.imp]\ngrants = ["Oldest"]',
        }
    )
    assert "New" in gas.World(content).spawn("imp").tags
    assert "Old.Child" not in content.tags


def test_a_redirect_to_an_undeclared_tag_matters_only_when_used(load, problem):
    assert len(load({"a.ini": SETTINGS + redirect("Old", "InCode")}).tags) == 0
    assert "unknown tag 'Old'" in problem({"b.toml": '[actors.imp]\ngrants = ["Old"]'})


@pytest.mark.parametrize(
    "lines, expected",
    [
        (redirect("A", "B") + redirect("B", "A"), "t.ini:2: redirects.A: redirects form a cycle"),
        (redirect("A", "B") + redirect("A", "C"), "t.ini:3: redirects.A: already redirected"),
        ('+GameplayTagList=(Tag="A"', 't.ini:2: expected GameplayTagList=(Tag="...")'),
        ('+GameplayTagList=(DevComment="A")', "t.ini:2: expected GameplayTagList="),
        ('+GameplayTagLst=(Tag="A")', "did you mean 'GameplayTagList'?"),
        ("State.Dazed", "t.ini:2: expected Key=Value, got 'State.Dazed'"),
        (tag("A\x07B"), "has a quote, a comma or a control character"),
    ],
)
def test_a_faulty_line_is_reported(problem, lines, expected):
    assert expected in problem({"t.ini": SETTINGS + lines})


@pytest.mark.parametrize(
    "name, text",
    [
        ("t.csv", '---,Tag,DevComment\n0,State.Dazed,"No ""moves"", no acts"'),
        ("t.csv", 'Name,Tag,CategoryText,DevComment\nx,State.Dazed,y,"No ""moves"", no acts"'),
        ("t.csv", ',Tag,DevComment,Owner\n0,State.Dazed,"No ""moves"", no acts",art'),
        ("t.csv", '// it\'s "mine\nTag,DevComment\n\n// a, b\nState.Dazed,No "moves", no acts'),
        ("t.csv", 'dev comment;TAG\n"No ""moves"", no acts";State.Dazed'),
        (
            "t.json",
            '[{"Name": "0", "Tag": "State.Dazed", "DevComment": "No \\"moves\\", no acts"}]',
        ),
    ],
)
def test_a_tag_table_is_read_by_its_header(load, name, text):
    assert dict(load({name: text}).pack.tags) == {"State.Dazed": 'No "moves", no acts'}


def test_a_tag_table_may_have_one_column(load):
    assert list(load({"t.csv": "My tags\n\nTag\nA\nB\n"}).tags) == ["A", "B"]


def test_a_row_of_a_tag_table_needs_a_tag(problem):
    assert problem({"t.csv": "---,Tag,DevComment\n0,,x"}).startswith("t.csv:2: this row has no Tag")
