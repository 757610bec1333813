// <image-viewer> shows slices of a run's estimate. The server sends their values, and the window is applied here.

import { call } from "./server.js";

// The scale of errors and uncertainty, as in the server's pictures: red, green, blue and alpha for each of 256 levels.
const heat = (() => {
  const context = new OffscreenCanvas(256, 1).getContext("2d");
  context.fillStyle = context.createLinearGradient(0, 0, 256, 0);
  for (const [at, colour] of [[0, "#000"], [0.39, "#b22222"], [0.58, "#e36905"], [0.89, "#e6e635"], [1, "#fff"]]) context.fillStyle.addColorStop(at, colour);
  context.fillRect(0, 0, 256, 1);
  return context.getImageData(0, 0, 256, 1).data;
})();

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const level = (share) => Math.round(255 * clamp(share || 0, 0, 1));
const short = (value) => String(Number(value.toPrecision(3)));

// span is a range that a few extreme values do not stretch. It starts at zero, unless many values are negative.
function span(values) {
  const sorted = values.toSorted();
  const [least, high] = [0.002, 0.998].map((share) => sorted[Math.floor(share * sorted.length)]);
  const low = least > -high / 4 ? 0 : least;
  return { low, size: high - low || 1 };
}

class ImageViewer extends HTMLElement {
  static observedAttributes = ["data-view"];

  #view; // as the server describes it
  #knobs;
  #roundChosen = false; // until then it follows the run
  #layers = {}; // of the slice that is shown
  #sizes; // its rows and columns
  #span;
  #centre = [0.5, 0.5];
  #loading = new AbortController();

  attributeChangedCallback(name, before, now) {
    this.#view = JSON.parse(now);
    if (!this.#knobs) this.#build();
    const { round } = this.#knobs;
    round.max = this.#view.rounds.length - 1;
    if (!this.#roundChosen) round.value = this.#view.first;
    for (const layer of ["complete", "difference"]) this.querySelector(`[data-layer=${layer}]`).hidden = !this.#view.complete;
    this.#load();
  }

  #build() {
    this.append(document.querySelector("#viewer").content.cloneNode(true));
    this.#knobs = Object.fromEntries([...this.querySelectorAll("[name]")].map((knob) => [knob.name, knob]));
    for (const label of this.querySelectorAll("[data-volume]")) label.hidden = this.#view.shape[0] === 1;
    this.#centreSlice();
    this.addEventListener("input", ({ target: { name } }) => {
      this.#roundChosen ||= name === "round";
      if (name === "axis") this.#centreSlice();
      if (["round", "slice", "axis"].includes(name)) this.#load();
      else this.#paint();
    });
    this.#knobs.reset.addEventListener("click", () => this.#reset());
    for (const canvas of this.querySelectorAll("canvas")) {
      canvas.addEventListener("pointermove", (event) => this.#point(event));
      canvas.addEventListener("keydown", (event) => this.#press(event));
    }
  }

  #centreSlice() {
    const depth = this.#view.shape[this.#knobs.axis.value];
    Object.assign(this.#knobs.slice, { max: depth - 1, value: Math.floor(depth / 2) });
  }

  #reset() {
    for (const name of ["level", "width", "zoom", "overlay"]) this.#knobs[name].value = this.#knobs[name].defaultValue;
    this.#knobs.round.value = this.#view.first;
    [this.#roundChosen, this.#span, this.#centre] = [false, null, [0.5, 0.5]];
    this.#load();
  }

  async #load() {
    this.#loading.abort();
    this.#loading = new AbortController();
    const { signal } = this.#loading;
    const { round, axis, slice } = this.#knobs;
    const { run, rounds, shape, complete } = this.#view;
    const fetchRound = async (number) => {
      const query = new URLSearchParams({ round: number, axis: axis.value, index: slice.value });
      const both = new Float32Array(await (await call(`views/runs/${run}/slice?${query}`, { signal })).arrayBuffer());
      return { estimate: both.subarray(0, both.length / 2), sd: both.subarray(both.length / 2) };
    };
    this.#label("round", rounds[round.value].label);
    this.#label("slice", `${slice.valueAsNumber + 1} of ${Number(slice.max) + 1}`);
    this.#sizes = shape.toSpliced(axis.value, 1);
    const [shown, whole] = await Promise.allSettled([fetchRound(rounds[round.value].number), complete && fetchRound(0)]);
    if (signal.aborted) return;
    const layers = { ...shown.value, complete: whole.value?.estimate };
    layers.difference = layers.complete && layers.estimate?.map((value, i) => Math.abs(value - layers.complete[i]));
    this.#layers = layers;
    const failure = shown.reason ?? whole.reason;
    this.querySelector(".readout").textContent = failure ? `This cannot be shown: ${failure.message}` : "";
    this.#paint();
  }

  #label(name, text) {
    this.#knobs[name].previousElementSibling.value = text;
    this.#knobs[name].ariaValueText = text;
  }

  #paint() {
    const values = Object.fromEntries(["level", "width", "zoom", "overlay"].map((name) => [name, this.#knobs[name].valueAsNumber]));
    const reference = this.#layers.complete ?? this.#layers.estimate;
    if (reference) this.#span ??= span(reference);
    const { low, size } = this.#span ?? { low: 0, size: 1 };
    const width = values.width * size;
    const range = { black: low + values.level * size - width / 2, width, hottest: width / 5 };
    this.#label("level", short(low + values.level * size));
    this.#label("width", short(width));
    this.#label("zoom", `${values.zoom} ×`);
    this.#label("overlay", values.overlay ? `${Math.round(100 * values.overlay)} %` : "off");
    this.querySelector(".top").textContent = short(range.hottest);
    this.classList.toggle("zoomed", values.zoom > 1);
    this.#centre = this.#centre.map((at) => clamp(at, 0.5 / values.zoom, 1 - 0.5 / values.zoom));
    for (const pane of this.querySelectorAll("[data-layer]")) {
      const { layer } = pane.dataset;
      this.#show(pane.querySelector("canvas"), this.#pixels(layer, range, layer === "estimate" ? values.overlay : 0), values.zoom);
    }
  }

  #pixels(layer, { black, width, hottest }, overlay) {
    const [rows, columns] = this.#sizes;
    const image = new ImageData(columns, rows);
    const values = this.#layers[layer];
    if (values?.length !== rows * columns) return image;
    const inColour = layer === "sd" || layer === "difference";
    const hot = inColour ? values : this.#layers.sd;
    values.forEach((value, i) => {
      const grey = level((value - black) / width);
      const warmth = inColour || overlay ? level(hot[i] / hottest) : 0;
      const opacity = inColour ? 1 : overlay * Math.min(1, warmth / 40); // what is certain stays uncovered
      for (let channel = 0; channel < 3; channel++) image.data[4 * i + channel] = grey + opacity * (heat[4 * warmth + channel] - grey);
      image.data[4 * i + 3] = 255;
    });
    return image;
  }

  // show fits an image into a square canvas, whose size then depends on no choice of the reader's.
  #show(canvas, image, zoom) {
    const side = 768;
    const source = new OffscreenCanvas(image.width, image.height);
    source.getContext("2d").putImageData(image, 0, 0);
    Object.assign(canvas, { width: side, height: side });
    const [width, height] = this.#extent().map((share) => share * side * zoom);
    const context = Object.assign(canvas.getContext("2d"), { imageSmoothingEnabled: false });
    context.drawImage(source, side / 2 - this.#centre[0] * width, side / 2 - this.#centre[1] * height, width, height);
  }

  // extent is the slice's width and height in the body, as shares of the longer.
  #extent() {
    const { spacing, shape } = this.#view;
    const lengths = shape.map((size, axis) => size * (spacing?.at(axis - 3) ?? 1)).toSpliced(this.#knobs.axis.value, 1).reverse();
    return lengths.map((length) => length / Math.max(...lengths));
  }

  // move takes shares of the canvas.
  #move(by) {
    this.#centre = this.#centre.map((at, axis) => at + by[axis] / this.#extent()[axis] / this.#knobs.zoom.valueAsNumber);
    this.#paint();
  }

  #press(event) {
    const by = { ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, -0.1], ArrowDown: [0, 0.1] }[event.key];
    if (!by || !this.classList.contains("zoomed")) return;
    event.preventDefault();
    this.#move(by);
  }

  #point({ target, buttons, movementX, movementY, offsetX, offsetY }) {
    const side = target.clientWidth;
    if (buttons) this.#move([-movementX / side, -movementY / side]);
    const [rows, columns] = this.#sizes;
    const [x, y] = [offsetX, offsetY].map((at, axis) => this.#centre[axis] + (at / side - 0.5) / this.#extent()[axis] / this.#knobs.zoom.valueAsNumber);
    if (!this.#layers.estimate || Math.min(x, y) < 0 || Math.max(x, y) >= 1) return;
    const [row, column] = [Math.floor(y * rows), Math.floor(x * columns)];
    const readings = Object.entries(this.#layers).filter(([, values]) => values).map(([name, values]) => `${name} ${short(values[row * columns + column])}`);
    this.querySelector(".readout").textContent = `Row ${row}, column ${column}: ${readings.join(", ")}`;
  }
}

customElements.define("image-viewer", ImageViewer);
