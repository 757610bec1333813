// The server draws every view. This script fetches them with the token, keeps them live, and sends the controls.
// The token stays in this origin's storage and never in a cookie, which browsers would show to other ports.

const find = (selector) => document.querySelector(selector);
const main = find("main");

class Refusal extends Error {}

async function call(path, options = {}) {
  const headers = { ...options.headers, Authorization: `Bearer ${localStorage.token ?? ""}` };
  const response = await fetch(path, { ...options, headers });
  if (response.status === 401 && !find("#login").open) find("#login").showModal();
  if (response.status >= 400) throw new Refusal((await response.json()).error);
  return response;
}

const get = async (path) => (await call(`api/v1/${path}`)).json();

async function post(path, body) {
  const options = { method: "POST", body: JSON.stringify({ ...body, by: find("#operator").value }) };
  return (await call(`api/v1/${path}`, options)).json();
}

function complain(text) {
  find("#problem").textContent = text;
  find("#problem").hidden = !text;
}

const reporting = (action) => async (event) => {
  try {
    await action(event);
  } catch (error) {
    complain(error.message);
  }
};

let showing = new AbortController();

// show draws the view that the address names, and draws it again whenever it changes.
async function show() {
  showing.abort();
  showing = new AbortController();
  const { signal } = showing;
  const [, route = "runs"] = location.hash.match(/^#\/((?:runs|calibrations|plugins)(?:\/\w[\w.-]*|\?cursor=[\w.%=-]*)?)$/) ?? [];
  for (const link of document.querySelectorAll(".bar nav a")) {
    link.classList.toggle("current", link.hash !== "" && `#/${route}`.startsWith(link.hash));
  }
  complain("");
  main.ariaBusy = "true";
  for (let tag = "", pause = 1; pause > 0 && !signal.aborted; await new Promise((go) => setTimeout(go, pause))) {
    try {
      const response = await call(`views/${route}`, { signal, headers: { "If-None-Match": tag } });
      if (response.ok) {
        main.innerHTML = await response.text();
        tag = response.headers.get("ETag");
      }
      main.ariaBusy = null;
      find("#offline").hidden = true;
      pause = Number(main.firstElementChild.dataset.refresh ?? 0);
    } catch (error) {
      if (signal.aborted || find("#login").open) return;
      // What is on the screen may be out of date, and must not look live.
      main.ariaBusy = "true";
      find("#offline").hidden = error instanceof Refusal;
      if (error instanceof Refusal) main.replaceChildren(Object.assign(document.createElement("p"), { className: "notice verdict failed", textContent: error.message }));
      [tag, pause] = ["", 2000];
    }
  }
}

const actions = {
  async command({ run, command }) {
    if (command === "cancel" && !confirm("Cancel the run at once? It will certify nothing.")) return;
    await post(`runs/${run}/${command}`);
    show();
  },
  async reset({ calibration }) {
    if (!confirm("Let runs make claims again? Do so only if the cause of the alarm is gone; otherwise calibrate on recent data.")) return;
    await post(`calibrations/${calibration}/reset`);
    show();
  },
  async download({ run, name }) {
    const file = await (await call(`api/v1/runs/${run}/artifacts/${name}`)).blob();
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: `${run}-${name}` });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  },
  async new() {
    const { protocols } = await get("protocols");
    if (protocols.length === 0) throw new Error('This server has no protocols to run; start it as "suffice serve PROTOCOL.yaml".');
    find("#start select").replaceChildren(...protocols.map(({ name, alarm, problem }) => {
      const note = problem ? ` (cannot run: ${problem})` : alarm ? " (alarm: it will claim nothing)" : "";
      return Object.assign(new Option((name ?? "A file") + note, name), { disabled: Boolean(problem) });
    }));
    find("#start").showModal();
  },
};

async function begin() {
  const [, token] = location.hash.match(/^#token=(.+)/) ?? [];
  if (token) {
    localStorage.token = decodeURIComponent(token);
    history.replaceState(null, "", "#/runs");
  }
  show();
  const { temporal_ui: link } = await get("server").catch(() => ({})); // show reports any problem
  if (link) Object.assign(find("#temporal"), { href: Object.assign(new URL(link), { hostname: location.hostname }), hidden: false });
}

main.addEventListener("click", reporting(async ({ target }) => {
  const button = target.closest("[data-action]");
  if (button) await actions[button.dataset.action](button.dataset);
}));

find("#login form").addEventListener("submit", ({ target }) => {
  localStorage.token = target.token.value.trim();
  target.reset();
  setTimeout(begin); // once the dialog has closed
});

find("#start form").addEventListener("submit", reporting(async ({ target, submitter }) => {
  if (submitter.value !== "start") return;
  const run = await post("runs", { protocol: target.protocol.value, data: target.data.value, case: Number(target.case.value) });
  location.hash = `#/runs/${run.id}`;
}));

find("#operator").value = localStorage.operator ?? "";
find("#operator").addEventListener("input", ({ target }) => (localStorage.operator = target.value));
addEventListener("hashchange", begin);
begin();
