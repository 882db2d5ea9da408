// Runs the animation, and shows what the wasm module reports.

import init, { Demo } from "./splinebend_web.js";

const element = (selector) => document.querySelector(selector);
const [canvas, footer, output, button] = ["canvas", "footer", "output", "button"].map(element);

function showInstead(selector) {
  canvas.hidden = footer.hidden = true;
  element(selector).hidden = false;
}

function describe(frame, { vertices, position, normal_degrees, failed_bends }) {
  const verdict = failed_bends === 0 ? "matches" : "does not match";
  return (
    `Frame ${frame} ${verdict} the CPU reference. Worst of ${vertices.toLocaleString("en")} vertices: ` +
    `position ${position.toExponential(1)}, normal ${normal_degrees.toExponential(1)}°.`
  );
}

function fail(error) {
  element("#reason").textContent = error.message ?? error;
  showInstead("#failure");
}

async function run() {
  await init();
  const demo = await Demo.open(canvas);
  if (!demo) return showInstead("#no-webgpu");

  let frames = 0;
  async function compare() {
    button.disabled = true;
    const frame = frames;
    output.value = describe(frame, await demo.compare());
    button.disabled = false;
  }
  button.onclick = () => compare().catch(fail);
  footer.hidden = false;

  for (;;) {
    const milliseconds = await new Promise(requestAnimationFrame);
    const size = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    demo.draw(milliseconds / 1000, ...size);
    if (++frames === 1) compare().catch(fail);
  }
}

run().catch(fail);
