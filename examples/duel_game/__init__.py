"""The parts of `pygame_duel.py`. It draws, and reads keys, with those of `arena_game`.

| File | Job |
|---|---|
| `duel.toml` | Movement as rules, so that it is predicted and rolled back with all the rest |
| `floor` | Answers the rules' host functions from those attributes |
| `referee` | The server: seats two players, and starts each round |
| `player` | A client: turns keys into requests, and draws |
"""
