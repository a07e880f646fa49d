// Asks the console for fragments. They are escaped where they are rendered; no script here builds markup.

export const $ = (id) => document.getElementById(id);
export const { connection, csrf } = $("workspace").dataset;

// The response's text. A refusal is thrown as an Error with its `status`.
async function send(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The console cannot be reached.");
  });
  if (response.status === 401) location.assign(`/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`);
  const text = await response.text();
  if (!response.ok) throw Object.assign(new Error(text), { status: response.status });
  return text;
}

export const get = (path, fields = {}) => send(`${path}?${new URLSearchParams({ connection, ...fields })}`);
export const post = (path, fields) => send(path, { method: "POST", body: new URLSearchParams({ connection, csrf, ...fields }) });

export function complain(element, error) {
  element.replaceChildren(Object.assign(document.createElement("div"), { className: "notice bad", textContent: error.message }));
}

const awaited = new WeakMap();

// Puts a coming fragment in an element, unless a later one has been asked for by then. Says whether it did.
export async function fill(element, coming) {
  awaited.set(element, coming);
  element.ariaBusy = "true";
  const [{ value, reason }] = await Promise.allSettled([coming]);
  if (awaited.get(element) !== coming) return false;
  element.ariaBusy = null;
  if (reason) complain(element, reason);
  else element.innerHTML = value;
  return true;
}

export function announce(text) {
  $("announcer").textContent = text;
}
