"""Attributes: the numbers of an actor, and the modifiers that change them."""
