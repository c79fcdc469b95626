"""Priority lists: a simple AI, which the game and the simulator share."""
