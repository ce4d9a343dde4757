import { fstatSync, writeSync } from 'node:fs';

/** How the core should draw text. */
export function terminal(): { color: boolean; width: number } {
  if (!fstatSync(1).isCharacterDevice() || !process.stdout.isTTY) return { color: false, width: 100 };
  return { color: process.stdout.hasColors(), width: process.stdout.columns || 100 };
}

/** Writes to standard output without setting up its stream, which would add to every command's start-up. */
export function print(text: string): void {
  let rest = Buffer.from(text === '' || text.endsWith('\n') ? text : `${text}\n`);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(1, rest));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EPIPE') return;
      if (code !== 'EAGAIN') throw error;
    }
  }
}
