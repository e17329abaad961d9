/** The form for a table of your own: seats, house rules and the clock. */

import { savedName, saveName } from "../client/storage.js";
import { startGame } from "../play/create.js";
import { duration, t } from "../texts/texts.js";
import { drawCard } from "./card.js";
import { find, fromTemplate, html, whileBusy } from "./dom.js";
import { report } from "./notices.js";
import { showScreen } from "./screens.js";
import { botName, BOTS } from "./words.js";

/** The rules that can end a game. The form offers one at a time. */
const ENDS = ["hands_to_win", "hands_to_play", "points_limit"];
const CLOCKS = [10, 30, 60, 300, 3600, 86_400];

export function showSetup() {
  const screen = fromTemplate("setup");
  const form = find("form", screen);
  form.player.value = savedName() ?? "";
  find(".seat-choices", form).append(...[1, 2, 3, 4, 5].map(seatChoice));
  form.turn_seconds.append(...CLOCKS.map((seconds) => new Option(duration(seconds), `${seconds}`)));
  for (const seven of form.opening_card) seven.after(drawCard(seven.value));

  form.oninput = () => keepConsistent(form);
  form.onsubmit = (event) => {
    event.preventDefault();
    saveName(form.player.value.trim() || null);
    whileBusy(find(".primary", form), () => startGame(chosenGame(form)).catch(report));
  };
  keepConsistent(form);
  showScreen(screen, t("setup.title"));
}

/** @param {number} seat */
function seatChoice(seat) {
  const bots = BOTS.map((bot) => new Option(botName(bot), bot));
  const select = html(
    "select",
    { name: "seat", id: `seat-${seat}` },
    new Option(t("setup.friend"), "open"),
    ...bots,
  );
  select.value = seat === 1 ? "open" : "heuristic";
  return html(
    "div",
    { class: "field" },
    html("label", { for: select.id }, t("setup.seat", { seat: seat + 1 })),
    select,
  );
}

/** @param {HTMLFormElement} form */
function keepConsistent(form) {
  [...form.seat].forEach((select, place) => {
    select.disabled = select.parentElement.hidden = place + 1 >= Number(form.players.value);
  });
  for (const end of ENDS) {
    form[end].disabled = form[end].parentElement.hidden = end !== form.end.value;
  }
  const scoresNothing = form.leftover_points.options[0];
  scoresNothing.disabled = form.end.value !== "hands_to_win";
  if (scoresNothing.disabled && scoresNothing.selected) form.leftover_points.value = "pips";
  // Automatic passes would give away every pass that is a bluff.
  form.auto_pass.disabled = Number(form.voluntary_passes.value) > 0;
}

/**
 * @param {HTMLFormElement} form
 * @returns {import("../client/types.js").NewGame}
 */
function chosenGame(form) {
  const fields = new FormData(form);
  const others = fields.getAll("seat").map((choice) => BOTS.find((bot) => bot === choice));
  return {
    seats: [{ name: savedName() }, ...others.map((bot) => (bot ? { bot } : { open: true }))],
    rules: {
      [form.end.value]: Number(fields.get(form.end.value)),
      leftover_points: form.leftover_points.value,
      opening_card: String(fields.get("opening_card")),
      voluntary_passes: Number(fields.get("voluntary_passes")),
    },
    turn_seconds: Number(fields.get("turn_seconds")) || null,
    auto_pass: fields.has("auto_pass"),
  };
}
