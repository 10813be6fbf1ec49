// What several tests do on the viewer's pages.

import { expect } from "vitest";
import { downloaded } from "./site.ts";

export const CHANGE = JSON.stringify({ goals: [{ outcome: "action", direction: "change" }] });

export async function answerOn(page) {
  await page.locator(".stage[aria-busy=false] .badge").waitFor();
  return JSON.parse(await downloaded(page, "JSON"));
}

/** Over what the field holds, key by key, and then Enter. */
export async function type(page, label, text) {
  await page.getByLabel(label, { exact: true }).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

export function optionsOf(page, label) {
  return expect.poll(() => page.getByLabel(label, { exact: true }).locator("option").allTextContents());
}

/** One part of the address, which follows the page after a pause. */
export function linked(page, key) {
  return expect.poll(async () => new URLSearchParams(await page.evaluate(() => location.hash.slice(1))).get(key));
}

/** The middle of a cell of Canniballs' board, in the scene that takes the pointer. */
export async function cellOn(page, row, column) {
  // A picture is replaced whenever the server's next one arrives, so it is found and measured in one step.
  const boxOf = () => document.querySelector(".touchable svg")?.getBoundingClientRect().toJSON();
  const { x, y, width, height } = await (await page.waitForFunction(boxOf)).jsonValue();
  const size = Math.min(width, height);
  return [x + (width - size) / 2 + ((column + 0.5) * size) / 12, y + (height - size) / 2 + ((row + 0.5) * size) / 12];
}

/** From one cell to another in a single leap. */
export async function stroke(page, from, to) {
  const [start, end] = [await cellOn(page, ...from), await cellOn(page, ...to)];
  await page.mouse.move(...start);
  await page.mouse.down();
  await page.mouse.move(...end);
  await page.mouse.up();
}

/** Keeps the page's requests from the server, until the function that it returns is called. */
export async function holdRequests(page) {
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    const held = [];
    WebSocket.prototype.send = function (data) {
      held.push(() => send.call(this, data));
    };
    window.release = () => {
      WebSocket.prototype.send = send;
      held.forEach((sendIt) => sendIt());
    };
  });
  return () => page.evaluate(() => window.release());
}

/** To an address that differs only in its fragment. In Firefox, `goto` may wait for a load that never comes. */
export async function jump(page, address) {
  await page.evaluate((to) => location.assign(to), address);
}
