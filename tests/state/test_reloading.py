import pytest

import gas
from tests.state import play
from tests.state.game import CONTENT, fight, patched, without

FIREBALL = 'tasks = [{ wait = 0.5 }, { apply = "hit" }]'


def outcomes(adjustments):
    return [(each.kind, each.name, each.outcome) for each in adjustments]


def test_modifiers_change_at_once_and_times_in_progress_are_kept():
    world, mage, ogre = fight()
    (ward,), heard = ogre.find_effects("ward"), []
    world.on_attribute("Armor", lambda change: heard.append((change.old, change.new)))
    edits = (
        "add = 10",
        "add = 20",
        "duration = 10",
        "duration = 1",
        "cooldown = 5",
        "cooldown = 1",
    )
    content = patched(*edits, "wait = 0.5", "wait = 3", "add = -30", "add = -50")
    assert world.reload(content) == () and world.content is content
    assert world[2] is ogre and heard == [(15, 25)]
    assert (ward.remaining, mage.cooldown("fireball").remaining) == (8.75, 4.75)
    world.tick(0.25)
    assert ogre["Health"] == 50
    assert ogre.apply_effect("ward").remaining == 1


def test_the_next_tick_comes_when_it_was_due_and_then_the_new_period_holds():
    world, mage, ogre = fight()
    mage.cancel("fireball")
    world.reload(patched("period = 2", "period = 1", "add = -4", "add = -10"))
    world.advance_to(3)
    assert ogre["Health"] == 80


def test_bases_stay_but_within_the_new_bounds():
    world, mage, ogre = fight()
    world.reload(patched("Armor = 5", "Armor = 50", "max = 100", "max = 80"))
    assert (ogre.base("Armor"), ogre.base("Mana"), ogre["Mana"], mage["Mana"]) == (5, 80, 80, 70)


def test_a_buff_to_a_maximum_does_not_lapse_on_the_way():
    edit = ('"Armor", add = 10', '"MaxHealth", add = 50')
    world, _, ogre = fight(patched(*edit))
    ogre.set_base("Health", 150)
    world.reload(patched(*edit, "cooldown = 5", "cooldown = 4"))
    assert ogre["Health"] == 150


def test_new_grants_take_hold_and_the_rules_react():
    world, mage, ogre = fight()
    mage.apply_effect("burn")
    world.reload(patched('grants = ["State.Burning"]', 'grants = ["State.Stunned"]'))
    assert list(ogre.tags) == ["State.Stunned"] and ogre.tags.count("State") == 1
    assert not mage.is_running("fireball")
    world.tick(10)
    assert "State" not in ogre.tags


def test_actors_gain_and_lose_what_their_kind_and_effects_grant():
    world, mage, ogre = fight()
    mage.grant_ability("guard", 3)
    lends = ("duration = 10", 'duration = 10\nabilities = ["guard"]')
    aura = '\nabilities = ["aura"]\n[abilities.aura]\npassive = true\ngrants = ["Team.Red"]'
    world.reload(
        patched(*lends, '["fireball", "guard"]', "[]", 'grants = ["Team.Red"]', "", add=aura)
    )
    assert (mage.abilities, mage.running, list(mage.tags)) == ({"guard": 3}, (), [])
    assert ogre.abilities == {"aura": 1, "guard": 1} and "Team.Red" in ogre.tags
    world.reload(CONTENT)
    assert ogre.abilities == {} and "Team.Red" not in ogre.tags and "Team.Red" in mage.tags


def test_a_var_that_is_added_is_worked_out_and_the_others_keep_their_values():
    ward = "duration = 10", "add = 10"
    world, _, ogre = fight(patched(ward[0], "duration = 10\nvars = { size = 10 }"))
    added = 'duration = 10\nvars = { size = 99, extra = "size + target.Mana" }'
    world.reload(patched(ward[0], added, ward[1], 'add = "extra"'))
    assert ogre["Armor"] == 115


def test_stacks_are_cut_to_a_lower_limit():
    world, _, ogre = fight()
    ogre.apply_effect("burn", stacks=2)
    world.reload(patched("limit = 3", "limit = 2"))
    assert ogre.stacks("burn") == 2


@pytest.mark.parametrize("on_end, mana", [("owner.Mana -= 1", 99), ("owner.Mana -= 1 / 0", 100)])
def test_a_removed_effect_ends_under_the_old_rules(on_end, mana, caplog):
    on_end = on_end.replace("/ 0", "/ (level - 1)")
    world, _, ogre = fight(patched("duration = 10", f'duration = 10\non_end = ["{on_end}"]'))
    (ward,), heard = ogre.find_effects("ward"), []
    ogre.on_effect(lambda change: heard.append((change.effect, change.reason)))
    adjustments = world.reload(patched(*without("effects.ward")))
    assert outcomes(adjustments) == [("effect", "ward", "missing")]
    assert (ward.active, ogre["Armor"], ogre["Mana"], heard) == (
        False,
        5,
        mana,
        [("ward", "removed")],
    )
    assert ("division by zero" in caplog.text) == (mana == 100)


def test_a_removed_ability_is_cancelled_and_revoked():
    world, mage, _ = fight()
    heard = []
    mage.on_ability(lambda change: heard.append((change.kind, change.reason)))
    adjustments = world.reload(patched(*without("abilities.fireball"), '"fireball", ', ""))
    assert outcomes(adjustments) == [("ability", "fireball", "missing")]
    assert heard == [("ended", "cancelled"), ("revoked", None)] and mage.abilities == {"guard": 1}


def test_an_effect_that_gains_a_duration_restarts_and_one_made_instant_ends():
    world, mage, ogre = fight()
    ogre.apply_effect("link", source=mage)
    adjustments = world.reload(
        patched('duration = "infinite"', "duration = 3", "duration = 10", "", ", bound = true", "")
    )
    assert outcomes(adjustments) == [("effect", "link", "restarted"), ("effect", "ward", "ended")]
    assert (ogre["Armor"], ogre.find_effects("link")[0].remaining) == (12, 3)


def test_a_run_keeps_its_wait_when_other_tasks_are_inserted_around_it():
    loop = '{ repeat = 3, do = [{ wait = 0.5 }, { apply = "hit" }] }'
    world, mage, ogre = fight(patched(FIREBALL, f"tasks = [{loop}]"))
    (run,) = mage.running
    assert (
        world.reload(patched(FIREBALL, f'tasks = [{{ apply = "ward" }}, {loop}, {{ wait = 1 }}]'))
        == ()
    )
    world.tick(1.5)
    assert (ogre["Health"], ogre.stacks("ward"), run.active) == (6, 1, True)


@pytest.mark.parametrize(
    "tasks",
    [
        '[{ apply = "hit" }]',
        "[{ wait = { release = true } }]",
        "[{ repeat = 2, do = [{ wait = 0.5 }] }]",
        '["size = 3", { wait = 0.5 }, "target.Health -= size"]',
    ],
)
def test_a_run_that_cannot_go_on_is_cancelled(tasks):
    world, mage, ogre = fight()
    heard = []
    mage.on_ability(lambda change: heard.append(change.reason))
    adjustments = world.reload(patched(FIREBALL, f"tasks = {tasks}"))
    assert outcomes(adjustments) == [("ability", "fireball", "ended")] and heard == ["cancelled"]
    world.tick(0.5)
    assert ogre["Health"] == 100 and not mage.cooldown("fireball").ready


def test_a_timer_moved_to_another_clock_keeps_what_it_had_left():
    world, _, ogre = fight()
    world.reload(patched("duration = 10", 'duration = 10\nclock = "turn"', add="[clocks.turn]"))
    world.tick(50)
    ogre.advance_clock("turn", 8)
    assert ogre.find_effects("ward")[0].remaining == 0.75


@pytest.mark.parametrize(
    "edit, message",
    [
        (without("actors.ogre"), "actor 'ogre'.*despawn those actors first"),
        (
            ("add = 10", 'add = "1 / (source.Mana - 100)"', *without("effects.burn")),
            "division by zero",
        ),
        (("add = 10", 'add = "target.Armor"'), "cycle"),
    ],
)
def test_rules_that_cannot_take_over_leave_the_old_ones_running(edit, message):
    (world, *_), (twin, *_) = fight(), fight()
    trace = world.trace()
    with pytest.raises(gas.GasError, match=message):
        world.reload(patched(*edit))
    assert world.content is CONTENT and len(trace) == 0
    for each in (world, twin):
        each.tick(20)
    assert world.checksum() == twin.checksum()


def test_lasting_cues_play_on_unless_they_changed():
    world, *_ = fight()
    heard = []

    class Flames(gas.LastingCue):
        start = stop = staticmethod(lambda cue: heard.append((cue.tag, cue.phase)))

    world.on_lasting_cue("Cue", Flames)
    world.reload(patched("add = -4", "add = -5"))
    assert heard == [("Cue.Burn", "start")]
    world.reload(patched("Cue.Burn", "Cue.Smoke"))
    assert heard[1:] == [("Cue.Burn", "stop"), ("Cue.Smoke", "start")]


def test_a_snapshot_from_before_a_reload_is_restored_under_the_new_rules():
    world, _, ogre = fight()
    snapshot = world.snapshot()
    world.tick(5)
    content = patched("add = 10", "add = 20", "add = -30", "add = -50")
    world.reload(content)
    for _ in range(2):
        world.restore(snapshot)
        assert (world.now, world.content, ogre["Armor"]) == (1.25, content, 25)
        world.tick(0.25)
        assert ogre["Health"] == 50


def test_a_snapshot_that_the_new_rules_cannot_take_is_refused_whole():
    world, _, ogre = fight()
    snapshot = world.snapshot()
    world.despawn(ogre)
    world.reload(patched(*without("actors.ogre")))
    checksum, content = world.checksum(), world.content
    with pytest.raises(gas.GasError, match="actor 'ogre'"):
        world.restore(snapshot)
    assert (world.checksum(), world.content) == (checksum, content)


def test_a_listener_may_not_reload():
    world, _, ogre = fight()
    ogre.on_attribute("Health", lambda _: world.reload(CONTENT))
    with pytest.raises(gas.GasError, match="may not reload"):
        world.tick(1)


def test_a_reload_can_bring_a_host_function():
    world, _, ogre = fight()
    content = patched("add = -30", 'add = "-force()"', add='[host.force]\nreturns = "number"')
    world.reload(content, host={"force": lambda: 11})
    world.tick(0.25)
    assert ogre["Health"] == 89


@pytest.mark.parametrize("seed", range(3))
def test_reloading_rules_that_differ_in_nothing_used_changes_nothing(seed):
    contents = [gas.load(play.RULES, {"tags": {"Spare": ""}}, tasks=[play.Linger]), play.CONTENT]
    world = play.new_world(seed)
    for turn in range(80):
        play.step(world, f"{seed} {turn}")
        # A passive that was cancelled by hand starts again, so the first reload may do that.
        world.reload(contents[0])
        checksum = world.checksum()
        assert world.reload(contents[1]) == () and world.checksum() == checksum


def renamed(old, new, *swaps, earlier=None):
    return patched(old, new, *swaps, add=f'[redirects]\n"{earlier or old}" = "{new}"')


def test_a_listener_follows_its_attribute_through_renames():
    world, _, ogre = fight()
    heard = []
    listener = ogre.on_attribute("Armor", lambda it: heard.append((it.attribute, it.new)))
    world.reload(renamed("Armor", "Plate", "add = 10", "add = 20"))
    world.reload(renamed("Armor", "Mail", earlier="Plate"))
    world.reload(patched("Armor", "Mail"))
    ogre.set_base("Mail", 7)
    listener.cancel()
    ogre.set_base("Mail", 8)
    assert heard == [("Plate", 25), ("Mail", 15), ("Mail", 17)]


def test_a_rename_that_fails_leaves_listeners_where_they_were():
    world, _, ogre = fight()
    heard = []
    ogre.on_attribute("Armor", lambda it: heard.append((it.attribute, it.new)))
    broken = ("Armor = 5", "", '"Armor"', '"Mana"', "add = 10", 'add = "1 / (level - 1)"')
    with pytest.raises(gas.GasError, match="division by zero"):
        world.reload(patched(*broken, add='[redirects]\nArmor = "Mana"'))
    ogre.set_base("Mana", 1)
    ogre.set_base("Armor", 7)
    assert heard == [("Armor", 17)]


def test_listeners_follow_a_renamed_tag():
    world, mage, _ = fight()
    heard = []
    world.on_tag("State.Stunned", lambda change: heard.append(change.tag))
    mage.on_event("State.Stunned", lambda event: heard.append(event.tag))
    world.reload(renamed("State.Stunned", "State.Dazed"))
    mage.tags.add("State.Dazed")
    mage.emit("State.Dazed")
    assert heard == ["State.Dazed", "State.Dazed"]


def test_cue_handlers_follow_a_renamed_cue():
    world, _, _ = fight()
    lit = []

    class Flames(gas.LastingCue):
        def start(self, cue):
            lit.append(cue.tag)

        def stop(self, cue):
            lit.remove(cue.tag)

    world.on_lasting_cue("Cue.Burn", Flames)
    assert lit == ["Cue.Burn"]
    world.reload(renamed("Cue.Burn", "Cue.Flames"))
    assert lit == ["Cue.Flames"]
    world.tick(60)
    assert lit == []
