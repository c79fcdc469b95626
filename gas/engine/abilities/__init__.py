"""Abilities: grants, costs, cooldowns, and runs with their waits."""
