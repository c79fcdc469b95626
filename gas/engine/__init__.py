"""The running game: plain-data state, and the operations that change it.

Every write to state goes through the journal, so that it can be undone. A leading underscore on
an actor's field hides it from games; inside this package such fields are shared.
"""
