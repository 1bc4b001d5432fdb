// Variables, timers and held events.

/** @import { Chart, Snapshot } from "./types.js" */
import { byId, length, list, make, setText } from "./dom.js";

/** @typedef {{ name: string, value: string, share?: number, kind?: string }} Readout */

/** @param {string} id */
function readouts(id) {
  /** @type {(item: Readout) => [Element, (item: Readout) => void]} */
  const create = ({ name, share }) => {
    const [output, fill] = [make("output", { "aria-live": "off" }), make("div")];
    const bar = make("div", { class: "bar", role: "progressbar", "aria-label": name }, fill);
    const row = make("div", { class: "row" }, make("span", { class: "name", title: name }, name), output);
    const element = make("div", {}, row, ...(share === undefined ? [] : [bar]));
    return [
      element,
      (item) => {
        setText(output, item.value);
        element.dataset.kind = item.kind ?? "";
        fill.style.transform = `scaleX(${item.share ?? 0})`;
        bar.ariaValueNow = String(Math.round(100 * (item.share ?? 0)));
      },
    ];
  };
  return list(byId(id), (item, index) => [index, item.name, item.share === undefined], create);
}

const [showVars, showTimers, showHeld] = ["vars", "timers", "held"].map(readouts);

/** @type {(chart: Chart, now: Snapshot) => void} */
export const showReadouts = (chart, now) => {
  showVars(now.vars.map(([id, value]) => ({ name: chart.vars[id], value })));
  showTimers(
    now.timers.map((timer) => ({
      name: `${chart.states[chart.rules[timer.rule].state].name}: ${chart.rules[timer.rule].text}`,
      value: `${timer.paused ? "paused, " : ""}${timer.left ? length(timer.left) : "due"}`,
      share: timer.length ? 1 - timer.left / timer.length : 1,
      kind: timer.paused ? "paused" : "",
    })),
  );
  showHeld(
    now.held.map((held) => ({
      name: held.text,
      value: held.deferred ? "deferred" : length(held.left),
      share: held.deferred || !held.length ? undefined : held.left / held.length,
      kind: "held",
    })),
  );
};
