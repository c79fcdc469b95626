"""The balance simulator: play a declared fight many times, and say what happens in it."""

from gas.sim.definitions import Fighter, Priority, Simulation
from gas.sim.plan import check_simulations

__all__ = ["Simulation", "Fighter", "Priority", "check_simulations"]
