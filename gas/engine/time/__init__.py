"""Integer time, clocks and the schedule of timers."""
