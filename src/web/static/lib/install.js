// Installs the service worker, where the browser allows one: over HTTPS, and on the server's machine.

const SCRIPT = "worker.js";

export async function install() {
  // The page's security policy takes a script's address only from a policy of this kind.
  const policy = Reflect.get(globalThis, "trustedTypes")?.createPolicy("worker", {
    createScriptURL: () => SCRIPT,
  });
  // Without it, the console still works for as long as it stays open.
  await navigator.serviceWorker?.register(policy?.createScriptURL(SCRIPT) ?? SCRIPT).catch(() => {});
}
