// What a page shows is in its address, so that a reload, Back and a shared link return to it.

/**
 * Changes the address's query, and not the page. An empty value is left out.
 * @param {Record<string, string | undefined>} change
 */
export function remember(change) {
  const [path, query] = location.hash.split("?");
  const given = new URLSearchParams(query);
  for (const [name, value] of Object.entries(change)) {
    if (value) given.set(name, value);
    else given.delete(name);
  }
  try {
    history.replaceState(null, "", `${path}${String(given) && `?${given}`}`);
  } catch {
    // Safari refuses when a slider is dragged for long. The next change catches up.
  }
}
