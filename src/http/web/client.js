// Requests to the service. Addresses are relative, so a proxy may serve it below any path.

/** The service said no. `message` is "" where the answer was not its own, but a proxy's. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** A browser may forbid storage; a value then lasts until the page is left. */
export function remembered(storage, key) {
  let value = null;
  try {
    value = window[storage].getItem(key);
  } catch {
    // Nothing is remembered.
  }
  return {
    get: () => value,
    set(changed) {
      value = changed;
      try {
        window[storage].setItem(key, changed);
      } catch {
        // The variable has it.
      }
    },
  };
}

export const token = remembered("sessionStorage", "errkb-token");

// The one door through which text becomes markup. Only what errkb rendered and escaped passes it.
const rendered = window.trustedTypes?.createPolicy("rendered", { createHTML: (html) => html });

async function send(path, parameters, { body, signal }) {
  const response = await fetch(`${path}?${new URLSearchParams(parameters)}`, {
    method: body === undefined ? "GET" : "POST",
    headers: token.get() ? { Authorization: `Bearer ${token.get()}` } : {},
    body,
    signal,
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Refusal(response.status, refusal.error ?? "");
}

export async function fetchJson(path, parameters, options) {
  return (await send(path, parameters, options)).json();
}

/** The element that errkb rendered, without its style sheet, which the page has already. */
export async function fetchView(path, parameters, options) {
  const text = await (await send(path, [...parameters, ["format", "html"]], options)).text();
  const html = text.slice(text.indexOf("</style>") + "</style>".length);
  const page = new DOMParser().parseFromString(rendered?.createHTML(html) ?? html, "text/html");
  return page.body.firstElementChild;
}
