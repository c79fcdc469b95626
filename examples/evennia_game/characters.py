"""A character that is an actor while somebody plays it."""

from evennia import GLOBAL_SCRIPTS, DefaultCharacter

from .commands import CombatCmdSet


class Adventurer(DefaultCharacter):
    def at_object_creation(self):
        self.cmdset.add(CombatCmdSet, persistent=True)

    def at_post_puppet(self, **kwargs):
        super().at_post_puppet(**kwargs)
        GLOBAL_SCRIPTS.combat.enter(self)

    def at_post_unpuppet(self, account=None, session=None, **kwargs):
        super().at_post_unpuppet(account, session, **kwargs)
        if not self.sessions.count():
            GLOBAL_SCRIPTS.combat.leave(self)

    def at_object_delete(self):
        GLOBAL_SCRIPTS.combat.leave(self)
        return True
