/** Short names for the API's types. */

/** @import { api } from "../generated/client.js" */

/** @typedef {string} Card Rank, then suit: `7D`, `10H`. */
/** @typedef {keyof api.Layout} Suit */
/** @typedef {api.Occupant} Occupant */
/** @typedef {api.Seat} Seat */
/** @typedef {api.SeatChange} SeatChange */
/** @typedef {api.BotName} BotName */
/** @typedef {api.Rules} HouseRules */
/** @typedef {api.HandResult} HandResult */
/** @typedef {api.Game} Game A game, as one caller sees it. */
/** @typedef {api.NewGame} NewGame */
/** @typedef {api.HandRecord} HandRecord */

/**
 * @typedef {{[Field in keyof api.Event]: NonNullable<api.Event[Field]>}} GameEvent A field is
 *   null where it does not apply to the type, so the type is read first.
 */

/**
 * @typedef {object} GameRecord A game's finished hands, from any release or from a tournament.
 * @property {number} format
 * @property {Partial<HouseRules>} rules
 * @property {(Occupant & {resigned?: boolean})[]} seats
 * @property {HandRecord[]} hands
 * @property {number | null} winner
 * @property {{seat: number, hand: number, move: number, cause?: string}[]} [faults]
 */

export {};
