import pytest

import gas
from tests.net.table import FRAME, Table, cue_log


@pytest.fixture
def table():
    return Table()


def test_an_activation_shows_at_once_and_the_server_runs_it_at_the_same_instant(table):
    ann, bob = table.pair()
    started = []
    table.world.on_ability(lambda change: started.append(change.time))
    asked_at = ann.world.now
    request = ann.client.activate(ann.me, "fireball", ann.sees(bob))
    assert request and request.outcome is None
    assert (ann.me["Mana"], ann.real["Mana"]) == (70, 100)

    table.run(0.3)
    assert request.outcome == "started" and started[0] == asked_at
    assert (ann.me["Mana"], ann.real["Mana"]) == (70, 70)


def shot_times(latency, jitter=0):
    table = Table()
    ann = table.sit("ann", latency=latency, jitter=jitter)
    table.run(2.5)
    times = []
    ann.real.on_attribute("Shots", lambda change: times.append(change.time))
    for _ in range(300):
        ann.client.activate(ann.me, "shoot")
        table.run(FRAME)
    table.run(1)
    return [round(time - times[0], 6) for time in times]


@pytest.mark.parametrize("latency", [0, 0.15, 0.3])
def test_holding_the_trigger_fires_four_times_a_second_at_any_latency(latency):
    assert shot_times(latency) == [0.25 * shot for shot in range(20)]


def test_jitter_costs_no_shot():
    assert len(shot_times(0.15, jitter=0.04)) == 20


def test_ticks_and_expiry_are_predicted_while_the_server_is_not_heard(table):
    ann, _ = table.pair()
    ann.client.activate(ann.me, "ignite")
    table.run(0.6)
    ann.link.stall(2.7)
    table.run(2.5)
    assert ann.me["Health"] == 985 and "State.Burning" not in ann.me.tags


def test_percentages_stacks_and_removal_are_predicted(table):
    ann, _ = table.pair()
    ann.real.apply_effect("haste")
    ann.real.apply_effect("burn")
    table.run(0.3)
    ann.client.activate(ann.me, "hasten")
    ann.client.activate(ann.me, "ignite")
    assert ann.me["Speed"] == 600 and ann.me.stacks("burn") == 2
    ann.client.activate(ann.me, "cleanse")
    for _ in range(30):
        assert ann.me["Speed"] == 600 and ann.me.stacks("burn") == 0
        table.run(FRAME)


def test_a_rejected_prediction_is_undone_whole_with_the_reason(table):
    ann, bob = table.pair()
    cues, mana, rejected = cue_log(ann.world), [], []
    ann.me.on_attribute("Mana", lambda change: mana.append(change.new))
    ann.client.on_rejected(lambda request: rejected.append((request, ann.me["Mana"])))
    ann.real.apply_effect("stun")
    request = ann.client.activate(ann.me, "fireball", ann.sees(bob))
    assert request and ann.me.is_running("fireball")

    table.run(1)
    assert not request and request.reasons == ("blocked_by",)
    assert "State.Stunned" in request.reasons[0].detail
    assert rejected == [(request, 100)] and mana == [70, 100]
    assert cues == [("start", "Cue.Cast"), ("stop", "Cue.Cast")]
    assert ann.me.cooldown("fireball").ready and ann.sees(bob)["Health"] == 1000


@pytest.mark.parametrize("stall", [0, 0.4])
@pytest.mark.parametrize("latency", [0, 0.15, 0.3])
def test_each_cue_plays_once_for_everyone(table, latency, stall):
    ann, bob = table.pair(latency)
    logs = [cue_log(each.world) for each in (table, ann, bob)]
    ann.link.stall(stall)
    ann.client.activate(ann.me, "fireball", ann.sees(bob))
    table.run(1.5)
    for _ in range(3):
        ann.client.activate(ann.me, "shoot", ann.sees(bob))
        table.run(0.3)
    table.run(3)
    assert logs[0].count(("burst", "Cue.Hit")) == 4 and len(logs[0]) == 8
    assert sorted(logs[2]) == sorted(logs[0])
    # After a stall the cast really does end later, so Ann's lasting cues may stop and start again.
    assert sorted(set(logs[1])) == sorted(set(logs[0])) and logs[1].count(("burst", "Cue.Hit")) == 4
    assert len(logs[1]) == 8 or stall


def test_a_lasting_cue_plays_on_when_its_effect_gets_another_id(table):
    ann, _ = table.pair()
    cues = cue_log(ann.world)
    ann.real.apply_effect("haste")
    ann.client.activate(ann.me, "ignite")
    predicted = ann.me.find_effects("burn")[0].id
    table.run(1)
    assert ann.me.find_effects("burn")[0].id != predicted
    assert cues == [("start", "Cue.Burn")]
    table.run(2.5)
    assert cues == [("start", "Cue.Burn"), ("stop", "Cue.Burn")]


def test_a_right_prediction_tells_listeners_nothing_twice(table):
    ann, bob = table.pair()
    here, there = ann.world.trace(), table.world.trace()
    ann.client.activate(ann.me, "fireball", ann.sees(bob))
    table.run(4)
    assert len(there) > 15 and here == there


def test_a_listener_never_sees_a_tag_before_its_effect(table):
    ann, bob = table.pair()
    heard, foe = [], ann.sees(bob)
    foe.on_effect(lambda change: heard.append((change.kind, "State.Stunned" in foe.tags)))
    foe.on_tag("State.Stunned", lambda change: heard.append((change.gained, foe.stacks("stun"))))
    stun = bob.real.apply_effect("stun")
    table.run(0.3)
    bob.real.remove_effect(stun)
    table.run(0.3)
    assert heard == [("applied", True), (True, 1), ("ended", False), (False, 0)]


def test_a_request_made_by_a_listener_follows_its_cause(table):
    ann, _ = table.pair()
    ann.me.on_tag(
        "State.Burning", lambda tag: tag.gained and ann.client.activate(ann.me, "cleanse")
    )
    ann.client.activate(ann.me, "ignite")
    table.run(0.5)
    assert ann.real.stacks("burn") == ann.me.stacks("burn") == 0


def test_releasing_and_targeting_are_predicted(table):
    ann, bob = table.pair()
    ann.client.activate(ann.me, "aim")
    early = ann.client.give_target(ann.me, "aim", ann.sees(bob))
    ann.client.release(ann.me, "aim")
    given = ann.client.give_target(ann.me, "aim", ann.sees(bob))
    assert ann.sees(bob)["Health"] == 990
    table.run(0.5)
    assert (early.reasons, given.outcome, bob.real["Health"]) == (("not_asking",), "done", 990)


def test_a_change_made_on_the_client_alone_is_undone(table):
    ann, _ = table.pair()
    ann.me.set_base("Health", 5000)
    table.run(1.5)
    assert ann.me["Health"] == ann.real["Health"] == 1000


def test_a_mistake_raises_and_sends_nothing(table):
    ann, _ = table.pair()
    with pytest.raises(gas.GasError, match="did you mean 'fireball'"):
        ann.client.activate(ann.me, "firebal")
    with pytest.raises(gas.GasError, match="needs the param 'far'"):
        ann.client.activate(ann.me, "throw")
    with pytest.raises(gas.GasError, match="finite number"):
        ann.client.activate(ann.me, "throw", params={"far": float("nan")})
    with pytest.raises(gas.GasError, match="another world"):
        ann.client.activate(ann.real, "shoot")
    assert ann.client.outgoing() == []


def test_a_client_stands_still_three_seconds_after_its_last_update(table):
    ann, _ = table.pair()
    ann.link.stall(6)
    table.run(5)
    assert ann.client.lead == pytest.approx(3)
    table.run(4)
    assert 0.075 < ann.world.now - table.world.now < 0.2
