"""The parts of `pygame_skirmish.py`. It draws its fighters with those of `arena_game`.

| File | Job |
|---|---|
| `skirmish.toml` | A skill shot, a cloak and a range of vision, added to the arena's hero |
| `floor` | Geometry that both ends share: stepping, and where a body used to be |
| `referee` | The server: teams, sight, fair hits, movement, chat and the score |
| `player` | A client: turns an `Intent` into requests and messages |
| `controls`, `bot` | Turn keys, or a bot's mind, into an `Intent` |
| `view` | Draws what one player knows |
"""
