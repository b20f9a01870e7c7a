// node frames.mjs PAGE: how long a timeline takes to open, and its frame times while zooming.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Chromium } from "../tests/trace/chromium.mjs";

const folder = mkdtempSync(join(tmpdir(), "frames."));
const browser = await new Chromium(folder).start();
const began = Date.now();
await browser.open(process.argv[2]);
await browser.evaluate(`document.getElementById("whole").click()`);
console.log(`opened in ${Date.now() - began} ms`);

// From the whole run to a 30,000th of it, and back.
const frames = await browser.evaluate(`(async () => {
  const frames = [];
  for (let i = 0, last = performance.now(); i < 120; i++) {
    const wheel = { deltaY: i < 60 ? -60 : 60, deltaX: 7, clientX: 640, clientY: 300 };
    document.getElementById("timeline").dispatchEvent(new WheelEvent("wheel", wheel));
    await new Promise(requestAnimationFrame);
    frames.push(performance.now() - last);
    last = performance.now();
  }
  return frames.sort((a, b) => a - b).map((time) => time.toFixed(1));
})()`);
console.log(`frames: median ${frames[60]} ms, longest ${frames[119]} ms`);
await browser.close();
rmSync(folder, { recursive: true, maxRetries: 5 });
