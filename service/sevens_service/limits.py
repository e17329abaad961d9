"""The fixed limits of the API. `docs/limits.md` lists them for users."""

BODY_BYTES = 256 * 1024
HEADER_BYTES = 64 * 1024
HEADER_SECONDS = 30
CONNECTIONS = 10_000
"""For each worker."""

NAME_LENGTH = 40
METADATA_PAIRS = 20
METADATA_BYTES = 2048
TURN_SECONDS = 86_400
SEAT_CHANGES = 200

KEY_LENGTH = 255
SECRET_KEY_MIN_LENGTH = 16
"""Where a repeat hands out tokens, a key that can be guessed would give them away."""

EVENTS_PER_PAGE = 1000
WAIT_SECONDS = 30
BATCH_MOVES = 500
BATCH_CPU_SECONDS = 5.0
