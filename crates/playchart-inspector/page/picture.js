// The elements of the picture. Those that an edit only moves are kept, since setting their text again is slow.

/** @import { Box } from "./types.js" */
import { list } from "./dom.js";

/** The attributes of a group, and the markup inside it. @typedef {[[string, string][], string]} PictureElement */
/** @typedef {{ key: string, attributes: [string, string][], markup: string }} Item */

/** Gives the function that shows the server's elements in `picture`. @type {(picture: Element) => (elements: PictureElement[]) => void} */
export const pictureView = (picture) => {
  const show = list(picture, (/** @type {Item} */ item) => item.key, create);
  return (elements) => {
    /** @type {Map<string, number>} */
    const counts = new Map();
    const items = elements.map(([attributes, markup]) => {
      const shape = attributes.map(([name]) => name) + markup;
      counts.set(shape, (counts.get(shape) ?? 0) + 1);
      return { key: `${counts.get(shape)} ${shape}`, attributes, markup };
    });
    show(items);
  };
};

/** @type {(item: Item) => [Element, (item: Item) => void]} */
function create({ attributes, markup }) {
  const group = document.createElementNS("http://www.w3.org/2000/svg", "g");
  // The server has escaped the chart's text.
  group.innerHTML = markup;
  const line = group.querySelector(".line");
  if (line && attributes.some(([name]) => name === "data-rule")) {
    const grip = /** @type {Element} */ (line.cloneNode());
    grip.setAttribute("class", "grip");
    line.before(grip);
  }
  /** @param {Item} item */
  const update = (item) => {
    for (const [name, value] of item.attributes) if (group.getAttribute(name) !== value) group.setAttribute(name, value);
  };
  return [group, update];
}

/** The box of a state's or a label's `rect`, which lies at the origin of its group. @type {(rect: Element) => Box} */
export function boxOfRect(rect) {
  const [x, y] = rect.parentElement?.getAttribute("transform")?.match(/[-\d.]+/g)?.map(Number) ?? [0, 0];
  return { x, y, width: Number(rect.getAttribute("width")), height: Number(rect.getAttribute("height")) };
}
