"""A spec that was pickled by release 0.1.0 names its class by this path."""

from gas.engine.effects.handles import EffectSpec

__all__ = ["EffectSpec"]
