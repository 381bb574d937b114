// The API's values, for people.

/**
 * `STATE_AWAITING_LEAVE` as `awaiting-leave`.
 * @param {string} value
 */
export const slug = (value) =>
  value
    .replace(/^[A-Z]+_/, "")
    .toLowerCase()
    .replaceAll("_", "-");

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * `game-loss` as `Game loss`.
 * @param {string} name
 */
export const spoken = (name) => capital(name.replaceAll("-", " "));

/** @type {Record<Api.Verdict, string>} */
export const VERDICTS = {
  VERDICT_UNSPECIFIED: "",
  VERDICT_LEGAL: "Legal",
  VERDICT_ILLEGAL: "Illegal",
  VERDICT_NEEDS_FACT: "Needs a fact",
  VERDICT_NEEDS_JUDGE: "Needs a judge",
};

/** @param {number} seconds */
export const clock = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** @param {string | undefined} time */
export const timeOfDay = (time) =>
  time ? new Date(time).toLocaleTimeString([], { timeStyle: "short" }) : "";

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** @param {(string | false | undefined | 0)[]} parts */
export const joined = (...parts) => parts.filter(Boolean).join(" · ");

/**
 * @param {Api.Fact[]} facts
 * @param {string} name
 */
export const fact = (facts, name) => facts.find((own) => own.name.toLowerCase() === name)?.value;

/** @param {{table?: string, round?: string} | undefined} where */
export const place = (where) =>
  joined(where?.table && `Table ${where.table}`, where?.round && `Round ${where.round}`);

/**
 * A ruling's id as a heading.
 * @param {string} id
 */
export const ruleName = (id) => spoken(id.split(".").slice(1).join(": ") || id);

/**
 * An address within the console.
 * @param {string[]} path
 * @param {Record<string, string | undefined>} [query]
 */
export function link(path, query = {}) {
  const given = new URLSearchParams(
    Object.entries(query).flatMap(([key, value]) => (value ? [[key, value]] : [])),
  );
  return `#/${path.map(encodeURIComponent).join("/")}${String(given) && `?${given}`}`;
}

/**
 * What a table awaits, without the notation for supplying it.
 * @param {string} text
 */
export const prompt = (text) => capital(text.replace(/: `[^`]*`\.$/, ".").replaceAll("`", ""));

/**
 * `latest` names an edition only on the day that a game takes it.
 * @param {string} name
 * @param {string | undefined} since When the game took it.
 */
export function editionWords(name, since) {
  if (!name.startsWith("latest")) return `the edition ${name}`;
  const day = since && new Date(since).toLocaleDateString([], { dateStyle: "medium" });
  const house = name.slice("latest+".length);
  return (
    (day ? `the rules as they stood on ${day}` : "today's rules") + (house && `, with those of ${house}`)
  );
}
