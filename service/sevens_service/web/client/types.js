/** The parts of the API's answers that the table reads. `/openapi.json` has them in full. */

/** @typedef {string} Card Rank, then suit: `7D`, `10H`. */
/** @typedef {"clubs" | "diamonds" | "hearts" | "spades"} Suit */
/** @typedef {{name: string | null, bot: string | null, open: boolean}} Occupant */

/**
 * @typedef {object} Holding
 * @property {number} seat
 * @property {number} card_count
 * @property {Card[] | null} cards Null, except in your own seat.
 * @property {number | null} passes_left
 * @property {number} hands_won
 * @property {number} points
 * @property {boolean} away
 * @property {boolean} reserved
 * @property {boolean} resigned
 */

/** @typedef {Occupant & Holding} Seat */

/**
 * @typedef {object} HouseRules
 * @property {number} hands_to_win
 * @property {string} leftover_points
 * @property {Card} opening_card
 * @property {number} voluntary_passes
 * @property {number | null} hands_to_play
 * @property {number | null} points_limit
 */

/**
 * @typedef {object} HandResult
 * @property {number} hand_number
 * @property {number} winner
 * @property {Card} last_card
 * @property {Card[][]} cards_left
 * @property {number[]} points
 */

/**
 * @typedef {object} Game A game, as one caller sees it.
 * @property {string} id
 * @property {"waiting" | "playing" | "hand_over" | "finished"} status
 * @property {number} version
 * @property {number | null} you
 * @property {HouseRules} rules
 * @property {boolean} auto_deal
 * @property {boolean} auto_pass
 * @property {number | null} turn_seconds
 * @property {number} hand_number
 * @property {number} dealer
 * @property {number | null} opener
 * @property {number | null} turn
 * @property {string | null} turn_deadline
 * @property {string | null} start_deadline
 * @property {string | null} patience_deadline
 * @property {Record<Suit, Card[]>} layout
 * @property {string[]} moves This hand's cards and passes, clockwise from `opener`.
 * @property {Seat[]} seats
 * @property {{cards: Card[], can_pass: boolean}} legal_moves
 * @property {HandResult | null} last_hand
 * @property {number | null} winner
 * @property {"play" | "resignation" | null} ended_by
 * @property {string | null} next_game_id
 * @property {string} expires_at
 */

/**
 * @typedef {object} GameEvent A field is null where it does not apply to the type.
 * @property {number} seq
 * @property {string} type
 * @property {number} hand_number
 * @property {number} seat
 * @property {Card} card
 * @property {boolean} timed_out
 * @property {Occupant} occupant
 * @property {HandResult} result
 * @property {number[] | null} dropped
 */

/**
 * @typedef {object} NewGame
 * @property {Partial<Occupant>[]} seats
 * @property {Partial<HouseRules>} [rules]
 * @property {number | null} [turn_seconds]
 * @property {number} [patience_seconds]
 * @property {boolean} [auto_pass]
 * @property {boolean} [auto_deal]
 */

/**
 * @typedef {object} HandRecord
 * @property {number} dealer
 * @property {Card[][]} cards As they were dealt.
 * @property {string[]} moves
 * @property {number | null} winner
 * @property {number[]} points
 */

/**
 * @typedef {object} GameRecord A game's finished hands. A tournament adds `faults`.
 * @property {number} format
 * @property {Partial<HouseRules>} rules
 * @property {(Occupant & {resigned?: boolean})[]} seats
 * @property {HandRecord[]} hands
 * @property {number | null} winner
 * @property {{seat: number, hand: number, move: number, cause?: string}[]} [faults]
 */

export {};
