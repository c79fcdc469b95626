"""The balance simulator: play a declared fight many times, and say what happens in it."""

from gas.definitions import Priority
from gas.sim.batches import Failure
from gas.sim.definitions import Build, Fighter, Simulation
from gas.sim.editing import with_build, with_numbers
from gas.sim.plan import check_simulations
from gas.sim.policies import Turn, Wish
from gas.sim.replaying import Replay, replay
from gas.sim.results import Change, Report, Study
from gas.sim.running import Options
from gas.sim.statistics import Difference, Summary
from gas.sim.studies import builds, compare, simulate, sweep, weights

__all__ = [
    # Asking
    "simulate",
    "compare",
    "sweep",
    "weights",
    "builds",
    "replay",
    "with_numbers",
    "with_build",
    "Options",
    # Answers
    "Report",
    "Study",
    "Change",
    "Summary",
    "Difference",
    "Failure",
    "Replay",
    # Python policies
    "Turn",
    "Wish",
    # Declaring
    "Simulation",
    "Fighter",
    "Build",
    "Priority",
    "check_simulations",
]
