// What a user does in the editor, for its tests and for the README's animation.

/** @import { Locator, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { press, row, shows, title } from "./support.js";

/** What `buildGuard` makes. */
export const GUARD = `chart Guard {
    event Noise;
    input sees: bool;

    state Calm {
        when sees -> Chase;
        state Patrol { on Noise -> Search; }
        state Search { after 3s -> Patrol; }
    }
    state Chase { when !sees for 2s -> Search; }
}
`;

/** Called after each small step, for the animation to take a frame. @typedef {() => Promise<unknown>} Watch */

/** Waits until the picture shows every edit. @param {Page} page */
async function drawn(page) {
  await shows(page.locator("#saving"), /^saved$/);
  await page.locator("#diagram[aria-busy=false]").waitFor();
}

/** Types into the prompt, and waits until that is taken. @type {(page: Page, text: string, watch?: Watch) => Promise<void>} */
export const enter = async (page, text, watch) => {
  const prompt = await page.waitForSelector("#prompt");
  for (const letters of text.match(/.{1,3}/g) ?? []) {
    await page.keyboard.type(letters);
    await watch?.();
  }
  await page.keyboard.press("Enter");
  await prompt.waitForElementState("hidden");
};

/** Drags from the middle of one thing to a share of the height of another. @type {(page: Page, from: Locator, to: Locator, share?: number, watch?: Watch) => Promise<void>} */
export const dragTo = async (page, from, to, share = 0.5, watch) => {
  await drawn(page);
  const [start, end] = [await from.boundingBox(), await to.boundingBox()];
  assert.ok(start && end);
  const [x, y] = [start.x + start.width / 2, start.y + start.height / 2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  for (const part of [0.25, 0.5, 0.75, 1]) {
    await page.mouse.move(x + (end.x + end.width / 2 - x) * part, y + (end.y + end.height * share - y) * part);
    await watch?.();
  }
  await page.mouse.up();
};

/** Builds `GUARD` in an empty chart. @type {(page: Page, watch?: Watch) => Promise<void>} */
export const buildGuard = async (page, watch) => {
  for (const name of ["Calm", "Patrol", "Search", "Run"]) {
    await press(page, "Add a state");
    await enter(page, name, watch);
    await title(page, name).waitFor();
    await watch?.();
  }
  await drawn(page);
  await title(page, "Run").dblclick();
  await enter(page, "Chase", watch);
  await title(page, "Chase").waitFor();
  for (const name of ["Patrol", "Search"]) {
    await dragTo(page, title(page, name), row(page, "Calm"), 0.5, watch);
    await row(page, name).and(page.locator("[aria-level='3']")).waitFor();
  }
  /** @type {(from: string, to: string, trigger: string, missing?: string) => Promise<void>} */
  const connect = async (from, to, trigger, missing) => {
    await drawn(page);
    await title(page, from).click();
    await watch?.();
    await dragTo(page, page.getByRole("button", { name: "Draw a transition" }), title(page, to), 0.5, watch);
    await enter(page, trigger, watch);
    if (missing) {
      const remedy = page.getByRole("button", { name: `Declare ${missing}` });
      await remedy.hover();
      for (let frame = 0; frame < 4; frame++) await watch?.();
      await remedy.click();
    }
    await shows(page.locator("#problems"), /^$/);
    await shows(page.locator("#saving"), /^saved$/);
  };
  await connect("Patrol", "Search", "Noise", "event Noise");
  await connect("Search", "Patrol", "after 3s");
  await connect("Calm", "Chase", "when sees", "input sees");
  await connect("Chase", "Search", "when !sees for 2s");
};
