"""Every call that changes a world is declared, so that a replay can hold it."""

import ast
import importlib
import inspect
import pkgutil

import pytest

import gas.api
import gas.engine
from gas.engine.core.operations import BY_ACTION, OPERATIONS, Arg, operation
from gas.replay.arguments import codec_of
from gas.replay.calls import call_named

# These run timers, which are not the game's calls.
TIMERS = {"gas.engine.core.kernel", "gas.engine.core.failed_timers"}


def actions_in(module):
    """The text of each action that a module passes to `operate`, directly or through a method."""
    tree = ast.parse(inspect.getsource(module))
    places = {"operate": 0}
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef):
            params = [each.arg for each in function.args.args if each.arg != "self"]
            for action in passed_to({"operate": 0}, function):
                if action in params:
                    places[function.name] = params.index(action)
                    yield from set(passed_to(places, tree)) - {action}
                else:
                    yield action


def passed_to(places, tree):
    for call in ast.walk(tree):
        if isinstance(call, ast.Call):
            name = getattr(call.func, "attr", getattr(call.func, "id", None))
            if name in places:
                yield ast.unparse(call.args[places[name]])


def test_each_action_that_a_public_method_runs_is_declared():
    found = set()
    for package in (gas.api, gas.engine):
        for each in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            module = importlib.import_module(each.name)
            for text in () if each.name in TIMERS else actions_in(module):
                action = eval(text, vars(module))
                assert action in BY_ACTION, f"{each.name} runs {text}, which has no @operation"
                found.add(action)
    assert len(found) >= 32


def test_a_replay_can_store_each_kind_of_argument_and_each_operation():
    assert all(map(codec_of, Arg)) and all(map(call_named, OPERATIONS))


def test_a_declaration_must_list_the_functions_arguments():
    with pytest.raises(TypeError):
        operation("lopsided", actor=Arg.ACTOR)(lambda actor, amount: None)
    assert "lopsided" not in OPERATIONS
