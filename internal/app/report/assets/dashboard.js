// The server draws every view. This script signs in, shows the view that the address names, and keeps it live.

import { act, complain } from "./actions.js";
import { LiveView } from "./live.js";
import { steadily, update } from "./morph.js";
import { accepts, call, get, session } from "./server.js";
import "./viewer.js";

const find = (selector) => document.querySelector(selector);
const main = find("main");

function setTitle() {
  const parts = [find("#status [data-title]"), main.firstElementChild].map((element) => element?.dataset.title);
  document.title = [find("#offline").hidden ? "" : "Not live", ...parts, "suffice"].filter(Boolean).join(" · ");
}

function countDown() {
  for (const time of main.querySelectorAll("[data-countdown]")) {
    const seconds = Math.max(0, Math.round((Date.parse(time.dateTime) - LiveView.now()) / 1000));
    time.dataset.countdown = ` (${seconds < 120 ? `${seconds} s` : `${Math.floor(seconds / 60)} min`} left)`;
  }
}

const troubles = new Map();

// What is on the screen may be out of date, and must not look live.
function markStale(part, error) {
  troubles.set(part, error);
  const trouble = troubles.values().find(Boolean);
  find("#offline").hidden = !trouble;
  find("#offline").textContent = trouble ? `This page is not live: ${trouble.message}` : "";
  main.ariaBusy = trouble ? "true" : null;
  setTitle();
}

const status = new LiveView((html) => {
  update(find("#status"), html);
  return 1000;
}, (error) => markStale("status", error));

// arriving is set from a change of address until its view is drawn.
let arriving = true;

function draw(html) {
  if (arriving) {
    main.innerHTML = html;
    main.style.padding = "";
    scrollTo(0, history.state?.scroll ?? 0);
    main.focus({ preventScroll: true });
  } else {
    steadily(main, () => update(main, html));
  }
  arriving = false;
  countDown();
  return Number(main.firstElementChild.dataset.refresh ?? 0);
}

const view = new LiveView(draw, (error) => {
  const nothingToKeep = error && (arriving || error.status === 404);
  if (nothingToKeep) {
    main.replaceChildren(Object.assign(document.createElement("p"), { className: "notice verdict failed", textContent: error.message }));
  }
  markStale("view", nothingToKeep ? null : error);
}, 300_000);

const routes = /^#\/((?:runs|calibrations|plugins)(?:\/\w[\w.-]*)*)(\?.*)?$/;

function refresh() {
  const [, route = "now", query = ""] = location.hash.match(routes) ?? [];
  const section = route === "now" ? "#/" : `#/${route.split("/")[0]}`;
  for (const link of document.querySelectorAll(".bar nav a")) link.ariaCurrent = link.getAttribute("href") === section ? "page" : null;
  view.follow(`views/${route}${query}`);
}

function navigate() {
  const [, token] = location.hash.match(/^#token=(.+)/) ?? [];
  if (token) {
    localStorage.token = new URLSearchParams(`t=${token.replaceAll("+", "%2B")}`).get("t");
    history.replaceState(null, "", "#/");
  }
  if (!localStorage.token) return lock("");
  if (token || find("#console").hidden) unlock();
  complain("");
  arriving = true;
  main.ariaBusy = "true";
  refresh();
}

async function unlock() {
  find("#login").hidden = true;
  find("#console").hidden = false;
  status.follow("views/status");
  const { temporal_ui: link } = await get("server").catch(() => ({})); // the views report any problem
  if (link) Object.assign(find("#temporal"), { href: Object.assign(new URL(link), { hostname: location.hostname }), hidden: false });
}

function lock(message) {
  find("#console").hidden = true;
  find("#login").hidden = false;
  find("#login .problem").textContent = message;
  find("#login input").focus();
  document.title = "Sign in · suffice";
}

// Loading the page afresh leaves nothing of the site in it: no view, form, picture or link.
function signOut(message) {
  delete localStorage.token;
  sessionStorage.signedOut = message;
  location.reload();
}

// A token that was copied from a document may have gained quotes or invisible marks.
const cleaned = (token) => token.replace(/\p{Cf}/gu, "").replace(/^[\s"'`\p{Pi}\p{Pf}„‚]+|[\s"'`\p{Pi}\p{Pf}]+$/gu, "");

find("#login").addEventListener("submit", async (event) => {
  event.preventDefault();
  const typed = event.target.token.value.trim();
  try {
    for (const token of new Set([typed, cleaned(typed)])) {
      if (await accepts(token)) {
        localStorage.token = token;
        event.target.reset();
        return navigate();
      }
    }
    lock("That is not this server's token.");
  } catch {
    lock("The server does not answer.");
  }
});

find("#sign-out").addEventListener("click", async () => {
  await call("views/sign-out", { method: "POST", signal: AbortSignal.timeout(2000) }).catch(() => {}); // the token goes in any case
  signOut("");
});
session.addEventListener("rejected", () => signOut("The server does not accept the token that this browser had."));
addEventListener("storage", () => { // another tab has signed in or out
  if (Boolean(localStorage.token) === find("#console").hidden) location.reload();
});

main.addEventListener("click", async (event) => {
  if (await act(event)) refresh();
});

// A form with data-query keeps its values in the address, so that a search can be kept or sent on.
main.addEventListener("input", ({ target: { form } }) => {
  if (!form?.matches("[data-query]")) return;
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value !== ""));
  history.replaceState(history.state, "", `${location.hash.split("?")[0]}?${query}`);
  refresh();
});
main.addEventListener("submit", (event) => event.preventDefault());

find("#operator").value = localStorage.operator ?? "";
find("#operator").addEventListener("input", ({ target }) => (localStorage.operator = target.value));

history.scrollRestoration = "manual";
addEventListener("scrollend", () => arriving || history.replaceState({ scroll: scrollY }, ""));
addEventListener("hashchange", navigate);
setInterval(countDown, 500);
navigate();
find("#login .problem").textContent = sessionStorage.signedOut ?? "";
delete sessionStorage.signedOut;
