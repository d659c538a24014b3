// Hosts the engine's WebAssembly module, which `engine/lib.rs` defines.
//
// A worker reads no message while it searches, and shared memory needs special headers. So a request that may be
// stopped comes with the address of an empty blob, which the page revokes to stop it. The worker can see that.

/** The first message is the module, and each later one a request. */
export type Message = WebAssembly.Module | { lines: string; lifeline?: string };
/** The engine's lines, and then `null` when the request is done. */
export type Reply = string | null;

interface Exports {
  memory: WebAssembly.Memory;
  obey(length: number): void;
}

/** A look at the lifeline costs up to a millisecond. */
const LOOK_EVERY_MS = 40;

let engine: Exports;
let request = new Uint8Array();
let lifeline: string | undefined;
let nextLook = 0;
let isCut = false;

const decoder = new TextDecoder();
const reply: (reply: Reply) => void = postMessage;
/** Addresses arrive as signed numbers. */
const bytesAt = (start: number, length: number) => new Uint8Array(engine.memory.buffer, start >>> 0, length);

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
  now: () => performance.now(),
  is_stop_wanted() {
    if (lifeline && !isCut && performance.now() >= nextLook) {
      isCut = isRevoked(lifeline);
      nextLook = performance.now() + LOOK_EVERY_MS;
    }
    return isCut;
  },
  read_request: (start: number) => bytesAt(start, request.length).set(request),
  write_line: (start: number, length: number) => reply(decoder.decode(bytesAt(start, length))),
};

addEventListener("message", ({ data }: MessageEvent<Message>) => {
  if (!("lines" in data)) {
    engine = new WebAssembly.Instance(data, { host }).exports as unknown as Exports;
    return;
  }
  request = new TextEncoder().encode(data.lines);
  [lifeline, isCut, nextLook] = [data.lifeline, false, performance.now() + LOOK_EVERY_MS];
  engine.obey(request.length);
  reply(null);
});
