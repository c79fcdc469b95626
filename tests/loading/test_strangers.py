"""A pack reaches no file outside itself and no Python, and input past a limit is refused."""

import os
from pathlib import Path

import pytest

import gas
from gas import limits

posix = pytest.mark.skipif(os.name != "posix", reason="makes links and pipes")


@posix
@pytest.mark.parametrize(
    "link, target", [("b.toml", "../private/b.toml"), ("more", "../private"), ("up", "..")]
)
def test_a_link_out_of_the_pack_is_refused_unread(pack, problem, link, target):
    pack({"a.toml": "", "../private/b.toml": "a private line"})
    Path("pack", link).symlink_to(target)
    assert problem({}) == f"{link}: this link leads out of the pack; load its target by name"


@posix
def test_links_within_a_pack_and_to_it_are_read_once(pack):
    pack({"a.toml": "[effects.e]"})
    Path("pack/b.toml").symlink_to("a.toml")
    Path("pack/again").symlink_to(".")
    Path("linked").symlink_to("pack")
    assert list(gas.load("linked").effects) == ["e"]


@posix
def test_a_pipe_and_a_looping_link_are_not_waited_for(pack, problems):
    pack({"a.toml": ""})
    os.mkfifo("pack/b.toml")
    Path("pack/c.toml").symlink_to("c.toml")
    assert problems({}) == ["b.toml: not a plain file", "c.toml: no such file or folder"]


@pytest.mark.parametrize(
    "formula",
    [
        "__import__('os').mkdir('reached')",
        "open('reached', 'w')",
        "eval('1')",
        "source.__class__",
        "().__class__.__bases__",
        "(lambda: 1)()",
        "f'{source}'",
        "(x := 1)",
        "kernel.now",
        "min(*[1, 2])",
        "1; import os",
        "1\nimport os",
    ],
)
def test_a_formula_outside_the_language_is_refused(problem, formula):
    found = problem({"a.toml": f'[effects.e]\nduration = """{formula}"""'})
    assert found.startswith("a.toml:2: effects.e.duration: ")
    assert os.listdir() == ["pack"]


@pytest.mark.parametrize("name", ["'+str(1/0)+'", '"+str(1/0)+"', "x\n1/0", "{1/0}", "\\"])
def test_a_name_is_never_run_as_code(name):
    content = gas.load(
        {
            "effects": {name: {"duration": 1, "description": name}},
            "abilities": {name: {"tasks": [{"apply": name}]}},
            "actors": {name: {"abilities": [name]}},
        }
    )
    actor = gas.World(content).spawn(name)
    assert actor.activate(name) and actor.stacks(name) == 1


def chain(count, line):
    return "".join(line.format(n=n, next=n + 1) for n in range(count))


PAST_A_LIMIT = {
    "lists": ("a.toml", "\nx = " + "[" * 50 + "]" * 50, "a.toml:2: x[0][0]: tables and lists may"),
    "stack": ("a.toml", "\nx = " + "[" * 100_000, "a.toml:2: tables and lists may nest"),
    "key": ("a.toml", "\n" + "a." * 200_000 + "a = 1", "a.toml:2: tables and lists may nest"),
    "header": ("a.toml", "[" + "'a'." * 200_000 + "a]", "a.toml:1: tables and lists may nest"),
    "json": ("a.json", "\n" + '{"a":' * 100_000, "a.json:2: tables and lists may nest"),
    "rows": ("a.json", "[" * 100 + "]" * 100, "tables and lists may nest"),
    "cell": ("a.csv", "Effect,tags\ne," + "[" * 50_000, "at most 40 deep"),
    "long cell": ("a.csv", "A,B\nx," + "y" * 200_000, "a.csv:2: a cell is too long"),
    "digits": ("a.toml", "\nx = " + "9" * 100_000, "a.toml:2: this number is too long"),
    "folders": ("a/" * 50 + "a.toml", "", "folders may nest at most 40 deep"),
    "tag": ("a.toml", f'tags."{"a." * 10_000}a" = ""', "longer than 256 characters"),
    "formula": ("a.toml", f'effects.e.duration = "{"1+" * 10_000}1"', "at most 4,000 characters"),
    "extends": (
        "a.toml",
        chain(40, 'effects.e{n}.extends = "e{next}"\n') + "effects.e40 = {}",
        "`extends` may go at most 32 deep",
    ),
    "doubling formulas": (
        "a.toml",
        chain(30, 'formulas.f{n}.value = "f{next}() + f{next}()"\n') + "formulas.f30.value = 1",
        "2,000",
    ),
}


@pytest.mark.parametrize("name, text, expected", PAST_A_LIMIT.values(), ids=PAST_A_LIMIT.keys())
def test_input_past_a_limit_is_refused(problems, name, text, expected):
    assert expected in problems({name: text})[0]


def test_many_dots_are_fine_in_text_and_numbers():
    points = ", ".join(f"[{x}.5, 1.5]" for x in range(100))
    content = gas.loads(
        f'[curves.c] # {"." * 99}\ndescription = "{"a." * 99}"\npoints = [{points}]'
    )
    assert content.curves["c"](3) == 1.5


def test_data_that_holds_itself_is_refused():
    data = {}
    data["tables"] = data
    with pytest.raises(gas.ContentError, match="nest at most 40 deep"):
        gas.load(data)


def test_a_huge_file_is_refused_unread(pack, problem):
    pack({"a.toml": ""})
    os.truncate("pack/a.toml", limits.FILE_BYTES + 1)
    assert problem({}) == "a.toml: a file may be at most 32 MiB"


def test_too_many_files_are_refused(problem, monkeypatch):
    monkeypatch.setattr(limits, "PACK_FILES", 2)
    assert "at most 2 files" in problem({"a.toml": "", "b.toml": "", "c.toml": ""})


def test_a_huge_pack_is_refused_unread(pack, problem):
    for name in ("a.toml", "b.toml", "c.toml"):
        os.truncate(Path(pack({name: ""}), name), limits.FILE_BYTES)
    assert problem({}) == "pack: a pack may be at most 64 MiB"


def test_extends_cannot_multiply_a_small_pack_into_a_huge_one(problem, monkeypatch):
    monkeypatch.setattr(limits, "INHERITED_VALUES", 1000)
    parent = f"effects.big.on_apply = {['x = 1'] * 400}\n"
    found = problem({"a.toml": parent + chain(1000, 'effects.e{n}.extends = "big"\n')})
    assert (
        found == "a.toml:4: effects.e2.extends: `extends` may copy at most 1,000 values in one pack"
    )


@pytest.mark.parametrize(
    "shared, use",
    [
        (f'formulas.f.value = "max({"level, " * 50})"', 'effects.e{n}.duration = "f()"'),
        (
            chain(20, "attribute_sets.Big.a{n} = 1\n"),
            'attribute_sets.S{n}.b = 1\nactors.a{n}.attribute_sets = ["Big", "S{n}"]',
        ),
        (
            chain(50, 'events."E.e{n}".params = ["p{n}"]\n'),
            'abilities.a{n}.tasks = [{{ wait = {{ event = "E" }} }}]',
        ),
    ],
    ids=["formula", "attribute set", "event fields"],
)
def test_sharing_cannot_multiply_a_small_pack_into_a_huge_one(problem, monkeypatch, shared, use):
    monkeypatch.setattr(limits, "PACK_NODES", 1000)
    found = problem({"a.toml": shared + chain(100, "\n" + use)})
    assert found.endswith("a pack may have at most 1,000 parts")


def test_one_error_lists_at_most_500_problems(problems):
    assert len(problems({"a.toml": chain(2000, "effects.e{n}.x = 1\n"), "b.toml": "]"})) == 500
