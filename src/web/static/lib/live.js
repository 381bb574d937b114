// Parts of a page that are drawn again only when what they show has changed. So news from the server
// leaves alone whatever is being read or typed.

import { fill, h } from "./dom.js";

/** @type {WeakMap<Element, () => void>} */
const updates = new WeakMap();

/**
 * @param {() => unknown} facts All that it shows, as something that JSON can hold.
 * @param {() => import("./dom.js").Child} draw
 * @param {string} [style]
 */
export function live(facts, draw, style = "stack") {
  const place = h("div", { class: style, "data-live": true });
  /** @type {string | undefined} */
  let shown;
  const update = () => {
    const now = JSON.stringify([facts()]);
    if (now === shown) return;
    shown = now;
    fill(place, draw());
  };
  updates.set(place, update);
  update();
  return place;
}

/** Brings every such part of the page up to date. */
export function refresh() {
  for (const place of document.querySelectorAll("[data-live]")) if (place.isConnected) updates.get(place)?.();
}
