"""Declarations that have yet to move beside their functions."""

from importlib import import_module

from gas.engine.core.operations import OPERATIONS, Arg, operation, optional, several

_MODULES = {
    "calls": "gas.api",
    "activation": "gas.engine.abilities",
    "grants": "gas.engine.abilities",
    "animation": "gas.engine.actions",
    "buffer": "gas.engine.actions",
    "playback": "gas.engine.actions",
    "lifecycle": "gas.engine.actors",
    "owned_tags": "gas.engine.actors",
    "application": "gas.engine.effects",
    "active_effect": "gas.engine.effects",
    "emitting": "gas.engine.events",
    "reloading": "gas.state",
    "travel": "gas.state",
}


def _declare(name, path, declare):
    if name not in OPERATIONS:
        if not path:
            return declare(
                lambda *arguments: getattr(
                    arguments[0], "apply" if name == "apply_effect" else "fix"
                )(*arguments[1:])
            )
        module, *parts = path.split(".")
        found = import_module(f"{_MODULES[module]}.{module}")
        for part in parts:
            found = getattr(found, part)
        declare(found)


_declare(
    "spawn",
    "lifecycle.spawn",
    operation(
        "spawn",
        kernel=Arg.KERNEL,
        new=Arg.COMPONENT,
        kind=Arg.KIND,
        attributes=Arg.BASES,
        body=Arg.BODY,
    ),
)
_declare("despawn", "lifecycle.despawn", operation("despawn", actor=Arg.LIVING))
_declare(
    "import_actor",
    "travel.arrive",
    operation(
        "import_actor",
        world=Arg.WORLD,
        data=Arg.TRAVELLER,
        new=Arg.COMPONENT_CLASS,
        body=Arg.BODY,
        drop_missing=Arg.FLAG,
    ),
)
_declare(
    "reload",
    "reloading.reload",
    operation("reload", world=Arg.WORLD, rules=Arg.RULES, new=Arg.COMPONENT_CLASS),
)
_declare(
    "set_base",
    "calls.set_base",
    operation("set_base", actor=Arg.LIVING, attribute=Arg.ATTRIBUTE, value=Arg.NUMBER),
)
_declare(
    "shift_tag",
    "owned_tags.shift_loose_tag",
    operation("shift_tag", actor=Arg.LIVING, tag=Arg.TAG, by=Arg.CHANGE),
)
_declare(
    "emit",
    "emitting.emit",
    operation(
        "emit",
        kernel=Arg.KERNEL,
        event=Arg.EVENT,
        target=optional(Arg.ACTOR),
        source=optional(Arg.ACTOR),
        params=Arg.PARAMS,
        tags=Arg.TAGS,
    ),
)
_declare(
    "apply_effect",
    "",
    operation(
        "apply_effect",
        "apply",
        effect=Arg.EFFECT,
        actor=Arg.ACTOR,
        source=Arg.ACTOR,
        level=Arg.NUMBER,
        params=Arg.PARAMS,
        stacks=Arg.STACKS,
    ),
)
_declare(
    "make_spec",
    "",
    operation(
        "make_spec", "fix", effect=Arg.EFFECT, source=Arg.ACTOR, level=Arg.NUMBER, params=Arg.PARAMS
    ),
)
_declare(
    "remove_effects",
    "application.remove",
    operation("remove_effects", effects=several(Arg.ACTIVE_EFFECT), stacks=optional(Arg.STACKS)),
)
_declare(
    "end_effect",
    "active_effect.ActiveEffect.end",
    operation("end_effect", effect=Arg.ACTIVE_EFFECT, reason=Arg.TEXT),
)
_declare(
    "set_effect_level",
    "application.set_level",
    operation("set_effect_level", effect=Arg.ACTIVE_EFFECT, level=Arg.NUMBER),
)
_declare(
    "retime_effect",
    "active_effect.ActiveEffect.retime",
    operation("retime_effect", effect=Arg.ACTIVE_EFFECT, remaining=Arg.NUMBER),
)
_declare(
    "activate",
    "activation.activate",
    operation(
        "activate", actor=Arg.ACTOR, ability=Arg.ABILITY, target=Arg.ACTOR, params=Arg.PARAMS
    ),
)
_declare("cancel_runs", "calls.cancel", operation("cancel_runs", runs=several(Arg.RUN)))
_declare("release_runs", "calls.release", operation("release_runs", runs=several(Arg.RUN)))
_declare(
    "target_runs",
    "calls.give_targets",
    operation("target_runs", runs=several(Arg.RUN), targets=several(Arg.ACTOR)),
)
_declare("end_run", "activation.Run.end", operation("end_run", run=Arg.RUN, reason=Arg.TEXT))
_declare("release_run", "activation.release", operation("release_run", run=Arg.RUN))
_declare(
    "target_run",
    "activation.give_targets",
    operation("target_run", run=Arg.RUN, targets=several(Arg.ACTOR)),
)
_declare(
    "grant_ability",
    "grants.grant",
    operation("grant_ability", actor=Arg.LIVING, ability=Arg.ABILITY, level=Arg.NUMBER),
)
_declare(
    "revoke_ability",
    "grants.revoke",
    operation("revoke_ability", actor=Arg.LIVING, ability=Arg.ABILITY),
)
_declare(
    "set_ability_level",
    "grants.set_ability_level",
    operation("set_ability_level", actor=Arg.LIVING, ability=Arg.ABILITY, level=Arg.NUMBER),
)
_declare(
    "press",
    "buffer.press",
    operation("press", actor=Arg.ACTOR, command=Arg.COMMAND, target=Arg.ACTOR, params=Arg.PARAMS),
)
_declare(
    "release",
    "buffer.release",
    operation(
        "release", actor=Arg.ACTOR, command=Arg.TAG, target=optional(Arg.ACTOR), params=Arg.PARAMS
    ),
)
_declare(
    "flush",
    "buffer.Buffer.flush",
    operation("flush", actor=Arg.BUFFER, commands=optional(several(Arg.TAG))),
)
_declare(
    "open_window", "animation.open_window", operation("open_window", run=Arg.RUN, name=Arg.TEXT)
)
_declare(
    "close_window", "animation.close_window", operation("close_window", run=Arg.RUN, name=Arg.TEXT)
)
_declare("notify", "animation.notify", operation("notify", run=Arg.RUN, name=Arg.TEXT))
_declare("end_montage", "animation.end_montage", operation("end_montage", run=Arg.RUN))
_declare("jump", "playback.jump", operation("jump", run=Arg.RUN, section=Arg.TEXT, queue=Arg.FLAG))
_declare(
    "set_play_rate",
    "playback.set_play_rate",
    operation("set_play_rate", run=Arg.RUN, rate=Arg.NUMBER),
)
