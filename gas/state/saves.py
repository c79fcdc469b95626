"""A whole world to plain data, and back under the same content or a later version of it."""

from __future__ import annotations

from gas.engine.actors.actor import Actor
from gas.engine.core.kernel import Kernel
from gas.errors import GasError
from gas.loading import Content
from gas.state import files, outline, schema, specs
from gas.state.adjustments import MISSING, missing_error
from gas.state.decode import Decoder, NewActor
from gas.state.encode import Encoder, Plain, encode_watches, encode_world, is_watch
from gas.state.fit import Fitter
from gas.state.settle import settle
from gas.state.shapes import anything, check, real, require, table, text

DROP_ADVICE = "pass drop_missing=True to go on without them"

_SAVE = table(
    gas=anything,
    format=anything,
    content=text,
    outline=outline.SHAPE,
    world=schema.WORLD,
    watches=schema.WATCHES,
    carry=real,
    specs=specs.SHAPE,
)


def require_settled(kernel: Kernel) -> None:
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
        "content": outline.fingerprint(content),
        "outline": outline.outline(content, state),
        "world": state,
        "watches": encode_watches(kernel),
        "carry": kernel.carry,
    }


def check_save(data: Plain, what: str) -> None:
    files.check_heading(data, "world", what)
    check(_SAVE, {"specs": {}} | data, what)
    require(abs(data["carry"]) <= 1, "more than a flick of time is left over")


def fit(data: Plain, content: Content) -> Fitter | None:
    """None if the rules are those that the data was saved under."""
    if data["content"] == outline.fingerprint(content):
        return None
    return Fitter(content, data["world"], data["outline"])


def refuse_missing(fitted: Fitter, what: str) -> None:
    if missing := [each for each in fitted.adjustments() if each.outcome == MISSING]:
        raise missing_error(missing, what, DROP_ADVICE)


def write(decoder: Decoder, data: Plain, fitted: Fitter | None) -> None:
    """Decode a save, within an operation."""
    if fitted:
        decoder.renamed = fitted.redirected
        decoder.world(fitted.state)
        settle(decoder, fitted)
        return
    decoder.world(data["world"])
    for actor_id, key, owner, watcher_id, fed in data["watches"]:
        host: Actor | Kernel = decoder.actor(actor_id) if actor_id else decoder.kernel
        watcher = decoder.instances.get((owner, watcher_id))
        fits = watcher and is_watch(host, key) and watcher.owner._values.keys() >= set(fed)
        require(fits, "something is watched by what does not exist")
        assert watcher
        watcher.link(host, key, tuple(fed))


def load(
    kernel: Kernel, data: Plain, fitted: Fitter | None, new_actor: NewActor
) -> dict[int, Actor]:
    """Fill a new kernel from data that has passed `check_save`. Returns the actors by id."""
    decoder = Decoder(kernel, new_actor, {})
    kernel.operate(write, decoder, data, fitted)
    kernel.carry = float(data["carry"])
    return decoder.known
