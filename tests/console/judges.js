// Several judges, their tournament and its players.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, serve } from "./harness.js";

/**
 * A tournament with a call on Ann and Ben, which a judge has open at one of its steps.
 * @param {import("node:test").TestContext} t
 * @param {string} step
 * @param {string[]} [players]
 */
async function atCall(t, step, players = ["Ann", "Ben"]) {
  const gavel = await serve(t);
  gavel.run(["tournament", "create", "sdza", "Cup"]);
  const named = players.flatMap((name) => ["--player", name]);
  const [{ dispute }] = gavel.run(["dispute", "open", "--tournament", "Cup", ...named]);
  const join = async (/** @type {string} */ role, /** @type {string} */ name) => {
    const user = await open(gavel.signInLink(role, name), "phone");
    await user.sees("Quick question");
    await user.go(`#/calls/${dispute}?step=${step}`);
    await user.sees(`call ${dispute}`);
    return user;
  };
  const stored = () => gavel.run(["dispute", "show", dispute])[0];
  const warn = () => {
    const [other] = gavel.run(["dispute", "open", "--tournament", "Cup"]);
    gavel.run(["dispute", "rule", other.dispute, "Late.", "--penalty", "Ann:tardiness"]);
  };
  return { gavel, dispute, join, stored, warn, judge: await join("judge", "Floor judge") };
}

test("two judges on one call keep each other's details, and their own typing", async (t) => {
  const { judge, join, stored } = await atCall(t, "details", []);
  const other = await join("judge", "Other judge");
  await judge.offline(true);
  await judge.fill("What it is about", "A missed pass");
  await judge.tap("Save details");
  await judge.fill("The ruling", "Half a");
  await other.fill("First player", "Ann");
  await other.fill("Second player", "Ben");
  await other.fill("Table", "9");
  await other.tap("Save details");
  await other.sent();
  await judge.offline(false);
  await judge.sees("Ann v Ben", ".heading");
  await judge.page.keyboard.type(" ruling.");
  await judge.holds("The ruling", "Half a ruling.");
  const { players, summary, table } = stored().details;
  assert.deepEqual([players.names, summary, table], [["Ann", "Ben"], "A missed pass", "9"]);

  await other.fill("The ruling", "Play on.");
  await other.tap("Make the ruling");
  await judge.sees("Other judge ruled first");
  await judge.sees("Half a ruling.");
  await judge.check("overtaken");
});

for (const offline of [false, true]) {
  test(`no penalty is stored but the one on the form${offline ? ", even offline" : ""}`, async (t) => {
    const { judge, stored, warn } = await atCall(t, "rule");
    await judge.fill("The ruling", "Ann was late.");
    await judge.field("Infraction").selectOption("tardiness");
    assert.equal(await judge.field("Penalty").locator(":checked").innerText(), "Warning (by policy)");
    await judge.offline(offline);
    warn();
    await judge.tap("Make the ruling");
    await judge.offline(false);
    await judge.sees("now calls for");
    if (await judge.page.locator(".stranded").count()) await judge.tap(/^Edit$/);
    assert.equal(stored().state, "open");
    await judge.sees("The policy now calls for game loss", ".player");
    await judge.check("policy-changed");
    await judge.tap(offline ? "Keep warning" : "Give game loss");
    await judge.tap("Make the ruling");
    await judge.sent();
    const { ruled, proposed } = stored().events.at(-1);
    assert.equal(
      (offline ? ruled : proposed).decision.sanctions[0].penalty,
      offline ? "warning" : "game-loss",
    );
  });
}

test("a penalty follows a name that is corrected while, and after, it is given", async (t) => {
  const { gavel, judge } = await atCall(t, "rule");
  const correct = async (/** @type {string} */ name) => {
    await judge.tap("Table and players");
    await judge.fill("First player", name);
    await judge.tap("Save details");
  };
  await judge.fill("The ruling", "She was late.");
  await judge.field("Infraction").selectOption("tardiness");
  await correct("Anne");
  await judge.holds("Infraction", "tardiness");
  await judge.tap("Make the ruling");
  await judge.sees("Ruled", ".heading");
  await judge.fill("First player", "Joanne Lee");
  await judge.tap("Save details");
  await judge.sees("Joanne Lee: Warning for tardiness");
  await judge.sent();
  const [{ players }] = gavel.run(["report", "--tournament", "Cup"]);
  assert.deepEqual([players.length, players[0].name], [1, "Joanne Lee"]);
});

test("a typed ruling outlasts a closing and a refusal of leave, and its extension follows the timer", async (t) => {
  const { gavel, dispute, judge, stored } = await atCall(t, "rule");
  await judge.fill("The ruling", "The deck is illegal.");
  await judge.field("Infraction").selectOption("deck-problem");
  await judge.tap("Close without a ruling");
  await judge.check("close");
  await judge.tap("Keep it open");
  await judge.tap("Make the ruling");
  await judge.sent();
  gavel.run(["dispute", "refuse", dispute, "Count it again."]);
  await judge.sees("Count it again.", ".notice");
  await judge.holds("The ruling", "The deck is illegal.");
  await judge.holds("Penalty", "game-loss");

  await judge.holds("Extension", "0");
  await judge.offline(true);
  await judge.page.clock.setSystemTime(Date.now() + 125_000);
  await judge.sees(/^2:\d\d$/, "form");
  await judge.field("Penalty").selectOption("warning");
  await judge.tap("Make the ruling");
  await judge.offline(false);
  await judge.sent();
  assert.equal(stored().decision.extension_minutes, 3);
});

test("a call is in the tournament, whenever that was made", async (t) => {
  const gavel = await serve(t);
  const judge = await open(gavel.signInLink("judge", "Early judge"), "phone");
  await judge.sees("Quick question");
  gavel.run(["tournament", "create", "sdza", "Cup"]);
  await judge.tap("New call");
  await judge.sees("Cup", ".heading");
  await judge.fill("What they say", "Something.");
  gavel.run(["tournament", "create", "sdza", "Side event"]);
  await judge.tap("New call");
  await judge.sees("Side event has been added. This call is in Cup.");

  const late = await open(gavel.signInLink("judge", "Late judge"), "phone");
  await late.tap("New call");
  await late.tap(/^Rule$/);
  await late.fill("The ruling", "Play on.");
  await late.tap("Make the ruling");
  await late.sees("first say, at the top");
  await late.check("which-tournament");
  await late.tap("Side event");
  await late.tap("Make the ruling");
  await Promise.all([judge.sent(), late.sent()]);
  assert.deepEqual(
    gavel.run(["dispute", "list"]).map(({ details }) => details.tournament),
    ["Cup", "Cup", "Side event"],
  );
});

test("the head judge keeps the roster, and long names break no page", async (t) => {
  const LONG = "Wolfeschlegelsteinhausen".repeat(8);
  const { gavel, dispute, join, warn } = await atCall(t, "hear", [LONG, "Ben"]);
  warn();
  const head = await join("head-judge", LONG.slice(0, 90));
  await head.go("#/roster");
  await head.unfold("From a spreadsheet");
  const buffer = Buffer.from(`name;id\r\nZoë Park;1\r\n${LONG};2\r\n`, "latin1");
  await head.field("Open a file").setInputFiles({ name: "players.csv", mimeType: "text/csv", buffer });
  await head.page.waitForFunction(() => document.querySelector("textarea")?.value);
  await head.tap("Bring the list in");
  await head.sees("Zoë Park", ".rows");
  await head.unfold("Type in players");
  await head.fill("Names, one on each line", "Ann Lee\nBen Ode");
  await head.tap("Add these players");
  await head.sees("4 players");
  await head.unfold("Type in a table");
  const typed = { Table: "2", "First player": "ann lee", "Second player": "zoe park" };
  for (const [label, text] of Object.entries(typed)) await head.fill(label, text);
  await head.page.getByLabel("Round", { exact: true }).fill("1");
  await head.tap("Seat them");
  await head.sees("Ann Lee v Zoë Park");
  await head.check("roster");
  await head.field("“Ann” is").selectOption("Ann Lee");
  await head.tap("Count it as theirs");
  await head.sees("also Ann");
  assert.equal(gavel.run(["report", "--tournament", "Cup"])[0].players[0].name, "Ann Lee");

  gavel.run(["dispute", "describe", dispute, "--summary", LONG, "--table", LONG]);
  gavel.run(["dispute", "rule", dispute, "Slow.", "--penalty", `${LONG}:slow-play`, "--extension", "2"]);
  for (const page of [`calls/${dispute}`, "calls", "report"]) {
    await head.go(`#/${page}`);
    await head.sees("Ruled");
    await head.check(`long-${page.slice(0, 6).replace("/", "-one")}`);
  }
  const [{ file }] = gavel.run(["report", "--tournament", "Cup", "--format", "html"]);
  const sheet = await head.page.context().newPage();
  await sheet.setViewportSize({ width: 680, height: 900 });
  await sheet.emulateMedia({ media: "print" });
  await sheet.setContent(file.text.replace('name="viewport"', ""));
  const [ruling, table] = [sheet.getByRole("columnheader", { name: "Ruling" }), sheet.locator(".calls")];
  const [own, whole] = [await ruling.boundingBox(), await table.boundingBox()];
  assert.ok(own && whole && own.width > whole.width / 3 && whole.width <= 980);
});
