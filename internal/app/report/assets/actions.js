// What the buttons of a view do.

import { Refusal, call, post } from "./server.js";
import { openStart } from "./start.js";

const find = (selector) => document.querySelector(selector);

export function complain(text) {
  find("#problem").textContent = text;
  find("#problem").hidden = !text;
}
find("#problem").addEventListener("click", () => complain(""));

// The second click of a double click would land on whatever the first has brought up.
addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

function confirmed(subject, question, verb, tone) {
  const dialog = find("#confirm");
  find("#subject").textContent = subject;
  find("#question").textContent = question;
  Object.assign(dialog.querySelector("[value=yes]"), { textContent: verb, className: `primary ${tone}` });
  dialog.returnValue = "";
  dialog.showModal();
  // The close event comes a frame late, and the button that asked would ignore a key pressed meanwhile.
  return new Promise((settle) => {
    new MutationObserver((_, observer) => {
      observer.disconnect();
      settle(dialog.returnValue === "yes");
    }).observe(dialog, { attributeFilter: ["open"] });
  });
}

// Each takes its button's data as it was at the click.
const actions = {
  // The server refuses the command if the run has left the state that the operator saw.
  async command({ run, command, state, question }) {
    if (!question || await confirmed(`Run ${run}`, question, command, command)) await post(`runs/${run}/${command}`, { state });
  },
  async reset({ calibration, protocol }) {
    const question = "Let runs make claims again? Do so only if the cause of the alarm is gone; otherwise calibrate on recent data.";
    if (await confirmed(`The alarm of ${protocol}`, question, "Reset", "refuse")) await post(`calibrations/${calibration}/reset`);
  },
  async download({ path, file }) {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(await (await call(path)).blob()), download: file });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  },
  new: openStart,
};

const busy = new WeakSet();

// act does what a click asks for, and reports whether it asked for anything.
export async function act({ target }) {
  const button = target.closest("[data-action]");
  if (!button || button.ariaDisabled === "true" || busy.has(button)) return false;
  busy.add(button);
  complain("");
  try {
    await actions[button.dataset.action]({ ...button.dataset });
  } catch (error) {
    complain(error instanceof Refusal ? error.message : "The server did not answer. It may have acted all the same, so look before you try again.");
  } finally {
    busy.delete(button);
  }
  return true;
}
