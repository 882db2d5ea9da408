// The example page, as a visitor sees it.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { suite, test } from "node:test";
import { PNG } from "pngjs";
import { countStagingBuffers, removeWebGpu, useBrowser } from "./browser.js";

const MATCH = /Frame (\d+) matches the CPU reference\. Worst of [\d,]+ vertices: position (\S+), normal/;

const waitFrames = (page, count) =>
  page.evaluate(async (count) => {
    while (count--) await new Promise(requestAnimationFrame);
  }, count);

/** The comparison's text, once there is one. Fails if the page shows a message instead. */
async function comparison(page) {
  await page
    .locator("output:has-text('Frame') + button:enabled, [role=alert]:visible")
    .first()
    .waitFor({ state: "attached" });
  assert.deepEqual(await page.locator("[role=alert]:visible").allInnerTexts(), []);
  return page.locator("output").innerText();
}

/** The canvas as the browser shows it: a number 0xRRGGBBAA for each pixel. */
async function pixels(page) {
  const { data } = PNG.sync.read(await page.screenshot({ clip: await page.locator("canvas").boundingBox() }));
  return Array.from({ length: data.length / 4 }, (_, pixel) => data.readUInt32BE(4 * pixel));
}

const shareOf = (values, predicate) => values.filter(predicate).length / values.length;

suite("with WebGPU", () => {
  const open = useBrowser({ webgpu: true });

  test("the page draws a shaded mesh that moves", async (t) => {
    const { page, complaints } = await open(t, "/");
    await comparison(page);
    const first = await pixels(page);
    await writeFile(process.env.SCREENSHOT, await page.screenshot());
    await waitFrames(page, 10);
    const second = await pixels(page);

    const covered = shareOf(first, (pixel) => pixel !== first[0]);
    const colors = new Set(first).size;
    // The camera stands still, so only bending moves the outline.
    const moved = shareOf(first, (pixel, at) => (pixel === first[0]) !== (second[at] === first[0]));
    t.diagnostic(`covered ${covered.toFixed(3)}, moved ${moved.toFixed(3)}, ${colors} colours`);
    assert.ok(covered > 0.05 && covered < 0.6);
    assert.ok(colors > 1000);
    assert.ok(moved > 0.005);
    // Only the strands are green.
    const isGreen = (pixel) => ((pixel >>> 16) & 255) > 1.2 * Math.max(pixel >>> 24, (pixel >>> 8) & 255);
    assert.ok(shareOf(first, isGreen) > 0.02);
    assert.deepEqual(complaints, []);
  });

  test("early and late frames match the reference, and staging buffers are reused", async (t) => {
    const { page, complaints } = await open(t, "/", countStagingBuffers);
    const early = await comparison(page);
    await page.setViewportSize({ width: 400, height: 500 });
    await waitFrames(page, 60);
    await page.getByRole("button").click();
    const late = await comparison(page);
    const buffers = await page.evaluate(() => stagingBuffers);
    t.diagnostic(`${early}\n${late}\n${buffers} staging buffers`);

    assert.match(early, MATCH);
    assert.match(late, MATCH);
    const [frame, error] = late.match(MATCH).slice(1).map(Number);
    assert.ok(frame >= 60);
    // f32 and f64 never agree exactly, so zero would mean that something was compared with itself.
    assert.ok(error > 0);
    assert.ok(buffers > 0 && buffers < frame / 4);
    assert.deepEqual(complaints, []);
  });

  test("the page says when the GPU's vertices are wrong", async (t) => {
    const { page } = await open(t, "/", () => {
      GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {};
    });
    assert.match(await comparison(page), /does not match the CPU reference/);
  });

  test("the page says when its device is lost", async (t) => {
    const { page } = await open(t, "/", () => {
      const { requestDevice } = GPUAdapter.prototype;
      GPUAdapter.prototype.requestDevice = async function (descriptor) {
        return (globalThis.device = await requestDevice.call(this, descriptor));
      };
    });
    await comparison(page);
    await page.evaluate(() => device.destroy());
    assert.match(await page.getByRole("alert").innerText(), /The page has stopped\s+the GPU/);
  });
});

suite("without WebGPU", () => {
  const open = useBrowser({ webgpu: false });

  for (const [lack, prepare] of [["adapter"], ["navigator.gpu", removeWebGpu]]) {
    test(`the page says so if there is no ${lack}`, async (t) => {
      const { page } = await open(t, "/", prepare);
      assert.match(await page.getByRole("alert").innerText(), /WebGPU is not available here/);
      assert.equal(await page.locator("canvas").isVisible(), false);
    });
  }
});
