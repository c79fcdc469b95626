"""Input that feels right: the action buffer, recognised commands, and montages with windows."""
