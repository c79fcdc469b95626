"""Testing a game's rules, from Python or with scenarios in data."""

from gas.testing.definitions import Scenario
from gas.testing.determinism import DeterminismError, check_determinism
from gas.testing.discovery import find_packs
from gas.testing.fight import Fight, evaluate
from gas.testing.results import Failure, Result
from gas.testing.scenarios import check_scenarios, run_scenario, scenario_cases
from gas.testing.suite import run_scenarios

__all__ = [
    # From Python
    "evaluate",
    "Fight",
    "check_determinism",
    "DeterminismError",
    # Scenarios
    "Scenario",
    "Result",
    "Failure",
    "run_scenario",
    "run_scenarios",
    "check_scenarios",
    "scenario_cases",
    "find_packs",
]
