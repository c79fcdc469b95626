"""A whole world to plain data, and back under the same content or a later version of it."""

from __future__ import annotations

from contextlib import suppress

from gas.engine.actors.actor import Actor
from gas.engine.core.kernel import Kernel
from gas.errors import GasError
from gas.loading import Content
from gas.state import files, format_1, outline, schema, specs
from gas.state.adjustments import missing_error
from gas.state.decode import Decoder, NewActor, world_shape
from gas.state.encode import Encoder, encode_watches, encode_world, is_watch
from gas.state.migrate import Migrator
from gas.state.reconcile import reconcile
from gas.state.shapes import (
    Plain,
    Shape,
    anything,
    as_plain,
    between,
    check,
    damaged,
    listed,
    named,
    table,
    text,
)

DROP_ADVICE = "pass drop_missing=True to go on without them"

_SAVE = table(
    ["specs", "players"],
    gas=anything,
    format=anything,
    content=text,
    outline=outline.SHAPE,
    world=world_shape,
    watches=schema.WATCHES,
    carry=between(-1, 1),
    specs=specs.SHAPE,
    players=table(
        ["rules"], owners=named(listed(schema.ID)), teams=named(text), rules=listed(text)
    ),
)


def require_settled(kernel: Kernel) -> None:
    if kernel.batching:
        kernel.require_real("save")
    if kernel.busy:
        raise GasError("a host function or task may not save")


def to_data(kernel: Kernel, content: Content, held: specs.Specs | None = None) -> Plain:
    require_settled(kernel)
    encoder = Encoder()
    extra = {} if held is None else {"specs": specs.encode(kernel, held, encoder)}
    return encode_save(kernel, content, encoder) | extra


def encode_save(kernel: Kernel, content: Content, encoder: Encoder) -> Plain:
    state = encode_world(kernel, encoder)
    return files.heading("world") | {
        "content": content.digest,
        "outline": outline.outline(content, state, kernel.actors.values(), encoder),
        "world": state,
        "watches": encode_watches(kernel),
        "carry": kernel.carry,
    }


def checked(data: object, kind: str, shape: Shape, what: str) -> Plain:
    """The data in the present format, and made of dicts and lists, once it has that shape."""

    def attempt(data: object) -> Plain:
        plain = files.check_heading(data, kind, what)
        if plain["format"] == 1:
            plain = format_1.upgraded(plain, what)
        check(shape, plain, what)
        return plain

    with suppress(GasError):  # Copying is slow, so the data is first tried as it is.
        return attempt(data)
    return attempt(as_plain(data, what))


def checked_save(data: object, what: str) -> Plain:
    return checked(data, "world", _SAVE, what)


def migrate(data: Plain, content: Content) -> Migrator | None:
    """None if the rules are those that the data was saved under."""
    is_format_1 = "trails" in data["outline"]
    if data["content"] == (format_1.rules_digest(content) if is_format_1 else content.digest):
        return None
    return Migrator(content, data["world"], data["outline"])


def refuse_missing(migrated: Migrator, what: str) -> None:
    if missing := [each for each in migrated.adjustments() if each.outcome == "missing"]:
        raise missing_error(missing, what, DROP_ADVICE)


def write(decoder: Decoder, data: Plain, migrated: Migrator | None) -> None:
    """Decode a save, within an operation."""
    if migrated:
        decoder.same_rules, decoder.ending = False, migrated.ending
        decoder.world(migrated.state)
        reconcile(decoder, migrated)
        return
    decoder.world(data["world"])
    for actor_id, key, owner, watcher_id, fed in data["watches"]:
        host: Actor | Kernel = decoder.actor(actor_id) if actor_id else decoder.kernel
        watcher = decoder.instances.get((owner, watcher_id))
        if not (watcher and is_watch(host, key) and watcher.owner._values.keys() >= set(fed)):
            raise damaged("something is watched by what does not exist")
        watcher.link(host, key, tuple(fed))


def load(
    kernel: Kernel, data: Plain, migrated: Migrator | None, new_actor: NewActor
) -> dict[int, Actor]:
    """Fill a new kernel from the result of `checked_save`. Returns the actors by id."""
    decoder = Decoder(kernel, new_actor, {})
    kernel.operate(write, decoder, data, migrated)
    kernel.carry = float(data["carry"])
    return decoder.known
