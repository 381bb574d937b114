// What a rewind would undo, and its confirmation.

import { call, Failure } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { forget, kept } from "../lib/kept.js";
import { write } from "../lib/outbox.js";
import { every } from "../lib/pace.js";
import { capital } from "../lib/words.js";
import { bound, form, input } from "../ui/controls.js";
import { bullets, dialog, trouble } from "../ui/parts.js";

/** @param {Api.RewindPreview} rewind */
export function preview({ undo, redo, learned }) {
  const steps = (/** @type {string} */ title, /** @type {Api.RewindPreview_Step[]} */ all) =>
    all.length > 0 &&
    h(
      "div",
      "",
      h("h3", "", title),
      h(
        "ol",
        "bullets",
        all.map(({ text }) => h("li", "", capital(text))),
      ),
    );
  return h(
    "div",
    "stack",
    learned.length
      ? h("div", "notice needs-fact", h("strong", "", "No rewind takes these back"), bullets(learned))
      : h("p", "notice legal", "No card has been seen and no die rolled since."),
    steps("Undo at the table, in this order", undo),
    steps("Then do again", redo),
  );
}

/**
 * A preview that keeps up with its game for as long as it is on the page.
 * @param {string} game
 * @param {string} point
 * @param {(revision: number) => void} saw Told of the revision that is on show.
 */
export function followedPreview(game, point, saw) {
  const [element, stop] = [h("div", "stack"), new AbortController()];
  /** @type {number | undefined} */
  let shown;
  const update = async () => {
    const undone = await call("Games/PreviewRewind", { game, point });
    if (undone.revision === shown) return;
    const moved = "The game has moved on. This list is new, so read it again.";
    fill(
      element,
      shown !== undefined && h("p", { class: "notice needs-judge", role: "status" }, moved),
      preview(undone),
    );
    saw((shown = undone.revision));
  };
  const ready = update().catch((error) => fill(element, trouble(error)));
  void every(2000, stop.signal, () => (element.isConnected ? update() : stop.abort()));
  return { element, ready, update };
}

/**
 * @param {string} game
 * @param {string} point The number of an event.
 * @param {{words: string, choose: () => unknown}} [instead] What to do in place of rewinding at once.
 * @param {() => unknown} [then]
 */
export async function confirmRewind(game, point, instead, then) {
  let revision = 0;
  const { element, ready, update } = followedPreview(game, point, (seen) => (revision = seen));
  const draft = kept(`rewind.${game}`, { reason: "" });
  await ready;
  dialog(`Rewind to event ${point}`, "sheet", (close) => {
    const rewind = async () => {
      await write("Games/Rewind", { game, point, ...draft.value, guard: { revision } }).catch(
        async (error) => {
          if (error.kind !== "STALE") throw error;
          await update();
          throw new Failure({
            kind: "STALE",
            message: "someone has just moved; read the list, and tap again",
          });
        },
      );
      forget(draft.key);
      close();
      then?.();
    };
    return [
      element,
      instead
        ? form(instead.words, instead.choose)
        : form(
            "Rewind",
            rewind,
            input("Why, as the players will read it", bound(draft, "reason"), { required: true }),
          ),
    ];
  });
}
