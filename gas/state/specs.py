"""The specs that a game holds, such as shots in flight, as part of a save."""

from __future__ import annotations

from collections.abc import Container, Mapping
from typing import TYPE_CHECKING, Final

from gas.engine.core.kernel import Kernel
from gas.engine.core.values import game_value, member, number
from gas.engine.effects.handles import EffectSpec
from gas.errors import GasError, shown
from gas.state import schema
from gas.state.shapes import Item, Plain, named, real, table, text

if TYPE_CHECKING:
    from gas.state.decode import Decoder
    from gas.state.encode import Encoder
    from gas.state.renaming import Renamer

Specs = Mapping[str, EffectSpec]

SHAPE: Final = named(table(effect=text, source=schema.ID, level=real, params=schema.VALUES))


def up_to_date(kernel: Kernel, spec: EffectSpec) -> EffectSpec:
    """A spec under the names that reloads have since given to what it mentions."""
    rules = kernel.rules

    def present(value: Item, known: Container[str] = rules.words) -> Item:
        if isinstance(value, tuple):
            return tuple(map(present, value))
        if not isinstance(value, str) or value in known:
            return value
        if known is rules.words and value in rules.tags:
            return value
        return kernel.redirects.get(value.casefold(), value)

    params = {name: present(value) for name, value in spec.params.items()}
    return EffectSpec(present(spec.effect, rules.effects), spec.source, spec.level, params)


def encode(kernel: Kernel, specs: Specs, encoder: Encoder) -> Plain:
    """`encoder` comes to mention their actors, so despawned sources are saved too."""
    if not isinstance(specs, Mapping):
        raise GasError(f"specs must be a dict, not {shown(specs)}")
    return {name: _encode(kernel, name, spec, encoder) for name, spec in specs.items()}


def _encode(kernel: Kernel, name: object, spec: object, encoder: Encoder) -> Plain:
    if type(name) is not str:
        raise GasError(f"the name of a spec must be text, not {shown(name)}")
    what = f"the spec {shown(name)}"
    if not isinstance(spec, EffectSpec):
        raise GasError(f"{what} must come from make_spec, not be {shown(spec)}")
    spec = up_to_date(kernel, spec)
    params = {key: game_value(kernel, value, what) for key, value in spec.params.items()}
    return {
        "effect": kernel.rules.effects.named(spec.effect).name,
        "source": encoder.ref(member(kernel, spec.source, f"the source of {what}")),
        "level": number(spec.level, f"the level of {what}"),
        "params": encoder.values(params),
    }


def migrate(plains: Plain, renamer: Renamer) -> Plain:
    """Those whose effects are still defined, under their present names."""
    migrated = {}
    for name, plain in plains.items():
        renamer.actor_id = plain["source"]
        if effect := renamer.need("effect", plain["effect"], renamer.rules.effects):
            migrated[name] = plain | {"effect": effect, "params": renamer.values(plain["params"])}
    return migrated


def decode(plains: Plain, decoder: Decoder) -> Specs:
    return {
        name: EffectSpec(
            decoder.rules.effects.named(plain["effect"]).name,
            decoder.actor(plain["source"]),
            float(plain["level"]),
            dict(decoder.values(plain["params"])),
        )
        for name, plain in plains.items()
    }
