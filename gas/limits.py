"""Every limit on size, nesting and rate. Input past one is refused with an error."""

# Content
FILE_BYTES = 32 * 2**20  # bytes in one file
PACK_FILES = 20_000  # files in one pack
PACK_BYTES = 64 * 2**20  # bytes in all the files of one folder
PACK_WORDS = 2_000_000  # words, numbers, brackets and lines in all those files
INHERITED_VALUES = 500_000  # keys and list items that `extends` and `cases` copy, in one load
CONTENT_DEPTH = 40  # tables and lists inside one another
EXTENDS_DEPTH = 32  # definitions that extend one another in a chain
TAG_LENGTH = 256  # characters in a tag
FORMULA_LENGTH = 4_000  # characters in a formula
FORMULA_DEPTH = 100  # expressions inside one another
FORMULA_NODES = 2_000  # parts of a formula, with the pack's own formulas written out in full
PACK_NODES = 2_000_000  # parts of formulas, tasks, sets and montages, counted at each use
SET_ATTRIBUTES = 2_000  # attributes in one set
TOOLTIP_LENGTH = 10_000  # characters in a tooltip's template, or its translation
TOOLTIP_FIELDS = 50_000  # formulas in all the tooltips of one pack
PROBLEMS = 500  # problems listed by one ContentError
DICE = 1_000  # dice thrown by one roll()

# Running
NESTING = 100  # events, effects and abilities causing one another
STEPS = 250_000  # tasks, triggers and list items in one operation
FRAME_STEPS = 1_000_000  # steps past each timer's 100th in one frame, plus 5,000 for each actor
LISTENER_CALLBACKS = 100_000  # operations that listeners start in answer to one call
SHORT_TIMERS = 20_000  # timers of under 1 ms in one 60 Hz frame, plus ten for each actor
ACTOR_EFFECTS = 2_500  # lasting effects on one actor
ACTOR_RUNS = 1_000  # abilities that one actor runs at once
SPAWNED_ACTORS = 100_000  # actors in a world, past which a `spawn` task fails
RUN_BRANCHES = 1_000  # branches of one run
STACKS = 1_000_000  # stacks of one effect, or charges of one cooldown
LIST_LENGTH = 100_000  # items in a list
SECONDS = 1e12  # seconds in any duration, or in one step of time
CLOCK_RATE = 1_000  # times as fast as the world that a clock may run
BUFFER_CAPACITY = 256  # commands in one action buffer

# Saves and replays
SAVE_BYTES = 512 * 2**20  # bytes in one save or replay
RESIMULATED_RECORDS = 10_000  # records since a snapshot, past which it cannot be resimulated
VIEW_RECORDS = 25_000  # records that a live viewer keeps, by default

# Simulating
SIM_SECONDS = 86_400  # seconds in one fight
SIM_FIGHTERS = 200  # fighters in one fight
SIM_ACTS = 1_000  # acts by one fighter in one 60 Hz frame
SIM_INSTANTS = 1_000_000  # instants at which something happens in one fight
SIM_RUNS = 1_000_000_000  # runs of one simulation
SIM_VARIANTS = 200  # values in one sweep

# Multiplayer
NET_PLAYERS = 256  # players connected to one server, by default
NET_STRANGERS = 256  # connections yet to say hello, unless the server takes more players than this
NET_PER_ADDRESS = 16  # connections from one address, by default
NET_MESSAGE_BYTES = 64 * 2**10  # bytes in a message from a client
NET_UPDATE_BYTES = 256 * 2**20  # bytes in an update from the server
NET_TEXT = 1_024  # characters in a client's token or a name that it sends
NET_LIST = 64  # params or targets in a request
NET_RATE = 100  # requests a second from one client
NET_PENDING = 200  # requests that a client has sent and the server has not yet reached
NET_SKEW = 1.0  # seconds by which a request may be early or late
NET_HORIZON = 3.0  # seconds that a client plays on without hearing from the server
NET_TIMEOUT = 10.0  # seconds of silence, or of leaving updates unread
NET_DATA_BYTES = 16 * 2**10  # bytes in a client's `send`: its text, plus 8 for each value
NET_SERVER_DATA_BYTES = 2**20  # bytes in the server's `send`, counted likewise
NET_DATA_DEPTH = 16  # lists and tables inside one another in a `send`
NET_DATA_RATE = 120  # calls of `send` a second by one client
NET_REWIND = 0.5  # seconds that the moment which a player was looking at may lie in the past
NET_JOINS = 10  # times that one player may connect in a burst; one more is earned each second
NET_TIME_SCALE = 100  # times as fast as real time that a match may run

# Scenarios
SCENARIO_RUNS = 100_000  # runs of one case
SCENARIO_STEPS = 1_000_000  # steps in all the runs of one case
SCENARIO_TIMERS = 2_000_000  # timers that fall due in all the runs of one case
