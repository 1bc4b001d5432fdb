// The text pane: a plain text box, over a coloured copy of the lines that are in sight.

/** @import { Files } from "./files.js" */
/** @import { ItemSelection } from "./selection.js" */
import { post } from "../connection.js";
import { byId, make } from "../dom.js";
import { addCompletion } from "./completion.js";

/** As in editor.css. */
const LINE_HEIGHT = 17;
/** In pixels. */
const SHOWN_INDENT = 60;
const INDENT = "    ";

/** Where two texts begin to differ, and where that ends in each. @type {(old: string, text: string) => [number, number, number]} */
function difference(old, text) {
  let [start, end] = [0, 0];
  const shared = Math.min(old.length, text.length);
  if (old === text) return [shared, shared, shared];
  while (start < shared && old[start] === text[start]) start++;
  while (end < shared - start && old.at(-1 - end) === text.at(-1 - end)) end++;
  return [start, old.length - end, text.length - end];
}

export class TextPane {
  file = 0;
  #box = byId("text", HTMLTextAreaElement);
  #chooser = byId("files", HTMLSelectElement);
  #lineStarts = [0];
  #frame = 0;
  #files;
  #selection;

  /**
   * @param {Files} files
   * @param {ItemSelection} selection
   */
  constructor(files, selection) {
    const box = this.#box;
    this.#files = files;
    this.#selection = selection;
    addCompletion(box, { suggest: (text) => post("suggest", { text: { file: this.file, text } }), anchor: () => this.#caretPlace() });
    box.addEventListener("input", () => (this.#index(), files.type(this.file, box.value)));
    box.addEventListener("keydown", (event) => this.#onKey(event));
    box.addEventListener("blur", () => files.flush());
    box.addEventListener("scroll", () => this.#paint());
    for (const type of ["keyup", "click"]) box.addEventListener(type, () => this.followCaret());
    this.#chooser.addEventListener("change", () => this.#open(Number(this.#chooser.value)));
    files.addEventListener("change", () => this.show());
    selection.addEventListener("change", () => this.#revealSelection());
    new ResizeObserver(() => this.#paint()).observe(box);
  }

  get hasFocus() {
    return document.activeElement === this.#box;
  }

  show() {
    const [box, files] = [this.#box, this.#files];
    const listed = files.statuses.flatMap((it, file) => (it.isUsed || it.isUnsaved || file === this.file ? { file, name: it.name } : []));
    if (String(listed.map((it) => it.file)) !== String([...this.#chooser.options].map((it) => it.value))) {
      this.#chooser.replaceChildren(...listed.map(({ file, name }) => make("option", { value: String(file) }, name)));
    }
    this.#chooser.value = String(this.file);
    this.#chooser.hidden = listed.length < 2;
    // What was typed now would be typed over a text that is about to change.
    box.readOnly = files.pending > 0;
    const text = files.text(this.file);
    if (box.value !== text) {
      const [start, oldEnd, end] = difference(box.value, text);
      box.setRangeText(text.slice(start, end), start, oldEnd);
      this.#index();
    }
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#paint());
  }

  /** Selects the item that the caret is in. */
  followCaret() {
    if (!this.hasFocus || this.#files.typed.has(this.file)) return;
    this.#selection.picks++;
    this.#selection.select(this.#files.itemAt(this.file, this.#box.selectionStart));
  }

  /** Puts the caret at an offset, and scrolls there. @type {(file: number, offset: number, takesFocus?: boolean) => void} */
  goTo(file, offset, takesFocus = false) {
    const box = this.#box;
    if (file !== this.file) this.#open(file);
    box.setSelectionRange(offset, offset);
    if (takesFocus) box.focus();
    const top = this.#lineAt(offset) * LINE_HEIGHT;
    if (top < box.scrollTop || top + 3 * LINE_HEIGHT > box.scrollTop + box.clientHeight) box.scrollTop = top - box.clientHeight / 4;
  }

  /** @param {number} file */
  #open(file) {
    this.file = file;
    this.#box.value = this.#files.text(file);
    this.#index();
    this.show();
  }

  #revealSelection() {
    const { item } = this.#selection;
    const key = JSON.stringify(item);
    if (item && !this.hasFocus && key !== this.#box.dataset.revealed) {
      const [box, { start }] = [this.#box, this.#files.item(item)];
      this.goTo(item.file, start);
      const lineStart = this.#lineStarts[this.#lineAt(start)];
      const indentEnd = lineStart + box.value.slice(lineStart, start + 1).search(/\S|$/);
      // The indent of a deep line would take most of the pane. An item far along its line must still be in sight.
      box.scrollLeft = Math.max(this.#across(indentEnd) - SHOWN_INDENT, this.#across(start) - box.clientWidth / 2);
    }
    this.#box.dataset.revealed = key;
    this.show();
  }

  #index() {
    this.#lineStarts = [0, ...Array.from(this.#box.value.matchAll(/\n/g), (match) => match.index + 1)];
  }

  /** @param {number} offset */
  #lineAt(offset) {
    return this.#lineStarts.findLastIndex((start) => start <= offset);
  }

  /** How far along its line an offset is, in pixels. @param {number} offset */
  #across(offset) {
    const pen = new OffscreenCanvas(1, 1).getContext("2d");
    const { fontSize, fontFamily } = getComputedStyle(this.#box);
    if (pen) pen.font = `${fontSize} ${fontFamily}`;
    return pen?.measureText(this.#box.value.slice(this.#lineStarts[this.#lineAt(offset)], offset).replaceAll("\t", INDENT)).width ?? 0;
  }

  #caretPlace() {
    const [box, line, { left, top }] = [this.#box, this.#lineAt(this.#box.selectionStart), this.#box.getBoundingClientRect()];
    return { left: left + this.#across(box.selectionStart) - box.scrollLeft, bottom: top + (line + 1) * LINE_HEIGHT - box.scrollTop };
  }

  /** Tab indents, Enter keeps the indent, and a closing brace takes one off. @param {KeyboardEvent} event */
  #onKey(event) {
    const box = this.#box;
    if (event.ctrlKey || event.metaKey || event.isComposing || box.readOnly) return;
    const before = box.value.slice(this.#lineStarts[this.#lineAt(box.selectionStart)], box.selectionStart);
    const indent = before.match(/^\s*/)?.[0] ?? "";
    const unit = indent.includes("\t") ? "\t" : INDENT;
    let [text, from] = ["", box.selectionStart];
    if (event.key === "Tab" && !event.shiftKey && box.selectionStart === box.selectionEnd) text = unit;
    else if (event.key === "Enter") text = `\n${indent}${before.trimEnd().endsWith("{") ? unit : ""}`;
    else if (event.key === "}" && before === indent && before.endsWith(unit)) [text, from] = ["}", from - unit.length];
    else return;
    event.preventDefault();
    box.setRangeText(text, from, box.selectionEnd, "end");
    box.dispatchEvent(new Event("input"));
    this.goTo(this.file, box.selectionStart);
  }

  #paint() {
    const [box, { content }, { item }] = [this.#box, this.#files, this.#selection];
    if (!content.texts[this.file]) return;
    const [text, first] = [box.value, Math.floor(box.scrollTop / LINE_HEIGHT)];
    const starts = this.#lineStarts.slice(first, first + Math.ceil(box.clientHeight / LINE_HEIGHT) + 2);
    const [from, to] = [starts[0] ?? 0, this.#lineStarts[first + starts.length] ?? text.length];
    // The marks are for the server's text, and move with what has been typed since.
    const [changed, oldEnd, newEnd] = difference(content.texts[this.file].text, text);
    const moved = (/** @type {number} */ at) => (at < changed ? at : Math.max(at, oldEnd) + newEnd - oldEnd);
    const classes = Array.from({ length: to - from }, () => "");
    /** @type {(start: number, end: number, name: string) => void} */
    const mark = (start, end, name) => {
      for (let at = Math.max(moved(start), from); at < Math.min(moved(end), to); at++) classes[at - from] += ` ${name}`;
    };
    for (const [start, end, name] of content.texts[this.file].highlights) mark(start, end, `is-${name}`);
    for (const { file, start, end } of content.problems) if (file === this.file) mark(start, Math.max(end, start + 1), "is-wrong");
    const selected = item?.file === this.file ? this.#files.item(item) : null;
    if (selected && selected.kind !== "chart") mark(selected.start, selected.end, "is-selected");
    const spans = [];
    for (let [start, at] = [0, 1]; at <= classes.length; at++) {
      if (classes[at] === classes[start]) continue;
      spans.push(Object.assign(make("span", { class: classes[start] }), { textContent: text.slice(from + start, from + at) }));
      start = at;
    }
    const down = first * LINE_HEIGHT - box.scrollTop;
    byId("colours").replaceChildren(...spans);
    byId("colours").style.transform = `translate(${-box.scrollLeft}px, ${down}px)`;
    byId("line-numbers").textContent = starts.map((_, line) => first + line + 1).join("\n");
    byId("line-numbers").style.transform = `translateY(${down}px)`;
  }
}
