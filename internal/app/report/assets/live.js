// A part of the page that the server draws, and that is fetched again and again.

import { Refusal, call, pause } from "./server.js";

export class LiveView {
  #following = new AbortController();

  // draw takes the HTML whenever it changes, and returns the milliseconds until the next look, or 0 for none.
  // report takes what keeps the view from being live, or null once it is.
  constructor(draw, report, firstPatience = 10_000) {
    this.firstPatience = firstPatience;
    this.draw = draw;
    this.report = report;
  }

  stop() {
    this.#following.abort();
  }

  async follow(path) {
    this.stop();
    this.#following = new AbortController();
    const { signal } = this.#following;
    let tag = "";
    for (let wait = 1; wait > 0 && !signal.aborted; await pause(wait)) {
      try {
        // Without a limit, a server that has frozen would look live. A first drawing may have to play cases again.
        const patience = tag ? 10_000 : this.firstPatience;
        const response = await call(path, { signal: AbortSignal.any([signal, AbortSignal.timeout(patience)]), headers: { "If-None-Match": tag } });
        const html = await response.text();
        if (signal.aborted) return;
        if (response.ok) wait = this.draw(html);
        tag = response.headers.get("ETag");
        LiveView.setClock(response.headers.get("Date"));
        this.report(null);
      } catch (error) {
        if (signal.aborted) return;
        this.report(error instanceof Refusal ? error : new Error("the server does not answer"));
        [tag, wait] = ["", 1000];
      }
    }
  }

  // Deadlines are by the server's clock.
  static #ahead = 0;
  static setClock(date) {
    const ahead = Date.parse(date) + 500 - Date.now(); // the header has whole seconds
    if (Math.abs(ahead - LiveView.#ahead) > 2000) LiveView.#ahead = ahead;
  }
  static now = () => Date.now() + LiveView.#ahead;
}
