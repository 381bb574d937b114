// Stored games: beginning them, playing them, and asking about them while they move.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open, serve } from "./harness.js";

const SKIRMISH = `[Game "sdza"]
[Table "4"]
clock turn=1 segment=activations priority=red
put red field Ranger vg=6
put red field Scout vg=5
put blue field Sentry vg=5
put red carried Rifle on=Ranger grade=3 kind=rifle
`;

/** The field for a line of notation. @param {import("./harness.js").User} user */
const line = ({ page }) => page.getByRole("textbox", { name: "Line" });

test("a judge brings a record in, allows a refused move, and signs in a player, who plays", async (t) => {
  const gavel = await serve(t);
  const judge = await open(gavel.signInLink("judge", "Floor judge"), "phone");
  await judge.tap(/^Games$/);
  await judge.tap("New game");
  await judge.tap("From a record");
  await judge.fill("The record", SKIRMISH);
  await judge.tap("Bring it in");
  await judge.unfold("Sign a player in");
  await judge.fill("The player's name", "Ann");
  await judge.tap("Make a sign-in card");
  const player = await open(await judge.page.locator(".pass code").innerText(), "phone");
  await judge.check("player-card");

  await player.sees("You play red");
  await player.tap(/^Play$/);
  await player.tap("Red: activate Ranger");
  await player.tap("Enter it in the game");
  await player.sees("Entered. Red: activate Ranger");
  await player.check("player");

  await judge.tap(/^Timeline$/);
  await judge.sees("activates Ranger", ".timeline");
  await judge.page.getByRole("radio", { name: "Ask" }).click();
  await judge.unfold("Type a line");
  await line(judge).fill("red activate Scout");
  await judge.tap("Ask this line");
  await judge.verdict("Illegal");
  await judge.tap("Enter it all the same");
  await judge.fill("Why it is allowed", "Both agreed.");
  await judge.check("allow");
  await judge.tap("Allow it");
  await judge.lacks("The last move was refused");
  const game = /games\/(\w+)/.exec(judge.page.url())?.[1] ?? "";
  const lines = gavel.run(["log", game]).filter(({ cause }) => !cause);
  assert.deepEqual(
    lines.slice(-3).map(({ kind, actor }) => `${kind} ${actor}`),
    [`move Ann (${game})`, "refused Floor judge", "allow Floor judge"],
  );
});

test("a game is started empty, or dealt from two decks", async (t) => {
  const gavel = await serve(t);
  gavel.run(["tournament", "create", "trek1e", "Cup"]);
  const judge = await open(`${gavel.url}/#/new-game`, "phone");
  await judge.tap("From two decks");
  await judge.fill("Table", "8");
  for (const seat of ["A", "B"]) await judge.fill(`${seat}'s deck`, "2 Tomalak\n1 Varel\n1 Covert Rescue\n");
  await judge.tap("Deal and start");
  await judge.sees("Illegal");
  await judge.check("deal");
  await judge.tap("Start the game all the same");
  await judge.sees("Table 8", "h1");

  await judge.go("#/new-game");
  await judge.tap("Shattered Spheres");
  await judge.fill("seats' names", "Aster Boreal");
  await judge.tap("Start the game");
  await judge.sees("Boreal", ".pane-table");
  assert.equal(gavel.run(["games", "--tournament", "Cup"]).length, 1);
});

test("a supposed fact is not written, and a move by someone else wipes nothing", async (t) => {
  const gavel = await serve(t);
  const [{ game }] = gavel.run(["import", "-"], `${SKIRMISH}red activate Ranger\n`);
  const length = () => gavel.run(["log", game]).length;
  const before = length();
  const judge = await open(`${gavel.url}/#/games/${game}`, "desktop");
  const suppose = async () => {
    await judge.unfold("Type a line");
    await line(judge).fill("red fire Rifle target=Sentry");
    await judge.tap("Ask this line");
    await judge.verdict("Needs a fact");
    await judge.page.locator(".needs").getByRole("radio").first().click();
    await judge.tap("Ask again");
    await judge.sees("not in the game's log");
  };
  await suppose();
  await judge.check("supposing");
  assert.equal(length(), before);

  await line(judge).fill("half typed");
  gavel.run(["submit", game, "red done"]);
  await judge.sees("The game has moved on since this answer");
  assert.equal(await line(judge).inputValue(), "half typed");
  await judge.lacks("Enter these facts");

  await judge.page.getByRole("button", { name: /activates Ranger/ }).click();
  await judge.sees("After event");
  await judge.page.reload();
  await judge.sees("After event");
  await suppose();
  await judge.tap("Rewind to here");
  await judge.fill("Why, as the players", "Too soon.");
  gavel.run(["submit", game, "blue activate Sentry"]);
  await judge.sees("This list is new", "dialog");
  await judge.sees("activates Sentry", "dialog");
  await judge.tap(/^Rewind$/);
  await judge.sees("Abandoned by a rewind");
});

test("the timeline has every roll, and a rewind counts every destiny", async (t) => {
  const gavel = await serve(t);
  const judge = await open(`${gavel.url}/#/games/the-vega-affair`, "desktop");
  await judge.sees("Turn 1", ".timeline");
  const shut = judge.page.locator(".timeline details:not([open]) > summary");
  while (await shut.count()) await shut.first().click();
  const listed = (await judge.page.locator(".event .seq").allInnerTexts()).map(Number);
  const results = gavel.run(["log", "the-vega-affair"]).filter(({ cause, text }) => cause && text);
  assert.ok(results.some(({ text }) => /roll/i.test(text)));
  assert.deepEqual(
    results.filter(({ seq }) => !listed.includes(seq)),
    [],
  );

  const record = readFileSync(
    join(import.meta.dirname, "../../rulings/swccg/demo/paying-for-a-battle.gavel"),
    "utf8",
  );
  const [{ learned }] = gavel.run(["rewind", "paying-for-a-battle", "2", "--reason", "x", "--preview"]);
  assert.equal(
    learned.filter((/** @type {string} */ own) => own.includes("chance destiny")).length,
    record.match(/^chance destiny/gm)?.length,
  );
});

test("seven tabs follow a game, and its seeds are not named to the players", async (t) => {
  const gavel = await serve(t);
  const table = '[Game "trek1e"]\nput A spaceline "Covert Rescue"\nput B under Chalnoth at="Covert Rescue"';
  const [{ game }] = gavel.run(["import", "-"], table);
  const judge = await open(`${gavel.url}/#/games/${game}`, "phone");
  for (let count = 0; count < 6; count++) {
    const tab = await judge.page.context().newPage();
    await tab.goto(judge.page.url());
    await tab.getByText("Covert Rescue").first().waitFor();
  }
  await judge.page.bringToFront();
  gavel.run(["submit", game, 'put A table "Red Alert!"']);
  await judge.sees("Red Alert!", ".pane-table");
  assert.doesNotMatch(await judge.page.locator("main").innerText(), /Chalnoth/);
  await judge.check("seeds");
  await judge.tap("Show the players this table");
  await judge.sees("1 face down", "dialog");
  assert.doesNotMatch((await judge.page.locator("dialog").textContent()) ?? "", /Chalnoth/);
  await judge.check("public-table");
});
