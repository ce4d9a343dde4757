import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import type { TranscriptSource } from '../../wasm/core.js';

const BAR_WIDTH = 30;
const REDRAW_MILLISECONDS = 100;

/** Lets `use` stream transcripts from the disk, with a progress bar when standard error is a terminal. */
export function withTranscripts<T>(use: (source: TranscriptSource) => T): T {
  let current: { path: string; file: number } | undefined;
  let buffer = Buffer.alloc(0);
  let drawnAt = Date.now();
  let isDrawn = false;

  const close = (): void => {
    if (current) closeSync(current.file);
    current = undefined;
  };
  const open = (path: string): number => {
    if (current?.path === path) return current.file;
    close();
    // Opening a pipe would wait for ever.
    if (!statSync(path).isFile()) throw new Error('not a file');
    current = { path, file: openSync(path, 'r') };
    return current.file;
  };

  try {
    return use({
      facts(path) {
        try {
          const { size, mtimeMs } = fstatSync(open(path));
          return [size, mtimeMs];
        } catch {
          return undefined;
        }
      },
      read(path, offset, length) {
        if (buffer.length < length) buffer = Buffer.alloc(length);
        try {
          return buffer.subarray(0, readSync(open(path), buffer, 0, length, offset));
        } catch {
          // The agent may delete a transcript at any time.
          return buffer.subarray(0, 0);
        }
      },
      progress(done, total) {
        if (Date.now() - drawnAt < REDRAW_MILLISECONDS || !process.stderr.isTTY) return;
        [drawnAt, isDrawn] = [Date.now(), true];
        const bar = '█'.repeat((done / total) * BAR_WIDTH).padEnd(BAR_WIDTH, '░');
        process.stderr.write(`\rReading transcripts ${bar} ${Math.round(done / 1e6)} of ${Math.round(total / 1e6)} MB`);
      },
    });
  } finally {
    close();
    if (isDrawn) process.stderr.write('\r\x1b[K');
  }
}
