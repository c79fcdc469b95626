"""What Unreal's gameplay cues can do."""

import gas
from gas.testing import Fight
from tests.scene import content, scene

GLOW = """[effects.e]
duration = 2
period = 1
cues = ["Cue.Glow"]
stacking = { limit = 2 }
active_while = { none = ["Wet"] }
"""


def test_a_lasting_cue_starts_ticks_stacks_and_follows_inhibition():
    fight = Fight(content(GLOW))
    unit = fight.spawn("unit")
    unit.apply_effect("e")
    unit.apply_effect("e")
    unit.tags.add("Wet")
    unit.tags.remove("Wet")
    fight.tick(2)
    assert [cue.phase for cue in fight.cues()] == "start stack stop start tick tick stop".split()


def test_a_late_observer_is_told_of_a_running_cue_once():
    world, unit = scene(GLOW)
    started = []

    class Glow(gas.LastingCue):
        def start(self, cue):
            started.append(cue.tag)

    unit.apply_effect("e")
    world.on_lasting_cue("Cue.Glow", Glow)
    world.tick(9)
    assert started == ["Cue.Glow"]


def test_a_cue_falls_to_the_nearest_handler_and_a_listener_hears_them_all():
    world, unit = scene('effects.e.cues = ["Cue.Hit.Fire", "Cue.Hit.Ice"]')
    fire, other, every = [], [], []
    world.on_cue("Cue.Hit.Fire", lambda cue: fire.append(cue.tag))
    world.on_cue("Cue", lambda cue: other.append(cue.tag))
    unit.on_record(lambda record: every.append(isinstance(record, gas.GameplayCue)))
    unit.apply_effect("e")
    assert (fire, other, sum(every)) == (["Cue.Hit.Fire"], ["Cue.Hit.Ice"], 2)


def test_a_cue_carries_raw_and_normalised_sizes_and_may_need_a_change_or_be_muted():
    fight = Fight(
        content(
            """[[effects.e.triggers]]
            after = "Gas.Attribute.Changed.Health"
            if = { none = ["Silenced"] }
            [[effects.e.triggers.do]]
            cue = "Cue.Hit"
            magnitude = "-event.delta"
            params = { share = "-event.delta / owner.MaxHealth" }
            [effects.e]
            duration = "infinite"
            """
        )
    )
    unit = fight.spawn("unit")
    unit.apply_effect("e")
    unit.emit("Harm", params={"amount": 0})
    unit.emit("Harm", params={"amount": 25})
    unit.tags.add("Silenced")
    unit.emit("Harm", params={"amount": 25})
    assert [(cue.magnitude, cue.params["share"]) for cue in fight.cues()] == [(25, 0.25)]


def test_a_handler_may_pass_a_cue_to_its_parents_and_skip_a_muted_owner():
    world, unit = scene('effects.e.cues = ["Cue.Hit.Fire"]')
    played = []

    def hit(cue):
        played.append("thud")

    def fire(cue):
        if "Silenced" not in cue.target.tags:
            played.append("flame")
            hit(cue)

    world.on_cue("Cue.Hit", hit)
    world.on_cue("Cue.Hit.Fire", fire)
    unit.apply_effect("e")
    unit.tags.add("Silenced")
    unit.apply_effect("e")
    assert played == ["flame", "thud"]
