// Calls to the server. The token stays in this origin's storage and never in a cookie, which browsers would show to other ports.

// A Refusal is an answer. Any other error leaves it open whether the server has acted.
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

// session tells its listeners when the server has "rejected" the stored token.
export const session = new EventTarget();

// A header holds only bytes, and fetch throws on anything else before it has asked the server.
function bearer(token) {
  const bytes = new TextEncoder().encode(token.replace(/\p{Cc}/gu, ""));
  return `Bearer ${String.fromCharCode(...bytes)}`;
}

export async function accepts(token) {
  const response = await fetch("api/v1/server", { headers: { Authorization: bearer(token) } });
  return response.status !== 401;
}

export async function call(path, options = {}) {
  const token = localStorage.token ?? "";
  const response = await fetch(path, { ...options, headers: { ...options.headers, Authorization: bearer(token) } });
  if (response.status === 401 && token === localStorage.token) session.dispatchEvent(new Event("rejected"));
  if (response.status < 400) return response;
  const { error } = await response.json(); // a proxy's answer is not JSON, and so is no Refusal
  throw new Refusal(response.status, error);
}

export const get = async (path, options) => (await call(`api/v1/${path}`, options)).json();

export async function post(path, body) {
  const by = document.querySelector("#operator").value.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, "");
  return (await call(`api/v1/${path}`, { method: "POST", body: JSON.stringify({ ...body, by }) })).json();
}

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
