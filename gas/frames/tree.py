"""The combo graph, unfolded into trees so that no two edges cross."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator

from attrs import Factory, define

from gas.frames.data import FrameData, Link

_DEEPEST = 8


@define
class Branch:
    """`repeated` marks a move whose own routes are drawn in another place."""

    name: str
    link: Link | None = None
    repeated: bool = False
    children: list[Branch] = Factory(list)


def combo_trees(data: FrameData) -> Iterator[Branch]:
    """From idle, from any action, and from each move that is still missing after those."""
    drawn: set[str] = set()

    def own_links(name: str) -> list[Link]:
        return [each for each in data.moves[name].links if each not in data.from_any]

    def grow(name: str, links: Iterable[Link]) -> Branch:
        root = Branch(name)
        waiting = deque((root, link, 1) for link in links)
        while waiting:  # Breadth first, so that a move is unfolded at the end of its shortest way.
            parent, link, depth = waiting.popleft()
            branch = Branch(link.to, link, repeated=link.to in drawn or depth == _DEEPEST)
            parent.children.append(branch)
            if not branch.repeated:
                drawn.add(link.to)
                waiting.extend((branch, each, depth + 1) for each in own_links(link.to))
        return root

    for name, links in (("idle", data.from_idle), ("any action", data.from_any)):
        if links:
            yield grow(name, links)
    for name in data.moves:
        if name not in drawn:
            drawn.add(name)
            yield grow(name, own_links(name))
