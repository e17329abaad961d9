/** The time left for the seat on turn, as a ring and a number on its avatar. */

import { secondsUntil } from "../client/server-clock.js";
import { roughly, t } from "../texts/texts.js";
import { html, setText, setVariables } from "./dom.js";

const TICK_MS = 200;
const URGENT_SECONDS = 5;

export class TurnClock {
  #digits = html("b");
  #element = html("span", { class: "clock", role: "timer" }, this.#digits);
  #timer = 0;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    signal.addEventListener("abort", () => this.stop());
  }

  /**
   * @param {HTMLElement} avatar
   * @param {string} deadline
   * @param {number} turnSeconds
   */
  start(avatar, deadline, turnSeconds) {
    const tick = () => {
      const left = Math.min(Math.max(secondsUntil(deadline), 0), turnSeconds);
      setVariables(this.#element, { left: left / turnSeconds });
      setText(this.#digits, digits(left));
      this.#element.classList.toggle("urgent", left <= URGENT_SECONDS);
    };
    this.stop();
    tick();
    this.#timer = setInterval(tick, TICK_MS);
    avatar.append(this.#element);
  }

  stop() {
    clearInterval(this.#timer);
    this.#element.remove();
  }
}

/** @param {number} seconds */
function digits(seconds) {
  const [count, unit] = roughly(seconds);
  return t(`clock.${unit}`, { count });
}
