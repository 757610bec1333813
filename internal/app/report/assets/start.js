// The form New run. It keeps what was chosen, and never chooses a protocol for the operator unless there is only one.

import { update } from "./morph.js";
import { Refusal, call, get, pause, post } from "./server.js";

const dialog = document.querySelector("#start");
const form = dialog.querySelector("form");
const find = (selector) => dialog.querySelector(selector);
const chosen = () => find("[name=protocol]:checked:enabled");

export async function openStart() {
  update(find("#protocols"), await (await call("views/protocols")).text());
  const radios = form.querySelectorAll("[name=protocol]");
  if (radios.length === 1 && !radios[0].disabled) radios[0].checked = true;
  find(".problem").textContent = "";
  dialog.showModal();
  (chosen() ?? find("[name=protocol]:enabled"))?.focus();
  describeData();
}

function entryButton({ path, name, folder }) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: folder ? `${name}/` : name, value: path });
  button.ariaPressed = String(path === form.data.value);
  return button;
}

let describing = new AbortController();

// describeData lists the files that begin as typed, and then names the case.
async function describeData() {
  describing.abort();
  describing = new AbortController();
  const { signal } = describing;
  form.data.required = chosen()?.dataset.data === "required";
  form.data.placeholder = form.data.required ? "choose below, or type a path" : "empty for a live case";
  form.case.disabled = form.data.value === "";
  form.case.removeAttribute("max");
  find("#case-name").textContent = "";
  try {
    await listEntries(signal);
    if (chosen() && form.data.value) await nameCase(signal);
  } catch (error) {
    if (!signal.aborted) find("#case-name").textContent = error.message;
  }
}

async function listEntries(signal) {
  const { entries, more } = await get(`data?${new URLSearchParams({ path: form.data.value })}`, { signal });
  const hadFocus = find("#entries").contains(document.activeElement);
  const note = more ? `${more} more: type a part of the name` : entries.length === 0 ? "There is no such data within this server's data roots." : "";
  find("#entries").replaceChildren(...entries.map(entryButton), note);
  if (hadFocus) (find("#entries [aria-pressed=true]") ?? find("#entries button") ?? form.data).focus();
}

async function nameCase(signal) {
  const query = new URLSearchParams({ protocol: chosen().value, data: form.data.value, case: Math.max(0, Math.trunc(form.case.value)) });
  const { cases, name } = await get(`data/cases?${query}`, { signal });
  form.case.max = cases - 1;
  find("#case-name").textContent = `of 0 to ${cases - 1}${name ? `: ${name}` : ""}`;
}

// The ID stays until its run is known to exist or the request changes, so asking again never makes a second run.
let pending = {};

function idFor(request) {
  if (pending.request !== JSON.stringify(request)) {
    const time = new Date().toISOString().replace(/[-:]/g, "").replace("T", "-").slice(0, 15);
    const random = [...crypto.getRandomValues(new Uint8Array(6))].map((byte) => (byte % 36).toString(36)).join("");
    pending = { request: JSON.stringify(request), id: `${time}-${random}` };
  }
  return pending.id;
}

async function start(request) {
  const id = idFor(request);
  for (let tries = 1; ; tries++) {
    try {
      return await post("runs", { ...request, id });
    } catch (error) {
      if (error instanceof Refusal) throw error;
      if (tries === 4) throw new Error(`The server does not answer, so the run ${id} may have begun. Start again is safe: it makes no second run.`);
      await pause(500);
    }
  }
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = find("[value=start]");
  if (button.ariaDisabled === "true") return;
  button.ariaDisabled = "true";
  try {
    if (!chosen()) throw new Error("Choose a protocol that can run.");
    const run = await start({ protocol: chosen().value, data: form.data.value, case: form.case.disabled ? 0 : Number(form.case.value) });
    pending = {};
    dialog.close();
    location.hash = `#/runs/${run.id}`;
  } catch (error) {
    find(".problem").textContent = error.message;
  } finally {
    button.ariaDisabled = null;
  }
});

form.addEventListener("input", () => {
  find(".problem").textContent = "";
  describeData();
});
find("#entries").addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  form.data.value = target.value;
  form.data.dispatchEvent(new Event("input", { bubbles: true }));
});
find("[value=close]").addEventListener("click", () => dialog.close());
dialog.addEventListener("close", () => describing.abort());
