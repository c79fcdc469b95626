"""`gas demo`"""

from __future__ import annotations

import click


@click.command()
@click.option("--seed", default=1, show_default=True, help="Each seed gives its own fight.")
def command(seed: int) -> None:
    """Watch a warrior, a mage and a cleric fight an ogre.

    Every rule comes from the data files of the sample game, the arena.
    """
    from rich.console import Console

    from gas.cli._demo_fight import DemoFight
    from gas.cli._demo_log import CombatLog

    fight = DemoFight(seed)
    console = Console(markup=False, highlight=False, soft_wrap=True)
    log = CombatLog(console, fight.world)
    with console:  # Written in one piece, so that a closed pipe does not fail inside a listener.
        log.standings(f"The arena, seed {seed}")
        winner = fight.play()
        log.standings(f"{winner} wins after {fight.world.now:.1f} s")
