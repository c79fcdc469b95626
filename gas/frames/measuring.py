"""From a moveset to its frame data."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve

from gas.definitions import Pack
from gas.engine.core.values import number, whole_number
from gas.errors import GasError, shown, unknown
from gas.frames.data import FrameData, Link, Move
from gas.frames.graph import Entry, Graph
from gas.frames.probes import with_probes
from gas.frames.trial import LONGEST, Bout, Trial, stand_in_params
from gas.loading import Content
from gas.loading.content import checked_content

_MOST_FPS = 1000
_MOST_HOLD = 10_000


def frame_data(
    content: Content,
    moveset: str | None = None,
    *,
    actor: str | None = None,
    against: str | None = None,
    guard: str | None = None,
    hold: int = 1,
    fps: float | None = None,
) -> FrameData:
    """Play each action of a moveset, and measure its windows, its length and its advantage.

    `actor` attacks `against`, who for `on_block` has the tag, effect or ability `guard`. The
    button is let go after `hold` frames. `moveset` may be left out if there is only one.
    """
    checked_content(content)
    pack = content.pack
    moveset, actor = _subject(pack, moveset, actor)
    against = actor if against is None else _known("actor", against, list(pack.actors))
    if guard is not None and not (isinstance(guard, str) and content.tags.find(guard)):
        _known("tag, effect or ability", guard, [*pack.abilities, *pack.effects, *content.tags])
    if whole_number(hold, "hold", 0) > _MOST_HOLD:
        raise GasError(f"hold must be at most {_MOST_HOLD:,} frames")
    graph = Graph(content, moveset)
    fps = graph.fps if fps is None else fps
    if not 1 <= number(fps, "fps") <= _MOST_FPS:
        raise GasError(f"fps must be from 1 to {_MOST_FPS:,}, not {fps:g}")

    probed, probes = with_probes(content, graph.entries)
    bout = Bout(content=probed, probes=probes, attacker=actor, defender=against, fps=fps, hold=hold)
    # A defender with no moveset borrows the attacker's, to show when it could act.
    openers = Graph(content, pack.actors[against].moveset or moveset).links(None)
    replies = list(dict.fromkeys(each.to for each in openers if not each.beside))
    moves = {each: _measure(bout, each, replies, guard) for each in probes}
    linked = [evolve(moves[each], links=tuple(_links(graph, moves, each))) for each in moves]
    return FrameData(
        moveset=moveset,
        actor=actor,
        defender=against,
        guard=guard,
        fps=fps,
        moves={each.name: each for each in linked},
        from_idle=graph.links(None),
        from_any=graph.links_from_any,
    )


def _known(kind: str, name: object, names: Sequence[str]) -> str:
    if not isinstance(name, str) or name not in names:
        raise GasError(unknown(kind, name, names))
    return name


def _subject(pack: Pack, moveset: str | None, actor: str | None) -> tuple[str, str]:
    """The moveset and who performs it, from whichever of them is given."""
    if not pack.movesets:
        raise GasError("the pack has no [movesets], so it has no frame data")
    if actor is not None:
        own = pack.actors[_known("actor", actor, list(pack.actors))].moveset
        moveset = own if moveset is None else moveset
    if moveset is None and len(pack.movesets) > 1:
        raise GasError(f"name a moveset: {', '.join(map(shown, pack.movesets))}")
    names = list(pack.movesets)
    moveset = names[0] if moveset is None else _known("moveset", moveset, names)
    users = (name for name, each in pack.actors.items() if each.moveset == moveset)
    if not (actor := actor or next(users, None)):
        raise GasError(f"no actor has the moveset {shown(moveset)}; name an actor to perform it")
    return moveset, actor


def _measure(bout: Bout, entry: Entry, replies: Sequence[str], guard: str | None) -> Move:
    """A trial that fails leaves a note, so that one odd move does not hide the others."""
    move, notes = Move(name=entry.name), []
    if params := stand_in_params(bout.content, entry.ability):
        notes.append(f"Measured with {', '.join(f'{name} = 1' for name in params)}.")
    try:
        trial = Trial(bout, entry, in_reach=False)
        trial.whiff()
        move = evolve(
            move, total=trial.total, windows=tuple(trial.windows), notifies=tuple(trial.notifies)
        )
        if trial.total is None:
            notes.append(f"It was still running after {LONGEST} seconds.")
        else:
            if trial.cut_short:
                notes.append(f"It ended as {trial.cut_short}.")
            move = evolve(move, on_hit=Trial(bout, entry, in_reach=True).advantage(replies))
            if guard:
                blocked = Trial(bout, entry, in_reach=True).advantage(replies, guard)
                move = evolve(move, on_block=blocked)
    except GasError as error:
        message = str(error).replace(bout.probes[entry], entry.ability)
        notes.append(f"Not fully measured: {message}")
    return evolve(move, notes=tuple(notes))


def _links(graph: Graph, moves: dict[Entry, Move], entry: Entry) -> Iterator[Link]:
    """A route belongs to the moves that open its window or, if none does, to the whole ability."""
    here = {each.name for each in moves[entry].windows}
    siblings = [move for each, move in moves.items() if each.ability == entry.ability]
    anywhere = {each.name for move in siblings for each in move.windows}
    for link in graph.links(entry.ability):
        if link.window in (None, *here) or (link.window not in anywhere and not entry.section):
            yield link
