"""Every limit on size, nesting and rate. Input past one is refused with an error."""

# Content
FILE_BYTES = 32 * 2**20
PACK_FILES = 20_000
CONTENT_DEPTH = 40  # tables and lists inside one another
EXTENDS_DEPTH = 32
TAG_LENGTH = 256
FORMULA_LENGTH = 4_000
FORMULA_DEPTH = 100
FORMULA_NODES = 2_000  # with the pack's own formulas written out in full
SET_ATTRIBUTES = 2_000
PROBLEMS = 500  # listed by one ContentError
DICE = 1_000  # thrown by one roll()

# Running
NESTING = 100  # events, effects and abilities causing one another
STEPS = 250_000  # in one operation
LISTENER_CALLBACKS = 100_000  # operations that listeners start in answer to one call
SHORT_TIMERS = 20_000  # of under a millisecond, within one 60 Hz frame, plus ten for each actor
ACTOR_EFFECTS = 10_000
ACTOR_RUNS = 1_000
RUN_BRANCHES = 1_000
STACKS = 1_000_000
LIST_LENGTH = 100_000
SECONDS = 1e12  # any duration, or one step of time
CLOCK_RATE = 1_000
