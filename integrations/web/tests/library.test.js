// The library itself on wasm, through the functions that the `checks` crate exports.

import assert from "node:assert/strict";
import { suite, test } from "node:test";
import { countStagingBuffers, removeWebGpu, useBrowser } from "./browser.js";

const CPU_CHECKS = ["cpu_matches_reference", "cpu_bender_blends_a_scan", "counts_beyond_32_bits_are_refused"];
const GPU_CHECKS = [
  "gpu_matches_reference",
  "a_stream_spans_several_passes",
  "blocking_calls_are_refused",
  "an_abandoned_bake_leaves_the_baker_usable",
];

/** Calls a function of the build in the page's folder, and returns its result. */
async function call(t, { page, complaints }, name) {
  const called = page.evaluate(async (name) => {
    const checks = await import(new URL("checks.js", location));
    await checks.default();
    // A panic in an async function leaves its promise pending, and is an uncaught error.
    const panicked = new Promise((_, reject) => {
      onerror = reject;
      onunhandledrejection = (event) => reject(event.reason);
    });
    return Promise.race([checks[name](), panicked]);
  }, name);
  const result = await called.catch((error) => assert.fail([...complaints, error.message].join("\n")));
  if (typeof result === "string") t.diagnostic(result);
  return result;
}

suite("with WebGPU", () => {
  const open = useBrowser({ webgpu: true });

  for (const name of GPU_CHECKS) {
    test(name, async (t) => {
      const tab = await open(t, "/full/");
      await call(t, tab, name);
      assert.deepEqual(tab.complaints, []);
    });
  }

  for (const [version, build] of Object.entries({ 29: "wgpu-29", 30: "full", 31: "wgpu-31" })) {
    test(`a pool on wgpu ${version} is right in every frame, and reuses its staging buffers`, async (t) => {
      const tab = await open(t, `/${build}/`, countStagingBuffers);
      const updates = await call(t, tab, `pool_on_wgpu_${version}`);
      const buffers = await tab.page.evaluate(() => stagingBuffers);
      t.diagnostic(`${buffers} staging buffers for ${updates} updates`);
      assert.ok(buffers > 0 && buffers < updates / 10);
      assert.deepEqual(tab.complaints, []);
    });

    test(`every kind of strand on wgpu ${version} matches the reference`, async (t) => {
      const tab = await open(t, `/${build}/`);
      await call(t, tab, `strands_on_wgpu_${version}`);
      assert.deepEqual(tab.complaints, []);
    });
  }

  test("a dispatch that the browser rejects is an error, not a result", async (t) => {
    const tab = await open(t, "/full/", () => {
      GPUComputePassEncoder.prototype.setBindGroup = () => {};
    });
    assert.match(await call(t, tab, "error_of_a_bake"), /^DeviceFailed/);
  });

  test("a device that is lost during a bake is an error", async (t) => {
    const tab = await open(t, "/full/", () => {
      const { createCommandEncoder } = GPUDevice.prototype;
      GPUDevice.prototype.createCommandEncoder = function (descriptor) {
        queueMicrotask(() => this.destroy());
        return createCommandEncoder.call(this, descriptor);
      };
    });
    assert.match(await call(t, tab, "error_of_a_bake"), /^DeviceFailed/);
  });
});

suite("without WebGPU", () => {
  const open = useBrowser({ webgpu: false });

  for (const build of ["full", "simd"]) {
    for (const name of CPU_CHECKS) {
      test(`${name}, in the ${build} build`, async (t) => {
        const tab = await open(t, `/${build}/`);
        assert.equal(await call(t, tab, "has_simd"), build === "simd");
        await call(t, tab, name);
      });
    }
  }

  test("scenes_parse_and_files_give_errors", async (t) => {
    await call(t, await open(t, "/full/"), "scenes_parse_and_files_give_errors");
  });

  for (const [lack, prepare] of [["adapter"], ["navigator.gpu", removeWebGpu]]) {
    test(`opening the GPU is an error if there is no ${lack}`, async (t) => {
      assert.match(await call(t, await open(t, "/full/", prepare), "error_of_a_bake"), /^NoAdapter/);
    });
  }
});
