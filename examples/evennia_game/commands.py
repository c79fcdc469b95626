"""What a player types."""

from evennia import GLOBAL_SCRIPTS, CmdSet, Command


class CmdCast(Command):
    """
    Cast a spell at someone in the room, or at yourself.

    Usage:
      cast <spell> [<target>]
    """

    key = "cast"

    def func(self):
        combat = GLOBAL_SCRIPTS.combat
        caster = combat.actor_of(self.caller)
        spell, _, name = self.args.strip().partition(" ")
        spell = spell.lower()
        if spell not in caster.abilities:
            self.msg(f"You know these spells: {', '.join(caster.abilities)}.")
        elif not (character := self.caller.search(name.strip() or "me")):
            return  # `search` has told the player why.
        elif (target := combat.actor_of(character)) is None:
            self.msg(f"{character.key} cannot be affected.")
        elif run := caster.activate(spell, target=target):
            self.msg(f"You cast {spell} at {character.key}.")
        elif "cooldown" in run.reasons:
            self.msg(f"You can cast {spell} again in {caster.cooldown(spell).remaining:.0f} s.")
        else:
            self.msg(f"You cannot cast {spell}: {run.reasons[0].detail}.")


class CmdVitals(Command):
    """
    Show your health, mana, effects and spells.

    Usage:
      vitals
    """

    key = "vitals"

    def func(self):
        actor = GLOBAL_SCRIPTS.combat.actor_of(self.caller)
        lines = [f"Health {actor['Health']:g}, mana {actor['Mana']:g}"]
        lines.append(f"Effects: {', '.join(effect.name for effect in actor.effects)}")
        lines += [f"{spell}: {actor.tooltip(spell)}" for spell in actor.abilities]
        self.msg("\n".join(lines))


class CombatCmdSet(CmdSet):
    key = "Combat"

    def at_cmdset_creation(self):
        self.add(CmdCast())
        self.add(CmdVitals())
