import math

import pytest

import gas

RULES = """
[host.near]
params = ["actor", "radius"]
returns = "actors"

[host.height]
params = ["actor"]
returns = "number"
default = 2

[abilities.nova]
cost = { Mana = 10 }
tasks = [{ each = "near(owner, 5)", do = ["target.Health -= height(target)"] }]
"""


@pytest.fixture
def cast(make_world):
    """Casts nova in a world of three mages, and gives their healths."""

    def run(**host):
        run.world = world = make_world(RULES, host=host)
        mages = [world.spawn("mage", body=place) for place in (0, 3, 9)]
        mages[0].grant_ability("nova")
        before = world.checksum()
        try:
            mages[0].activate("nova")
        except Exception:
            assert world.checksum() == before
            raise
        return [mage["Health"] for mage in mages]

    return run


def test_the_game_answers_and_a_default_stands_in(cast):
    def near(actor, radius):
        return (each for each in cast.world if 0 < abs(each.body - actor.body) <= radius)

    assert cast(near=near) == [100, 98, 100]
    assert cast(near=near, height=lambda actor: actor.body * 10) == [100, 70, 100]


@pytest.mark.parametrize(
    "host, message",
    [
        ({}, "no host function 'near'"),
        ({"nere": print}, "did you mean 'near'"),
        ({"near": 5}, "not a function"),
        ({"near": lambda actor, _: actor}, "must be a list of actors"),
        ({"near": lambda actor, _: [actor.id]}, "must be a list of actors"),
        ({"near": lambda actor, _: {actor}}, "is a set"),
        ({"near": lambda actor, _: [actor], "height": lambda _: math.nan}, "finite"),
        ({"near": lambda actor, _: [actor], "height": lambda _: None}, "must be a number"),
        ({"near": lambda actor, _: actor.set_base("Mana", 0)}, "not change it"),
    ],
)
def test_a_wrong_host_function_is_named_and_changes_nothing(host, message, cast):
    with pytest.raises(gas.GasError, match=message):
        cast(**host)


def test_a_host_function_can_ask_questions(cast):
    def near(actor, _):
        return [each for each in cast.world if each.can_activate("dash") and each is not actor]

    assert cast(near=near) == [100, 98, 98]


def test_the_games_own_exception_arrives_as_it_is_with_the_place(cast):
    with pytest.raises(ZeroDivisionError) as caught:
        cast(near=lambda *_: 1 / 0)
    assert "abilities.nova.tasks[0]" in caught.value.__notes__[0]
