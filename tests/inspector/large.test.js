// 200 states and 100,000 steps. It prints how smooth the page is, and checks what makes it so: the page does not grow.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { clock, drag, eventually, inspect, photograph, press, sandbox, shows } from "./support.js";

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

test("a large chart with a long recording", async (t) => {
  const { page } = await inspect(t, sandbox(t, { "large.chart": CHART, "large.play": SCRIPT }), "large.chart", "large.play");
  await shows(page.locator("#steps"), /^100,000 steps$/);
  assert.ok((await page.locator("#picture [data-state]").count()) > 200);
  const replies = /** @type {number[]} */ ([]);
  page.on("response", (response) => replies.push(Number(response.headers()["content-length"])));

  await press(page, "Play");
  t.diagnostic(`playing: ${await smoothness(page, () => page.waitForTimeout(2000))}`);
  await eventually(async () => assert.ok((await clock(page)) > 1650.1));
  t.diagnostic(`dragging: ${await smoothness(page, () => drag(page, 0.8, 0.3, 100))}`);
  await eventually(async () => assert.ok((await clock(page)) < 700));
  assert.equal(await page.locator("#lights .active > .leaf").count(), 4);

  for (let turn = 0; turn < 6; turn++) await page.mouse.wheel(0, -300);
  await page.getByRole("button", { name: "Show all" }).waitFor();
  await photograph(page, "large");
  assert.ok(Math.max(...replies) < 100_000, `a reply of ${Math.max(...replies)} bytes`);
  assert.ok((await page.locator("body *").count()) < 5000);
});
