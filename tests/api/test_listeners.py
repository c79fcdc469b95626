import gc

import pytest

import gas


def test_a_listener_hears_old_new_and_who_did_it(mage, foe):
    heard = []
    foe.on_attribute("Health", heard.append)
    foe.apply_effect("hit", source=mage)
    mage.apply_effect("hit")
    assert [(c.actor, c.old, c.new, c.source) for c in heard] == [(foe, 100, 90, mage)]


def test_a_world_listener_hears_every_actor_even_later_ones(world, mage):
    heard = []
    world.on_attribute("Health", lambda change: heard.append(change.actor))
    late = world.spawn("mage")
    late.apply_effect("hit")
    mage.apply_effect("hit")
    assert heard == [late, mage]


def test_listeners_run_at_the_time_of_each_operation(world, mage):
    heard = []
    mage.on_attribute("Health", lambda change: heard.append((world.now, change.time, change.new)))
    mage.apply_effect("burn")
    world.tick(60)
    assert heard == [(2, 2, 95), (4, 4, 90), (6, 6, 85)]


def test_the_actors_listeners_go_first_and_then_by_age(world, mage):
    order = []
    world.on_attribute("Mana", lambda _: order.append("world"))
    mage.on_attribute("Mana", lambda _: order.append("first"))
    mage.on_attribute("Mana", lambda _: order.append("second"))
    mage.set_base("Mana", 1)
    assert order == ["first", "second", "world"]


def test_changes_within_one_operation_are_told_as_one(make_world):
    mage = make_world(
        """
        [effects.churn]
        on_apply = ["owner.Mana -= 10", "owner.Mana -= 5", "owner.Power += 1", "owner.Power -= 1"]
        """
    ).spawn("mage")
    heard = []
    mage.on_attribute("Mana", heard.append)
    mage.on_attribute("Power", heard.append)
    mage.apply_effect("churn")
    assert [(c.attribute, c.old, c.new) for c in heard] == [("Mana", 100, 85)]


def test_on_tag_hears_gain_and_loss_and_on_tag_count_every_step(mage):
    edges, counts = [], []
    mage.on_tag("state", lambda change: edges.append((change.gained, change.lost)))
    mage.on_tag_count("State", lambda change: counts.append(change.new))
    mage.tags.add("State.Stunned")
    mage.tags.add("State.Burning")
    mage.tags.remove("State.Stunned")
    mage.tags.remove("State.Burning")
    assert edges == [(True, False), (False, True)]
    assert counts == [1, 2, 1, 0]


def test_on_effect_tells_the_whole_life_of_an_effect(world, mage):
    heard = []
    mage.on_effect(lambda c: heard.append((c.time, c.kind, c.stacks, c.remaining, c.reason)))
    burn = mage.apply_effect("burn")
    mage.apply_effect("burn")
    burn.retime(3)
    world.tick(3)
    assert heard == [
        (0, "applied", 1, 6, None),
        (0, "stacked", 2, 6, None),
        (0, "retimed", 2, 3, None),
        (2, "ticked", 2, 1, None),
        (3, "ended", 2, 0, "expired"),
    ]


def test_on_cooldown_tells_each_charge(world, mage):
    heard = []
    mage.on_cooldown(lambda c: heard.append((c.time, c.kind, c.charges, c.remaining)))
    mage.activate("dash")
    world.tick(1)
    mage.activate("dash")
    world.tick(10)
    assert heard == [
        (0, "started", 1, 4),
        (1, "started", 0, 3),
        (4, "recharged", 1, 4),
        (8, "ready", 2, 0),
    ]


def test_a_refusal_is_heard_but_a_question_is_not(mage):
    heard = []
    mage.on_refusal(heard.append)
    mage.apply_effect("stun")
    mage.can_activate("fireball")
    mage.activate("fireball")
    assert [(r.kind, r.name, r.reasons) for r in heard] == [
        ("ability", "fireball", ("blocked_by",))
    ]


def test_on_event_hears_child_tags_but_not_cancelled_events(mage):
    heard = []
    mage.on_event("Event", lambda event: heard.append(event["amount"]))
    mage.apply_effect("hit")
    mage.apply_effect("ward")
    mage.apply_effect("hit")
    assert heard == [10]


def test_a_call_from_a_listener_acts_at_once_and_is_told_afterwards(mage):
    log = []

    def answer(change):
        log.append(("enter", change.new))
        if change.new == 90:
            mage.apply_effect("hit")
        log.append(("leave", mage["Health"]))

    mage.on_attribute("Health", answer)
    mage.on_attribute("Health", lambda change: log.append(("second", change.new)))
    mage.apply_effect("hit")
    assert log == [
        *[("enter", 90), ("leave", 80), ("second", 90)],
        *[("enter", 80), ("leave", 80), ("second", 80)],
    ]


def test_a_listener_can_despawn_the_actor_in_the_middle_of_a_tick(world, mage):
    mage.on_attribute("Health", lambda change: world.despawn(change.actor))
    mage.apply_effect("burn")
    world.tick(10)
    assert (mage.alive, mage["Health"], world.now) == (False, 95, 10)


@pytest.mark.parametrize(
    "code", ["world.tick(1)", "world.restore(mark)", "world.advance_clock('round')"]
)
def test_a_listener_may_not_move_time(code, world, mage):
    names = {"world": world, "mark": world.snapshot()}
    mage.on_attribute("Mana", lambda _: eval(code, names))
    with pytest.raises(gas.GasError, match="may not"):
        mage.set_base("Mana", 1)
    assert (world.now, mage["Mana"]) == (0, 1)


def test_a_failing_listener_costs_neither_the_others_nor_the_tick(world, mage):
    heard = []
    mage.on_attribute("Health", lambda _: 1 / 0)
    mage.on_attribute("Health", lambda change: heard.append(change.new))
    mage.apply_effect("burn")
    with pytest.raises(ZeroDivisionError):
        world.tick(10)
    assert (heard, world.now, mage.effects) == ([95, 90, 85], 10, ())


def test_listeners_that_answer_themselves_for_ever_are_stopped(mage, monkeypatch):
    monkeypatch.setattr("gas.limits.LISTENER_CALLBACKS", 50)
    echo = mage.on_attribute("Mana", lambda change: mage.set_base("Mana", change.new + 1))
    with echo, pytest.raises(gas.GasError, match="keep answering"):
        mage.set_base("Mana", 0)
    mage.set_base("Mana", 7)
    assert mage["Mana"] == 7


def test_a_cancelled_listener_is_not_called_even_for_the_change_being_told(mage):
    heard = []
    mage.on_attribute("Mana", lambda _: second.cancel())
    second = mage.on_attribute("Mana", heard.append)
    mage.set_base("Mana", 1)
    second.cancel()
    assert heard == [] and not second.active


def test_a_bound_method_does_not_keep_its_object_alive(mage):
    drawn = []

    class Bar:
        def draw(self, change):
            drawn.append(change.new)

    bar = Bar()
    subscription = mage.on_attribute("Mana", bar.draw)
    mage.set_base("Mana", 1)
    del bar
    gc.collect(0)
    mage.set_base("Mana", 2)
    assert drawn == [1] and not subscription.active


def test_restoring_calls_no_listener_and_rewinds_the_trace(world, mage):
    trace, heard = world.trace(), []
    mage.set_base("Mana", 1)
    mark = world.snapshot()
    mage.set_base("Mana", 2)
    mage.on_record(heard.append)
    world.restore(mark)
    assert heard == []
    assert [change.new for change in trace.of(gas.AttributeChange)] == [1]


def test_a_trace_keeps_its_newest_records_until_stopped(world, mage):
    trace = world.trace(limit=2)
    for mana in (1, 2, 3):
        mage.set_base("Mana", mana)
    trace.stop()
    mage.set_base("Mana", 4)
    assert [change.new for change in trace] == [2, 3]


def test_restoring_rewinds_a_trace_started_after_the_snapshot(world, mage):
    first = world.trace()
    mark = world.snapshot()
    for mana in (1, 2):
        mage.set_base("Mana", mana)
    second = world.trace()
    mage.set_base("Mana", 3)
    world.restore(mark)
    assert list(first) == list(second) == []


def test_watching_does_not_change_the_fight(content):
    def fight(watch):
        world = gas.World(content, seed=5)
        watch(world)
        mage, foe = world.spawn("mage"), world.spawn("mage")
        mage.activate("fireball", target=foe)
        foe.apply_effect("burn", source=mage)
        foe.apply_effect("divide", params={"by": 2})
        world.tick(3)
        return world.checksum()

    assert fight(gas.World.trace) == fight(lambda world: None)


def test_a_listener_that_tests_as_false_is_still_called(mage):
    class Log(list):
        __call__ = list.append

    mage.on_attribute("Mana", log := Log())
    mage.set_base("Mana", 1)
    assert [change.new for change in log] == [1]


def test_a_listener_that_could_never_hear_is_refused(world, mage):
    for subject in (world, mage):
        with pytest.raises(gas.GasError, match=r"use on_event\('Event.Damage'\)"):
            subject.on_attribute("Damage", print)
