"""The parts of `pygame_rollback.py`.

| File | Job |
|---|---|
| `fighters.toml` | The whole game, walking included, so one snapshot and one checksum cover it |
| `bout` | Plays one frame from both players' buttons |
| `peer` | One player's machine: guesses, rolls back, and checks for a desync |
| `line` | A link that delays, reorders and loses packets |
| `bot`, `view` | An opponent, and the drawing |
"""
