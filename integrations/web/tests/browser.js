// Headless Chromium, for the site that `SITE_URL` names.

import { after, before } from "node:test";
import { chromium } from "playwright-core";

const QUIET = [
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const SOFTWARE_WEBGPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-angle=swiftshader",
  "--use-vulkan=swiftshader",
  "--use-webgpu-adapter=swiftshader",
];

/** Starts a browser for the tests of this suite. Returns a function that opens a page in it. */
export function useBrowser({ webgpu }) {
  let browser;
  before(async () => {
    browser = await chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: [...QUIET, ...(webgpu ? SOFTWARE_WEBGPU : ["--disable-gpu"])],
      chromiumSandbox: process.getuid?.() !== 0,
    });
  });
  after(() => browser?.close());

  /** `prepare` runs in the page before its own scripts. */
  return async function open(test, path, prepare) {
    const page = await browser.newPage({ viewport: { width: 880, height: 560 } });
    test.after(() => page.close());
    // Only so that a hang ends.
    page.setDefaultTimeout(300_000);
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => {
      if (["warning", "error"].includes(message.type())) complaints.push(message.text());
    });
    if (prepare) await page.addInitScript(prepare);
    await page.goto(new URL(path, process.env.SITE_URL).href);
    return { page, complaints };
  };
}

/** A `prepare` for a browser that has never heard of WebGPU. */
export function removeWebGpu() {
  delete Navigator.prototype.gpu;
}

/** A `prepare` that counts the library's staging buffers in `stagingBuffers`. */
export function countStagingBuffers() {
  const { createBuffer } = GPUDevice.prototype;
  globalThis.stagingBuffers = 0;
  GPUDevice.prototype.createBuffer = function (descriptor) {
    if (descriptor.label === "splinebend staging") stagingBuffers++;
    return createBuffer.call(this, descriptor);
  };
}
