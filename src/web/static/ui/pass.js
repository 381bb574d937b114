// Sign-in cards. Only the newest is on the screen, so that nobody's camera catches another's.

import { fill, h, reveal } from "../lib/dom.js";
import { kept } from "../lib/kept.js";
import { joined, slug, spoken } from "../lib/words.js";
import { bound, button, input } from "./controls.js";

/** Where the cards that are made here lead. */
export const server = kept("server", { url: location.origin + location.pathname.replace(/\/$/, "") });

export const serverField = () =>
  input("The address at which phones reach this server", bound(server, "url"), {
    type: "url",
    required: true,
  });

/** @type {(made: Api.CreateTokenResponse, isShown: boolean) => HTMLElement} */
function card({ token: holder, link: address, qrSvg }, isShown) {
  return h(
    "div",
    isShown ? "pass" : "pass print-only",
    h("img", {
      src: `data:image/svg+xml,${encodeURIComponent(qrSvg)}`,
      alt: `QR code that signs ${holder?.name} in`,
    }),
    h(
      "div",
      "",
      h("h3", "", holder?.name),
      h("p", "", joined(spoken(slug(holder?.role ?? "")), holder?.seat)),
      h("code", "", address),
    ),
  );
}

export function signInCards() {
  const element = h("div", "stack");
  /** @type {Api.CreateTokenResponse[]} */
  const all = [];
  const show = (/** @type {Api.CreateTokenResponse} */ shown) => {
    const others = all.filter((own) => own !== shown);
    fill(
      element,
      all.map((own) => card(own, own === shown)),
      h(
        "p",
        "faint",
        "Each is shown only until you leave this page, and signs in the first browser to open it.",
      ),
      h(
        "div",
        "buttons",
        button(others.length ? `Print all ${all.length}` : "Print", () => print()),
        others.map((own) => button(`Show ${own.token?.name}'s`, () => show(own), "quiet")),
      ),
    );
    reveal(element);
  };
  return { element, add: (/** @type {Api.CreateTokenResponse} */ made) => (all.push(made), show(made)) };
}
