// A draft ruling: whether its examples hold, and what it would change.

import { remember } from "../lib/address.js";
import { call, stream } from "../lib/api.js";
import { fill, h, reveal } from "../lib/dom.js";
import { kept } from "../lib/kept.js";
import { currentRuleset } from "../lib/session.js";
import { counted, link, ruleName, slug, spoken } from "../lib/words.js";
import { bound, form, input, region } from "../ui/controls.js";
import { textOrFile } from "../ui/files.js";
import { fold, heading, panel, pill, trouble } from "../ui/parts.js";
import { changes } from "./editions.js";
import { runRegression } from "./regression.js";
import { rulingsNav } from "./rulings.js";

const NAME = "draft";
const FILE = "your draft.toml";

/**
 * @param {Api.RulingTest} test
 * @param {string} text The draft.
 */
function result({ outcome, detail, file, line, id }, text) {
  const tone = ["OUTCOME_FAILED", "OUTCOME_FAULTY"].includes(outcome) ? "illegal" : "needs-fact";
  const isOwn = file.endsWith(FILE);
  const where = isOwn
    ? `${line ? `Line ${line} of` : "In"} your draft`
    : id && ["In the ruling ", h("a", { href: link(["rulings", id]) }, ruleName(id))];
  const quoted = isOwn && text.split("\n")[line - 1];
  return h(
    "div",
    "",
    h("p", "", pill(spoken(slug(outcome)), tone), " ", h("strong", "", where)),
    h("p", "prose", detail),
    quoted && h("pre", "code", quoted),
  );
}

/** @param {import("../main.js").Visit} visit */
export async function draftPage({ query, signal }) {
  const typed = kept("draft", { text: "" });
  const report = h("div", "stack");
  const skeleton = async (/** @type {string} */ id) => (await call("Rulings/NewRuling", { id })).text;
  const usualId = `${currentRuleset()?.name}.new-ruling`;
  const blank = typed.value.text ? "" : await skeleton(usualId).catch(() => "");
  const test = async (/** @type {string} */ text) => {
    const draft = { name: NAME, files: [{ name: FILE, text }] };
    const tests = [];
    for await (const one of stream("Rulings/TestRulings", { draft }, signal)) tests.push(one);
    const others = tests.filter(({ outcome }) => outcome !== "OUTCOME_PASSED");
    const passed = h(
      "p",
      "",
      pill("Passed", "legal"),
      ` ${counted(tests.length - others.length, "example")}, its own and other rulings'`,
    );
    fill(
      report,
      panel(
        "Examples",
        others.map((one) => result(one, text)),
        others.length < tests.length && passed,
      ),
    );
    reveal(report);
    if (tests.some(({ outcome }) => outcome === "OUTCOME_FAULTY")) return;
    const place = h("div");
    const difference = await call("Rulings/DiffEditions", { from: "latest", to: NAME, drafts: [draft] });
    report.append(place, h("div", "stack", changes(difference)));
    reveal(report);
    await runRegression(place, { from: "latest", to: NAME, drafts: [draft] });
  };
  const run = () => {
    typed.set({ text: typed.value.text || blank });
    remember({ report: "yes" });
    fill(report, h("progress", { "aria-label": "Testing the draft" }));
    return test(typed.value.text).catch((error) => (fill(report, trouble(error)), reveal(report)));
  };
  if (query.has("report") && typed.value.text) void run();
  const editor = region((redraw) => {
    const id = { value: usualId, set: (/** @type {string} */ value) => (id.value = value) };
    const begin = async () => {
      const text = await skeleton(id.value.trim());
      if (typed.value.text && !confirm("Replace the draft that is here?")) return;
      typed.set({ text });
      redraw();
    };
    return [
      form(
        "Test it, and see what it changes",
        run,
        textOrFile("Your draft", { ...bound(typed, "text"), value: typed.value.text || blank }, { rows: 14 }),
      ),
      fold(
        "Begin another",
        form(
          "Begin it",
          begin,
          input("A new ruling's id, or that of one to revise", id, { required: true, autocapitalize: "off" }),
        ),
      ),
    ];
  });
  return [
    heading("Rulings"),
    rulingsNav("draft"),
    h(
      "div",
      "columns",
      h("section", "panel stack", h("p", "faint", "Nothing is published or stored from here."), editor),
      report,
    ),
  ];
}
