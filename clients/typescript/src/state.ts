/** What a handle remembers between requests. */

import type * as api from "./generated/index.js";

/** What a host's handle shares with those that its `seat` makes. */
export class SharedState {
  /** The latest seen. There is none before the first answer. */
  version?: number;
  /** Whether the game was last seen before its first deal, when seats can still be dropped. */
  mayDrop = false;
  dropped: number[] = [];
  hasSeatHandles = false;

  constructor(public seatTokens: (string | null)[] = []) {}

  /** Take the dropped seats out. That happens once in a game, so a repeat is ignored. */
  closeUp(dropped: number[]): void {
    if (!this.dropped.length) {
      this.seatTokens = this.seatTokens.filter((_, seat) => !dropped.includes(seat));
    }
    [this.dropped, this.mayDrop] = [dropped, false];
  }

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
  #seat: number | null = null;
  /** How many seats there were when `#seat` was this handle's number. */
  #players = 0;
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

  /** The handle's seat, less any that are known to have been dropped before it since. */
  get you(): number | null {
    const seat = this.#seat;
    if (seat === null || this.#players <= this.shared.seatTokens.length) return seat;
    return seat - this.shared.dropped.filter((dropped) => dropped < seat).length;
  }

  /** Keep the handle's own view, unless it has a later one. */
  noteView(view: api.Game, knownBefore?: number): void {
    const { shared, lastView } = this;
    shared.noteVersion(view.version, knownBefore);
    const isLatest = view.version === shared.version;
    if (isLatest) shared.mayDrop = view.status === "waiting";
    if (!lastView || isLatest || view.version >= lastView.version) {
      [this.#seat, this.#players, this.lastView] = [view.you, view.seats.length, view];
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
    this.shared.hasSeatHandles = true;
    [state.#seat, state.#players] = [seat, this.shared.seatTokens.length];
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
    return (
      !seats ||
      seats.some((each) => each.seat === seat && !each.bot && !each.open && !each.reserved)
    );
  }
}
