// The picture: having it laid out, keeping it readable and steady, and showing a moment on it.

/** @import { Box, Chart, Snapshot } from "./types.js" */
/** @import { PictureElement } from "./picture.js" */
/** @import { ChartView } from "./view.js" */
import { post } from "./connection.js";
import { byId, list, make } from "./dom.js";
import { Highlights } from "./highlights.js";
import { boxOfRect, pictureView } from "./picture.js";
import { idsOf, refAt } from "./view.js";
import { union, Viewport } from "./viewport.js";

/** At this scale a state's name is 11.2 pixels tall. */
const READABLE = 0.8;
/** The chart is laid out again when the shape of its room has changed by this factor. */
const RESHAPE = 1.3;

/** It fires `move` whenever something in the picture may have another place on the screen. */
export class Diagram extends EventTarget {
  viewport = new Viewport({
    onMove: () => this.#onMove(),
    onPan: () => ((this.#isFitted = false), this.#setFollowing(false)),
    onZoom: () => (this.#isFitted = false),
    onResize: () => this.#onResize(),
  });
  #picture = byId("picture", SVGGElement);
  #showElements = pictureView(this.#picture);
  /** The chart, the focus and the shape that the picture was made for. @type {{ chart: Chart, focus: number, aspect: number } | null} */
  #drawn = null;
  /** @type {Map<number, Box>} */
  #boxes = new Map();
  /** `null` until the user or the size of the chart has decided. @type {boolean | null} */
  #isBrief = null;
  #isFitted = true;
  #isFollowing = true;
  /** @type {"steady" | "fresh" | null} */
  #wanted = null;
  #isFetching = false;
  /** @type {Snapshot | null} */
  #now = null;
  /** The rules that "why not?" is about. @type {number[]} */
  #asked = [];
  /** The active leaves, those entered last first, and of those the deepest. @type {number[]} */
  #leaves = [];
  #flashed = new Set();
  #highlights = {
    active: new Highlights("active", "data-state"),
    suspended: new Highlights("suspended", "data-state"),
    stateBreakpoints: new Highlights("breakpoint", "data-state"),
    selected: new Highlights("selected", "data-state"),
    ruleBreakpoints: new Highlights("breakpoint", "data-rule"),
    taken: new Highlights("taken", "data-rule"),
    picked: new Highlights("picked", "data-rule"),
  };
  #showNames = list(byId("names"), ({ name }) => name, (/** @type {{ name: string, box: Box }} */ { name }) => {
    const element = make("span", {}, name);
    return [element, ({ box }) => (element.style.transform = `translate(${box.x + box.width / 2}px, ${box.y}px) translate(-50%, -80%)`)];
  });
  #view;

  /** @param {ChartView} view */
  constructor(view) {
    super();
    this.#view = view;
    this.#picture.addEventListener("click", ({ target }) => this.isCurrent && view.select(refAt(target)));
    byId("diagram").addEventListener("click", ({ target }) => this.#picture.contains(/** @type {Node} */ (target)) || view.select(null));
    byId("zoom-in").addEventListener("click", () => this.#zoom(1.3));
    byId("zoom-out").addEventListener("click", () => this.#zoom(1 / 1.3));
    byId("fit").addEventListener("click", () => this.#fit());
    byId("aim").addEventListener("click", () => (this.#setFollowing(!this.#isFollowing), this.#follow()));
    byId("details").addEventListener("click", () => ((this.#isBrief = !this.#isBrief), this.layOut()));
    view.on("chart", () => {
      if (this.#drawn?.chart.file !== view.chart?.file) [this.#drawn, this.#isBrief] = [null, null];
      this.#now = null;
      this.#request("steady");
    });
    view.on("folds", () => this.#request(view.focus === this.#drawn?.focus ? "steady" : "fresh"));
    view.on("breakpoints", () => this.#highlight());
    view.on("selection", () => (this.#highlight(), this.#revealSelection(), this.#onMove()));
  }

  /** Whether the ids in the picture are those of the chart. */
  get isCurrent() {
    return this.#drawn?.chart === this.#view.chart;
  }

  /** Lays the chart out with no regard to where things were. */
  layOut() {
    this.#request("fresh");
  }

  /** The box of a state, or of the folded one around it. @param {number} id */
  boxOf(id) {
    return this.isCurrent ? this.#boxes.get(this.#view.path(id).findLast((it) => this.#boxes.has(it)) ?? -1) : undefined;
  }

  /** @param {"steady" | "fresh"} how */
  #request(how) {
    if (this.#wanted !== "fresh") this.#wanted = how;
    if (!this.#isFetching) void this.#fetch();
  }

  async #fetch() {
    this.#isFetching = true;
    byId("diagram").ariaBusy = "true";
    const view = this.#view;
    while (this.#wanted && view.chart) {
      this.viewport.measure();
      const [chart, focus, steady] = [view.chart, view.focus, this.#wanted === "steady" && !!this.#drawn];
      const aspect = (steady && this.#drawn?.aspect) || this.viewport.room[0] / this.viewport.room[1];
      const folded = chart.states.flatMap((_, id) => (view.isFolded(id) ? id : []));
      this.#wanted = null;
      /** @type {[[number, number], PictureElement[]] | null | false | undefined} */
      const picture = await post("picture", { chart: chart.id, focus, folded, brief: !!this.#isBrief, aspect, steady });
      if (picture === false || picture === undefined || chart !== view.chart) continue;
      const [size, elements] = picture ?? [[1, 1], []];
      if (this.#isBrief === null && (this.#isBrief = this.viewport.fittingScale(size) < READABLE)) this.#wanted = "fresh";
      else this.#load({ chart, focus, aspect }, size, elements, steady);
    }
    this.#isFetching = false;
    byId("diagram").ariaBusy = "false";
  }

  /** @type {(drawn: { chart: Chart, focus: number, aspect: number }, size: number[], elements: PictureElement[], steady: boolean) => void} */
  #load(drawn, size, elements, steady) {
    const { viewport } = this;
    const inSight = [...this.#boxes].filter(([, box]) => viewport.shows(box));
    const before = new Map(inSight.map(([id, box]) => [this.#drawn?.chart.states[id].name, box]));
    const [wasWhole, isAnother] = [viewport.shows(this.#whole), this.#drawn?.focus !== drawn.focus];
    this.#showElements(elements);
    const rects = [...this.#picture.querySelectorAll("[data-state] > .box")];
    this.#boxes = new Map(rects.map((rect) => [refAt(rect)?.id ?? 0, boxOfRect(rect)]));
    for (const highlights of Object.values(this.#highlights)) highlights.load(this.#picture);
    [this.#drawn, viewport.size] = [drawn, size];
    byId("details").ariaPressed = String(!this.#isBrief);
    byId("too-large").hidden = elements.length > 0;
    this.#highlight();
    const fitting = viewport.fittingScale();
    if (steady) {
      this.#keepInPlace(before);
      if (wasWhole && !viewport.shows(this.#whole) && fitting >= READABLE) viewport.centre(Math.min(fitting, viewport.scale));
      this.#isFitted = false;
    } else {
      viewport.centre(isAnother || this.#isFitted || fitting >= READABLE ? Math.max(fitting, READABLE) : viewport.scale);
      this.#isFitted = viewport.scale === fitting;
      this.#follow();
    }
    this.#revealSelection();
  }

  get #whole() {
    return { x: 0, y: 0, width: this.viewport.size[0], height: this.viewport.size[1] };
  }

  /** Pans so that most of the states which were in sight stay where they were. @param {Map<string | undefined, Box>} before */
  #keepInPlace(before) {
    const pairs = [...this.#boxes].map(([id, box]) => [before.get(this.#view.states[id].name), box]);
    for (const axis of /** @type {const} */ (["x", "y"])) {
      const shifts = pairs.flatMap(([old, box]) => (old && box ? old[axis] - box[axis] : [])).sort((a, b) => a - b);
      this.viewport[axis] += (shifts[shifts.length >> 1] ?? 0) * this.viewport.scale;
    }
    this.viewport.paint();
  }

  /** @type {(now: Snapshot, asked: number[]) => void} */
  show(now, asked) {
    const isFirst = !this.#now;
    [this.#now, this.#asked] = [now, asked];
    const leaves = now.active.filter((id) => !this.#view.states[id].children.length);
    const entered = leaves.filter((id) => !this.#leaves.includes(id));
    entered.sort((a, b) => this.#view.path(b).length - this.#view.path(a).length);
    this.#leaves = [...entered, ...this.#leaves.filter((id) => leaves.includes(id))];
    this.#highlight();
    if (entered.length && !isFirst) this.#follow();
    this.#placeNames();
  }

  #highlight() {
    const [now, { selection, breakpoints }, all] = [this.#now, this.#view, this.#highlights];
    if (!now || !this.isCurrent) return;
    all.active.show(now.active);
    all.suspended.show(now.suspended);
    all.stateBreakpoints.show(idsOf(breakpoints, "state"));
    all.ruleBreakpoints.show(idsOf(breakpoints, "rule"));
    all.selected.show(idsOf([selection], "state"));
    const fresh = now.taken.filter((taken) => !this.#flashed.has(String(taken)));
    all.taken.show(now.taken.map(([rule]) => rule), fresh.map(([rule]) => rule));
    this.#flashed = new Set(now.taken.map(String));
    all.picked.show([...this.#asked, ...idsOf([selection], "rule")]);
  }

  /** Brings as many active states into sight as fit at this zoom, the one entered last before the others. */
  #follow() {
    if (!this.#isFollowing) return;
    const boxes = this.#leaves.flatMap((id) => this.boxOf(id) ?? []);
    if (!boxes.length) return;
    this.viewport.reveal(boxes.reduce((all, box) => (this.viewport.canShow(union([all, box])) ? union([all, box]) : all)));
  }

  #revealSelection() {
    const ref = this.#view.selection;
    if (!ref || !this.isCurrent) return;
    const label = ref.kind === "rule" && this.#picture.querySelector(`.label[data-rule~="${ref.id}"] > rect`);
    const box = label ? boxOfRect(label) : this.boxOf(this.#view.state);
    // What is partly in sight stays, or a click would move it from under the pointer.
    const { x, y, width, height } = this.viewport.toScreen(box ?? this.#whole);
    const [across, down] = this.viewport.room;
    if (box && (x + width < 8 || y + height < 8 || x > across - 8 || y > down - 8)) this.viewport.reveal(box);
  }

  /** An active state that is too small to read, or is folded away, gets its name over it. */
  #placeNames() {
    const hidden = this.#leaves.filter((id) => this.viewport.scale < READABLE - 0.01 || !this.#boxes.has(id));
    const byBox = new Map();
    for (const id of this.isCurrent ? hidden : []) {
      const box = this.boxOf(id);
      if (box) byBox.set(box, [...(byBox.get(box) ?? []), this.#view.shortName(id)]);
    }
    this.#showNames([...byBox].map(([box, names]) => ({ name: names.join(", "), box: this.viewport.toScreen(box) })));
  }

  #onMove() {
    this.#placeNames();
    this.dispatchEvent(new Event("move"));
  }

  #onResize() {
    this.viewport.measure();
    if (!this.#drawn) return;
    const change = this.viewport.room[0] / this.viewport.room[1] / this.#drawn.aspect;
    if (Math.max(change, 1 / change) > RESHAPE) this.layOut();
    else if (this.#isFitted) this.#fit();
  }

  #fit() {
    this.#isFitted = true;
    this.viewport.centre(this.viewport.fittingScale());
  }

  /** @param {number} factor */
  #zoom(factor) {
    this.viewport.zoom(factor);
    this.#follow();
  }

  /** @param {boolean} isFollowing */
  #setFollowing(isFollowing) {
    this.#isFollowing = isFollowing;
    byId("aim").ariaPressed = String(isFollowing);
  }
}
