"""Checks a pack's definitions against one another and turns them into the runtime's rules.

Each definition becomes a few generated functions that do only what it needs.
"""

from gas.engine.compiler.pack import compile_pack

__all__ = ["compile_pack"]
