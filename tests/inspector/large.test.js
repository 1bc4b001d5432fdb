// 200 states and 100,000 steps. It prints how smooth the page is, and checks what makes it so: the page does not grow.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { enter } from "./gestures.js";
import { clock, eventually, inspect, photograph, press, row, sandbox, serve, shows, title } from "./support.js";

/** @type {(count: number, each: (index: number) => string) => string} */
const repeat = (count, each) => Array.from({ length: count }, (_, index) => each(index)).join("\n");

/** Four regions, each of seven groups of six leaves. */
const region = (/** @type {number} */ r) => `state R${r} { ${repeat(7, (g) => `state G${r}_${g} {
  on Skip -> G${r}_${(g + 1) % 7};
  ${repeat(6, (l) => `state L${r}_${g}_${l} { after ${40 + 30 * r}ms -> L${r}_${g}_${(l + 1) % 6}; }`)}
}`)} }`;
const CHART = `chart Large { event Skip; parallel All { ${repeat(4, region)} } }`;
const SCRIPT = repeat(1000, () => "send Skip\ntick 99 frames");

/** Frames and updates of the clock a second, and the longest frame. @type {(page: Page, act: () => Promise<unknown>) => Promise<string>} */
async function smoothness(page, act) {
  const meter = await page.evaluateHandle(() => {
    const seen = { frames: [performance.now()], updates: 0 };
    const count = (/** @type {number} */ now) => requestAnimationFrame(count) && seen.frames.push(now);
    requestAnimationFrame(count);
    new MutationObserver(() => seen.updates++).observe(document.querySelector("#clock") ?? document, { childList: true });
    return seen;
  });
  await act();
  const { frames, updates } = await meter.jsonValue();
  const [span, gaps] = [(Math.max(...frames) - frames[0]) / 1000, frames.slice(1).map((now, index) => now - frames[index])];
  return `${Math.round(gaps.length / span)} frames and ${Math.round(updates / span)} updates a second, longest ${Math.round(Math.max(...gaps))} ms`;
}

/** Long enough for a figure only with an optimised server. In milliseconds. */
const SPELL = process.env.PROFILE ? 3000 : 500;

/**
 * Drags across an element, or turns the wheel on it, with one event in each frame as a real mouse gives.
 * @type {(page: Page, selector: string, type: "pointermove" | "wheel") => Promise<void>}
 */
async function sweep(page, selector, type) {
  const box = (await page.locator(selector).boundingBox()) ?? assert.fail();
  await page.mouse.move(box.x + box.width * 0.8, box.y + box.height / 2);
  await page.mouse.down();
  await page.locator(selector).evaluate(
    async (element, [{ x, y, width, height }, kind, length]) => {
      for (let [began, share] = [performance.now(), 0]; share < 1; ) {
        await new Promise(requestAnimationFrame);
        share = Math.min(1, (performance.now() - began) / length);
        const event = { bubbles: true, pointerId: 1, deltaY: -4, clientX: x + width * (0.8 - share / 2), clientY: y + height / 2 };
        element.dispatchEvent(kind === "wheel" ? new WheelEvent(kind, event) : new PointerEvent(kind, event));
      }
    },
    /** @type {const} */ ([box, type, SPELL]),
  );
  await page.mouse.up();
}

test("a large chart with a long recording", async (t) => {
  const folder = sandbox(t, { "large.chart": CHART, "large.play": SCRIPT });
  const { page } = await inspect(t, folder, "large.chart", "large.play");
  await shows(page.locator("#steps"), /^100,000 steps$/);
  await eventually(async () => assert.ok((await page.locator("#picture [data-state]").count()) > 200));
  const replies = /** @type {number[]} */ ([]);
  page.on("response", (response) => replies.push(Number(response.headers()["content-length"])));

  await press(page, "Play");
  t.diagnostic(`playing: ${await smoothness(page, () => page.waitForTimeout(SPELL))}`);
  await eventually(async () => assert.ok((await clock(page)) > 1650.1));
  t.diagnostic(`dragging: ${await smoothness(page, () => sweep(page, "#timeline", "pointermove"))}`);
  await eventually(async () => assert.ok((await clock(page)) < 700));
  assert.equal(await page.locator("#lights .active > .leaf").count(), 4);

  for (let turn = 0; turn < 6; turn++) await page.mouse.wheel(0, -300);
  await page.getByRole("button", { name: "Show all" }).waitFor();
  await photograph(page, "large");
  assert.ok(Math.max(...replies) < 100_000, `a reply of ${Math.max(...replies)} bytes`);
  assert.ok((await page.locator("body *").count()) < 5000);

  const place = async () => (await page.locator("#picture").boundingBox()) ?? assert.fail();
  const fitted = await place();
  t.diagnostic(`zooming: ${await smoothness(page, () => sweep(page, "#diagram", "wheel"))}`);
  const zoomed = await place();
  t.diagnostic(`panning: ${await smoothness(page, () => sweep(page, "#diagram", "pointermove"))}`);
  assert.ok(zoomed.width > fitted.width && (await place()).x < zoomed.x - 100);

  // A difference would end the comparison early, so this edit makes none.
  const began = Date.now();
  fs.writeFileSync(path.join(folder, "large.chart"), CHART.replace("event Skip;", "event Skip, Spare;"));
  await page.getByText("The edit changes nothing").waitFor();
  t.diagnostic(`an edit is drawn and replayed in ${Date.now() - began} ms`);
});

/** Presses Enter, and gives the milliseconds until the frame after the one that has the new picture. @param {Page} page */
async function timeEnter(page) {
  // A script types faster than a person, and the work for those keys is not the gesture's.
  if (process.env.PROFILE) await page.waitForTimeout(300);
  const meter = await page.evaluateHandle(() => ({
    /** @type {Promise<number>} */
    time: new Promise((resolve) => {
      let began = 0;
      addEventListener("keydown", (event) => (began = event.timeStamp), { once: true, capture: true });
      const stop = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
      new MutationObserver((_, observer) => (observer.disconnect(), stop())).observe(document.querySelector("#picture") ?? document, { childList: true });
    }),
  }));
  await page.keyboard.press("Enter");
  return Math.round(await meter.evaluate(({ time }) => time));
}

test("a gesture on a large chart", async (t) => {
  const { page } = await serve(t, sandbox(t, { "large.chart": CHART }), "edit", "large.chart");
  await title(page, "L0_0_0").waitFor();
  const times = /** @type {Record<string, number[]>} */ ({ "a new state": [], "an arrow across borders": [] });
  for (let turn = 0; turn < (process.env.PROFILE ? 15 : 1); turn++) {
    await row(page, `L${turn % 4}_${turn % 7}_0`).click();
    await page.keyboard.press("n");
    await page.keyboard.type(`New${turn}`);
    times["a new state"].push(await timeEnter(page));
    await title(page, `New${turn}`).waitFor();

    await page.keyboard.press("t");
    await enter(page, `L${turn % 4}_${(turn + 2) % 7}_3`);
    await page.keyboard.type(`after ${turn + 1}s`);
    times["an arrow across borders"].push(await timeEnter(page));
    await page.locator("#picture .label", { hasText: `after ${turn + 1}s` }).waitFor();
  }
  for (const [what, all] of Object.entries(times)) t.diagnostic(`${what} is drawn after ${all.toSorted((a, b) => a - b).join(", ")} ms`);
});
