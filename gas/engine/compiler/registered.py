"""Imports the modules that register tasks, formula functions and helpers."""

# ruff: noqa: F401
from gas.engine.abilities import custom_tasks
from gas.engine.abilities import queries as ability_queries
from gas.engine.actors import queries
from gas.engine.compiler import ability_tasks, acting_tasks, effect_tasks, flow_tasks, slots
from gas.engine.effects import queries as effect_queries
from gas.engine.effects import stacking
from gas.engine.formula import ability_functions, effect_functions
from gas.engine.time import clock_rates
