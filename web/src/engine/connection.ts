// Speaks UCI to an engine in a worker.

import { Problem } from "../problem.ts";
import type { Message, Reply } from "./worker.ts";

export interface Listener {
  /** Stops the engine, and makes the request fail. */
  signal?: AbortSignal;
  onLine?: (line: string) => void;
}

/** Little enough for a phone. */
const HASH_MIB = 64;
/** What starts a refusal. An option's name means nothing to a player. */
const REFUSAL = /^(ERROR|UNKNOWN) (setoption [^:]*: )?/;
/** A module that only declares a function type with a 128-bit vector. */
const SIMD_PROBE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b);
const NO_DOWNLOAD = "it could not be downloaded. Check the connection, and reload the page";

async function compile(): Promise<WebAssembly.Module> {
  if (!globalThis.WebAssembly?.validate(SIMD_PROBE)) throw new Problem("this browser lacks WebAssembly SIMD");
  try {
    return await WebAssembly.compile(await (await fetch("engine.wasm")).arrayBuffer());
  } catch (cause) {
    // A host's page of errors, or half of the file, does not compile either.
    throw new Problem(NO_DOWNLOAD, { cause });
  }
}

const compiled = compile();

class Connection {
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  /** Sends `lines` once earlier requests are done, and gives all that the engine answers. A refusal is an error. */
  ask(lines: string[], { signal, onLine }: Listener = {}): Promise<string[]> {
    const answer = this.#queue.then(async () => {
      this.#worker ??= await this.#start();
      const replies = await this.#exchange(this.#worker, lines, { signal, onLine });
      signal?.throwIfAborted();
      const refusal = replies.find((line) => REFUSAL.test(line));
      if (refusal) throw new Problem(refusal.replace(REFUSAL, ""));
      return replies;
    });
    this.#queue = answer.catch(() => {});
    return answer;
  }

  async #start(): Promise<Worker> {
    const engine: Message = await compiled;
    const worker = new Worker("worker.js");
    worker.postMessage(engine);
    // The module has no source of chance of its own.
    const options = { Hash: HASH_MIB, Seed: Math.floor(Math.random() * 2 ** 32), UCI_ShowWDL: true };
    await this.#exchange(worker, ["uci", ...setOptions(options)], {});
    return worker;
  }

  async #exchange(worker: Worker, lines: string[], { signal, onLine }: Listener): Promise<string[]> {
    signal?.throwIfAborted();
    const lifeline = signal && URL.createObjectURL(new Blob());
    const cut = () => lifeline && URL.revokeObjectURL(lifeline);
    signal?.addEventListener("abort", cut);
    const replies: string[] = [];
    return new Promise<string[]>((resolve, reject) => {
      worker.onmessage = ({ data: line }: MessageEvent<Reply>) => {
        if (line === null) return resolve(replies);
        replies.push(line);
        if (!signal?.aborted) onLine?.(line);
      };
      // A module that has trapped cannot go on, so the next request gets a new one.
      worker.onerror = (event) => {
        event.preventDefault();
        worker.terminate();
        this.#worker = undefined;
        const hasRun = event instanceof ErrorEvent;
        reject(new Problem(hasRun ? "the engine failed, perhaps for lack of memory" : NO_DOWNLOAD));
      };
      worker.postMessage({ lines: lines.join("\n"), lifeline } satisfies Message);
    }).finally(() => {
      signal?.removeEventListener("abort", cut);
      cut();
    });
  }
}

export function setOptions(options: Record<string, string | number | boolean>): string[] {
  return Object.entries(options).map(([name, value]) => `setoption name ${name} value ${value}`);
}

/** The words after `name` in the last reply that starts with it. */
export function wordsOf(replies: string[], name: string): string[] {
  const lines = replies.map((line) => line.split(" "));
  return lines.findLast(([first]) => first === name)?.slice(1) ?? [];
}

/** Judges positions, and reads and writes files. It never searches, so it answers while the other does. */
export const clerk = new Connection();
export const thinker = new Connection();
