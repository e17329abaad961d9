/** What a handle remembers between requests. */

import type * as api from "./generated/index.js";

/** What a host's handle shares with those that its `seat` makes. */
export class SharedState {
  /** The latest seen. There is none before the first answer. */
  version?: number;

  constructor(public seatTokens: (string | null)[] = []) {}

  /**
   * Answers can overtake each other, so a lower version is ignored, with one exception. If it is
   * below what was known before its request was sent, the store has lost writes.
   */
  noteVersion(version: number, knownBefore = 0): void {
    if (version > (this.version ?? -1) || version < knownBefore) this.version = version;
  }
}

/** What is one handle's own. */
export class HandleState {
  you: number | null = null;
  lastView: api.Game | null = null;
  /** False for a handle that `seat` made. */
  isRoot = true;
  /** Set where this is a seat's handle that lacks the seat's own token. */
  hostToken: string | null = null;
  wasGivenTokens: boolean;

  constructor(
    public token: string | null,
    readonly shared = new SharedState(),
  ) {
    this.wasGivenTokens = shared.seatTokens.length > 0;
  }

  /** Keep the handle's own view, unless it has a later one. */
  noteView(view: api.Game, knownBefore?: number): void {
    const { shared, lastView } = this;
    shared.noteVersion(view.version, knownBefore);
    if (!lastView || view.version >= Math.min(lastView.version, shared.version ?? 0)) {
      [this.you, this.lastView] = [view.you, view];
    }
    if (!shared.seatTokens.length) shared.seatTokens = view.seats.map(() => null);
  }

  /** The state of a handle that the host makes for a seat. */
  forSeat(seat: number): HandleState {
    const token = (this.isRoot && this.shared.seatTokens[seat]) || null;
    if (!token && !this.#canActFor(seat)) {
      throw new RangeError(`This handle has no token for seat ${seat}.`);
    }
    const state = new HandleState(token, this.shared);
    state.you = seat;
    state.isRoot = false;
    state.hostToken = token ? null : this.token;
    return state;
  }

  /** The token, for a request that the host cannot make in a seat's place. */
  ownToken(): string | null {
    if (!this.hostToken) return this.token;
    throw new RangeError(`This needs seat ${this.you}'s own token. Use the host's handle.`);
  }

  #canActFor(seat: number): boolean {
    if (!this.token || this.you !== null || this.wasGivenTokens) return false;
    const seats = this.lastView?.seats;
    return !seats || seats.some((each) => each.seat === seat && !each.bot && !each.open);
  }
}
