// Earlier rulings on the same cards or rules.

import { call, isPassing } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { joined, link, place } from "../lib/words.js";
import { later, panel, pill, rows, verdictPill } from "../ui/parts.js";

/**
 * Empty when there are none.
 * @param {Api.Loose<Api.ListPrecedentsRequest>} subject
 * @param {string} own The call in hand, which is no precedent for itself.
 */
export function precedents(subject, own) {
  return later(async () => {
    const listed = await call("Disputes/ListPrecedents", subject).catch((error) =>
      isPassing(error) ? { precedents: [] } : Promise.reject(error),
    );
    const found = listed.precedents.filter(({ dispute }) => dispute?.dispute !== own);
    const row = (/** @type {Api.Precedent} */ { dispute, shared, disagreesWith }) => ({
      href: link(["calls", dispute?.dispute ?? ""]),
      title: dispute?.decision?.text,
      under: joined(shared.join(", "), place(dispute?.details), dispute?.ruledBy),
      beside: h(
        "span",
        "beside",
        dispute?.decision && verdictPill(dispute.decision.finding),
        disagreesWith.length > 0 && pill("Disagrees", "needs-fact"),
      ),
    });
    const split = found.some(({ disagreesWith }) => disagreesWith.length);
    return (
      found.length > 0 &&
      panel(
        "Precedents",
        split && h("p", "notice needs-fact", "Judges have ruled both ways on this. Ask the head judge."),
        rows(found.map(row)),
      )
    );
  });
}
