"""What tools and listeners are told, and in which order."""

import pytest

from gas.engine.listeners.records import ATTRIBUTES
from gas.engine.tooling import Halt, Observer, kernel_of
from tests.kernel.game import duel


class Notes(Observer, list):
    topics = ATTRIBUTES

    def time_passing(self):
        self.append("tick")

    def call_starting(self, action, arguments):
        self.append("call")

    def timer_firing(self, timer):
        self.append("timer")

    def finished(self, error):
        self.append("undone" if error else "done")

    def host_answered(self, name, arguments, answer):
        self.append(f"{name} {answer:g}")

    def records_posted(self, records):
        self.extend(f"{each.attribute} {each.new:g}" for each in records)


def test_an_observer_follows_calls_timers_answers_and_records_but_not_questions():
    world, hero, foe = duel()
    kernel_of(world).observe(notes := Notes())
    hero.apply_effect("drain")
    hero.on_attribute("Health", lambda change: foe.set_base("Power", 1))
    world.evaluate("force(source)", source=hero)
    with world.preview():
        world.tick(5)
    world.tick(1)
    assert notes[:3] == ["call", "done", "tick"]
    assert notes[3:] == ["timer", "force 5", "done", "Health 95", "call", "done", "Power 1"]
    kernel_of(world).stop_observing(notes)
    world.tick(1)
    assert len(notes) == 10


def test_an_observer_can_halt_a_tick_and_no_timer_is_lost():
    class Stop(Observer):
        def timer_firing(self, timer):
            raise Halt

    world, hero, _ = duel()
    hero.apply_effect("drain")
    kernel_of(world).observe(stop := Stop())
    with pytest.raises(Halt):
        world.tick(3)
    kernel_of(world).stop_observing(stop)
    world.advance_to(3)
    assert hero["Health"] == 85


def test_a_listener_that_asks_is_told_the_cause():
    world, hero, foe = duel()
    causes = []
    foe.on_attribute("Health", lambda change: causes.append(change.cause), causes=True)
    hero.activate("jab", foe)
    world.tick(1)
    assert [(each.ability, each.effect, each.source) for each in causes] == [("jab", "hit", hero)]


def test_listeners_of_different_subjects_are_called_in_the_order_that_they_were_added():
    world, hero, _ = duel()
    order = []
    world.on_event("Event.Hit", lambda event: order.append(1))
    world.on_record(lambda record: order.append(2))
    dropped = world.on_event("Event", lambda event: order.append(3))
    world.on_event("Event", lambda event: order.append(4))
    world.on_event("Event.Hit", lambda event: order.append(5))
    dropped.cancel()
    hero.emit("Event.Hit")
    assert order == [1, 2, 4, 5]


def test_a_trace_is_rewound_after_going_forward_to_a_snapshot():
    world, hero, _ = duel()
    trace, early = world.trace(), world.snapshot()
    hero.set_base("Power", 1)
    late = world.snapshot()
    world.restore(early)
    world.restore(late)
    hero.set_base("Power", 2)
    world.restore(late)
    assert [each for each in trace if each.new == 2] == []
