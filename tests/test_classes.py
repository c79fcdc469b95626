"""A class that is completed on first use behaves as `attrs.frozen` would, whatever comes first."""

import pickle
import subprocess
import sys

import attrs
import pytest

from gas._classes import frozen
from gas.definitions.tasks import BUILT_IN_TASKS, Apply
from gas.loading.structure import tasks_by_key


@pytest.fixture
def point():
    @frozen(kw_only=True)
    class Place:
        x: int

    @frozen(kw_only=True)
    class Point(Place):
        y: int = 2

    return Point


def test_it_is_a_frozen_value(point):
    assert {point(x=1), point(x=1, y=2)} == {point(x=1)}
    assert point(x=1) != point(x=1, y=3)
    assert repr(point(x=1)) == "Point(x=1, y=2)"
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        point(x=1).y = 3


def test_its_fields_can_be_asked_for_first(point):
    assert [each.name for each in attrs.fields(point)] == ["x", "y"]


def test_a_subclass_made_by_attrs_inherits_its_fields_and_is_frozen(point):
    @attrs.define
    class Corner(point):
        z: int

    assert attrs.asdict(Corner(3, x=1)) == {"x": 1, "y": 2, "z": 3}
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        Corner(3, x=1).z = 4


def test_a_new_process_can_unpickle_one_before_it_has_made_any():
    program = "import pickle, sys; a, b = pickle.load(sys.stdin.buffer); print(a == b, a.apply)"
    pair = pickle.dumps((Apply(apply="burn"), Apply(apply="chill")))
    result = subprocess.run([sys.executable, "-c", program], input=pair, capture_output=True)
    assert result.stdout.split() == [b"False", b"burn"]


def test_each_built_in_task_is_found_by_its_key():
    assert tasks_by_key(()) == {task.task_key(): task for task in BUILT_IN_TASKS}
