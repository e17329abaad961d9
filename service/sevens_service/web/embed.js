/** `<sevens-table>`: one game's table, in a frame, in any page that the service lets frame it. */

const SERVICE = new URL("./", import.meta.url);
const COLOURS = ["felt", "accent", "background", "card-back"].map((name) => `--sevens-${name}`);
const PROPERTIES = [...COLOURS, "--sevens-font"];
/** How long after the frame has loaded its greeting may still arrive. */
const GREETING_MS = 1000;
const RETRY_MS = 4000;

// The `i` draws nothing. It uses the custom properties, so that changing one starts a transition.
const STYLE = `
  :host { display: block; position: relative; height: min(100dvh, 44rem); }
  :host([hidden]) { display: none; }
  iframe { display: block; width: 100%; height: 100%; border: 0; border-radius: inherit; }
  i {
    position: absolute;
    border: 0 solid;
    border-color: ${COLOURS.map((name) => `var(${name}, transparent)`).join(" ")};
    font-family: var(--sevens-font, serif);
    transition: border-color 1ms, font-family 1ms;
    transition-behavior: allow-discrete;
  }`;

class SevensTable extends HTMLElement {
  static observedAttributes = ["game-id", "token", "lang", "actions", "style"];

  #frame = document.createElement("iframe");
  #connected = new AbortController();
  #hasGreeted = false;
  #silentLoads = 0;
  #timer = 0;
  #isUpdateDue = false;
  /** @type {object} */
  #messages = {};
  /** Counts the games that the page has chosen, so that late news of an earlier one is dropped. */
  #choice = 0;
  #isMovingOn = false;

  constructor() {
    super();
    const [shadow, sheet] = [this.attachShadow({ mode: "open" }), new CSSStyleSheet()];
    sheet.replaceSync(STYLE);
    shadow.adoptedStyleSheets = [sheet];
    const sensor = document.createElement("i");
    sensor.ontransitionend = () => this.#update();
    this.#frame.title = "Sevens";
    this.#frame.onload = () => this.#onLoad();
    shadow.append(sensor);

    // A page may have set the property before this module arrived.
    const early = Object.getOwnPropertyDescriptor(this, "messages");
    if (early && Reflect.deleteProperty(this, "messages")) this.messages = early.value;
  }

  /** Texts that replace the table's own, by their keys in /web/texts/en.js. */
  get messages() {
    return this.#messages;
  }

  set messages(messages) {
    this.#messages = messages ?? {};
    this.#update();
  }

  connectedCallback() {
    const { signal } = (this.#connected = new AbortController());
    addEventListener("message", (event) => this.#onMessage(event), { signal });
    const language = new MutationObserver(() => this.#update());
    language.observe(document, { attributeFilter: ["lang"], subtree: true });
    signal.onabort = () => language.disconnect();
    this.#silentLoads = 0;
    this.#load();
  }

  disconnectedCallback() {
    this.#connected.abort();
    clearTimeout(this.#timer);
    this.#frame.remove();
  }

  /**
   * @param {string} name
   * @param {string | null} before
   * @param {string | null} value
   */
  attributeChangedCallback(name, before, value) {
    if (before === value || this.#isMovingOn) return;
    if (name === "game-id" || name === "token") this.#choice++;
    this.#update();
  }

  #load() {
    this.#hasGreeted = false;
    this.#frame.remove();
    this.#frame.style.visibility = "hidden";
    this.#frame.src = new URL("#embed", SERVICE).href;
    this.shadowRoot?.append(this.#frame);
  }

  #onLoad() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#hasGreeted || this.#explainSilence(), GREETING_MS);
  }

  /** A browser does not say why a frame is empty. If the service is up both times, it refused. */
  async #explainSilence() {
    const { signal } = this.#connected;
    const answer = await fetch(import.meta.url, { cache: "no-store", signal }).catch(() => null);
    if (signal.aborted || this.#hasGreeted) return;
    if (!answer?.ok) {
      this.#silentLoads = 0;
      this.#timer = setTimeout(() => this.#load(), RETRY_MS);
      this.#fire("error", {
        code: "connection_failed",
        detail: `No answer from ${SERVICE.origin}.`,
      });
    } else if (!this.#silentLoads++) this.#load();
    else {
      const detail = `This page may not frame the table. Add ${location.origin} to SEVENS_FRAME_ANCESTORS.`;
      console.warn(detail);
      this.#fire("error", { code: "not_allowed", detail });
    }
  }

  /** @param {MessageEvent} event */
  #onMessage({ source, origin, data }) {
    if (source !== this.#frame.contentWindow || origin !== SERVICE.origin) return;
    if (data.type === "greeting") {
      this.#hasGreeted = true;
      this.#frame.style.visibility = "";
      return this.#update();
    }
    if (data.choice !== this.#choice) return;
    if (data.type === "rematch") {
      this.#isMovingOn = true;
      this.setAttribute("game-id", data.detail.game_id);
      if (data.detail.token) this.setAttribute("token", data.detail.token);
      else this.removeAttribute("token");
      this.#isMovingOn = false;
    }
    this.#fire(data.type, data.detail);
  }

  /**
   * @param {string} type
   * @param {unknown} detail
   */
  #fire(type, detail) {
    this.dispatchEvent(
      new CustomEvent(`sevens-${type}`, { detail, bubbles: true, composed: true }),
    );
  }

  /** Sends the settings once the page's script has finished, so an id goes with its own token. */
  async #update() {
    if (this.#isUpdateDue) return;
    this.#isUpdateDue = true;
    await null;
    this.#isUpdateDue = false;
    if (!this.#hasGreeted) return;
    const style = getComputedStyle(this);
    /** @type {import("./play/embedded.js").Settings} */
    const settings = {
      choice: this.#choice,
      gameId: this.getAttribute("game-id")?.trim() ?? "",
      token: this.getAttribute("token")?.trim() ?? "",
      actions: (this.getAttribute("actions") ?? "").toLowerCase().split(/[\s,]+/),
      lang: languageOf(this),
      // As JSON, since a framework may have wrapped it in a proxy, which cannot be posted.
      messages: JSON.stringify(this.#messages),
      style: PROPERTIES.map((name) => [name, style.getPropertyValue(name)]),
    };
    this.#frame.contentWindow?.postMessage(settings, SERVICE.origin);
  }
}

/**
 * @param {Element} element
 * @returns {string}
 */
function languageOf(element) {
  const root = element.getRootNode();
  const own = element.closest("[lang]:not([lang=''])")?.getAttribute("lang");
  return own ?? (root instanceof ShadowRoot ? languageOf(root.host) : "");
}

if (!customElements.get("sevens-table")) customElements.define("sevens-table", SevensTable);
