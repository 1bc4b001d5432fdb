// Highlights. Copies of the picture's parts lie on a layer above it, so a large picture is not painted again.

import { byId } from "./dom.js";

/** One way to be lit, for states or for rules. */
export class Highlights {
  /** @type {Element | null} */
  #picture = null;
  /** The picture's elements for each id that has been lit. @type {Map<number, Element[]>} */
  #parts = new Map();
  /** For each element that is lit, its copy. @type {Map<Element, Element>} */
  #copies = new Map();
  #name;
  #attribute;

  /**
   * @param {string} name The class of the copies.
   * @param {"data-state" | "data-rule"} attribute
   */
  constructor(name, attribute) {
    this.#name = name;
    this.#attribute = attribute;
  }

  /** @param {Element} picture */
  load(picture) {
    this.show([]);
    this.#parts.clear();
    this.#picture = picture;
  }

  /** @param {number} id */
  #partsOf(id) {
    const parts = this.#parts.get(id) ?? [...(this.#picture?.querySelectorAll(`[${this.#attribute}~="${id}"]`) ?? [])];
    this.#parts.set(id, parts);
    return parts;
  }

  /**
   * Highlights these alone.
   * @param {number[]} ids
   * @param {number[]} [again] Those of them whose flash starts afresh.
   */
  show(ids, again = []) {
    const [wanted, renewed] = [ids, again].map((some) => new Set(some.flatMap((id) => this.#partsOf(id))));
    const stale = [...this.#copies].filter(([part]) => !wanted.has(part) || renewed.has(part));
    for (const [part, copy] of stale) {
      copy.remove();
      this.#copies.delete(part);
    }
    const fresh = [...wanted].filter((part) => !this.#copies.has(part));
    for (const part of fresh) this.#copies.set(part, this.#copy(part));
  }

  /** @param {Element} part */
  #copy(part) {
    const copy = /** @type {Element} */ (part.cloneNode(true));
    const isState = this.#attribute === "data-state";
    // A copy of the whole would hide what lies inside the state, or its other highlights.
    const isOutline = this.#name === "selected" || this.#name === "breakpoint" || !part.firstElementChild?.matches(".leaf");
    if (isState && isOutline) copy.replaceChildren(...copy.querySelectorAll(".box"));
    for (const grip of copy.querySelectorAll(".grip")) grip.remove();
    // A line of text inside a state is placed by that state.
    copy.setAttribute("transform", part.closest("[transform]")?.getAttribute("transform") ?? "");
    copy.classList.add(this.#name);
    const layer = isState ? (isOutline ? "lit-outlines" : "lit-states") : part.matches(".edge") ? "lit-arrows" : part.matches(".label") ? "lit-labels" : "lit-texts";
    return byId(layer, SVGGElement).appendChild(copy);
  }
}
