// Hosts the engine's WebAssembly module, which `engine/lib.rs` defines.
//
// A worker reads no message while it searches, and shared memory needs special headers. So a request that may be
// stopped comes with the address of an empty blob, which the page revokes to stop it. The worker can see that.

import { Engine, initSync } from "../../generated/module.js";

/** The first message is the module, and each later one a request. */
export type Message = WebAssembly.Module | { lines: string; lifeline?: string };
/** The engine's lines, and then `null` when the request is done. */
export type Reply = string | null;

/** A look at the lifeline costs up to a millisecond. */
const LOOK_EVERY_MS = 40;

let engine: Engine;
let lifeline: string | undefined;
let nextLook = 0;
let isCut = false;

const reply: (reply: Reply) => void = postMessage;

function isRevoked(address: string): boolean {
  const probe = new XMLHttpRequest();
  probe.open("GET", address, false);
  try {
    probe.send();
    return probe.status !== 200;
  } catch {
    return true;
  }
}

const host = {
  isStopWanted() {
    if (lifeline && !isCut && performance.now() >= nextLook) {
      isCut = isRevoked(lifeline);
      nextLook = performance.now() + LOOK_EVERY_MS;
    }
    return isCut;
  },
  writeLine: (line: string) => reply(line),
};
Object.assign(globalThis, { host });

addEventListener("message", ({ data }: MessageEvent<Message>) => {
  if (!("lines" in data)) {
    initSync({ module: data });
    engine = Engine.start();
    return;
  }
  [lifeline, isCut, nextLook] = [data.lifeline, false, performance.now() + LOOK_EVERY_MS];
  engine.obey(data.lines);
  reply(null);
});
