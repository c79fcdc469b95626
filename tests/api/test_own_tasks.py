from __future__ import annotations

import attrs
import pytest

import gas


@attrs.frozen(kw_only=True)
class Push(gas.AbilityTask):
    push: gas.Number
    side: str = "back"

    def run(self, context):
        context.target.body.append((self.push, self.side, context.source.id, context.now))


@attrs.frozen(kw_only=True)
class Pulse(gas.AbilityTask):
    waits = True
    pulse: gas.Number

    def run(self, context):
        context.data["done"] = 0
        context.wait(time=1, event="Event.Damage")

    def resume(self, context):
        context.data["done"] += 1
        context.target.set_base("Mana", context.data["done"])
        if context.event is None and context.data["done"] < self.pulse:
            context.wait(time=1, event="Event.Damage")

    def interrupt(self, context):
        context.owner.body.append(("interrupted", context.data["done"]))


def task_that(action, waits=False):
    @attrs.frozen(kw_only=True)
    class Act(gas.AbilityTask):
        act: bool

        def run(self, context):
            action(context)

    Act.waits = waits
    return Act


@pytest.fixture
def caster(make_world):
    """A world, and a mage in it whose ability `own` has these tasks."""

    def make(tasks, *classes):
        world = make_world(f"[abilities.own]\ntasks = [{tasks}]", (Push, Pulse, *classes))
        mage = world.spawn("mage", body=[])
        mage.grant_ability("own")
        return world, mage

    return make


def test_formulas_are_worked_out_and_if_and_on_apply(caster):
    world, mage = caster(
        '{ push = "source.Power / 4" }, { push = 1, if = false }, '
        '{ push = 2, side = "up", on = "owner" }'
    )
    foe = world.spawn("mage", body=[])
    mage.activate("own", target=foe)
    assert (foe.body, mage.body) == ([(5, "back", 1, 0)], [(2, "up", 1, 0)])


@pytest.mark.parametrize(
    "tasks, message",
    [
        ('{ push = "source.Powr" }', "did you mean 'Power'"),
        ('{ push = 1, sid = "up" }', "did you mean 'side'"),
        ("{ push = 1, side = 2 }", "expected text"),
        ("{ psh = 1 }", "did you mean 'push'"),
    ],
)
def test_a_games_task_is_checked_like_a_built_in_one(tasks, message, caster):
    with pytest.raises(gas.ContentError, match=message):
        caster(tasks)


def test_a_waiting_task_survives_a_restore(caster):
    world, mage = caster('{ pulse = 3 }, "owner.Power = now"')
    mage.activate("own")
    world.tick(1.5)
    mark = world.snapshot()
    for _ in range(2):
        world.restore(mark)
        assert mage["Mana"] == 1
        world.tick(5)
        assert (mage["Mana"], mage["Power"], mage.running, mage.body) == (3, 3, (), [])


def test_an_event_ends_the_wait_early(caster):
    world, mage = caster("{ pulse = 3 }")
    mage.activate("own")
    mage.apply_effect("hit")
    assert (mage["Mana"], mage.running, world.now) == (1, (), 0)


def test_cancelling_the_ability_interrupts_the_task(caster):
    world, mage = caster("{ pulse = 3 }")
    run = mage.activate("own")
    world.tick(2.5)
    run.cancel()
    assert mage.body == [("interrupted", 2)]


def test_losing_a_race_interrupts_the_task(caster):
    world, mage = caster("{ race = [[{ pulse = 3 }], [{ wait = 1.5 }]] }")
    mage.activate("own")
    world.tick(5)
    assert mage.body == [("interrupted", 1)]


def test_what_a_task_did_is_undone_when_it_fails(caster):
    world, mage = caster("{ act = true }", task_that(lambda c: c.owner.apply_effect("hit") / 0))
    before = world.checksum()
    with pytest.raises(TypeError):
        mage.activate("own")
    assert world.checksum() == before


def keep_an_object(context):
    context.data["sprite"] = object()
    context.wait(time=1)


@pytest.mark.parametrize(
    "action, waits, message",
    [
        (lambda context: context.wait(time=1), False, "must set `waits = True`"),
        (lambda context: context.wait(), True, "a time, an event or both"),
        (lambda context: context.wait(event="Event.Damag"), True, "did you mean"),
        (keep_an_object, True, r"data\['sprite'\]"),
    ],
)
def test_a_misused_context_is_refused(action, waits, message, caster):
    _, mage = caster("{ act = true }", task_that(action, waits))
    with pytest.raises(gas.GasError, match=message):
        mage.activate("own")
    assert mage.running == ()


def test_only_an_ability_can_hold_a_waiting_task(make_world):
    with pytest.raises(gas.ContentError, match="only an ability's `tasks` can `pulse`"):
        make_world("[effects.e]\non_apply = [{ pulse = 1 }]", [Pulse])


@attrs.frozen(kw_only=True)
class Clash(gas.AbilityTask):
    push: float

    def run(self, context):
        pass


@pytest.mark.parametrize("tasks", [[Push, Clash], [int], [Push(push=1)], [[]], Push, None])
def test_only_task_classes_with_keys_of_their_own_can_be_registered(tasks, make_world):
    with pytest.raises(gas.GasError):
        make_world("", tasks)


def test_a_task_of_the_game_hides_a_built_in_one_with_its_key():
    @attrs.frozen(kw_only=True)
    class Equip(gas.AbilityTask):
        equip: str

        def run(self, context):
            worn.append(self.equip)

    worn, rules = [], "[actors.a]\n[effects.e]\non_apply = [{ equip = 'hat' }]"
    gas.World(gas.loads(rules, tasks=[Equip])).spawn("a").apply_effect("e")
    assert worn == ["hat"]
