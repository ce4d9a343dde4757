import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { Transaction, Write } from '../../wasm/core.js';

type Staged = Write & { staging: string };

/** Writes every file of a transaction, or none. The core has decided what to write, and in which order. */
export function commit(transaction: Transaction): void {
  const batches = transaction.batches.map((batch) => batch.map((write) => withStaging(write, transaction.staging)));
  const writes = batches.flat();
  const modes = new Map(writes.map(({ path }) => [path, fs.statSync(path, { throwIfNoEntry: false })]));
  // Text from a file that only its owner can read must not reach others through a new file or a backup.
  const isPrivate = [...modes.values()].some((stats) => stats && (stats.mode & 0o044) === 0);
  const done: Staged[] = [];
  const created: string[] = [];
  const stage = ({ path, after, staging }: Staged): void => {
    fs.rmSync(staging, { force: true });
    if (after == null) return;
    makeFolder(dirname(staging), created);
    writeNewFile(staging, after, modes.get(path), isPrivate ? 0o600 : 0o666);
  };

  deferSignals();
  try {
    for (const batch of batches) {
      batch.forEach(stage);
      batch.forEach(checkUnchanged);
      for (const { path, after } of batch) if (after != null) makeFolder(dirname(path), created);
      for (const write of batch) {
        replace(write);
        done.push(write);
      }
    }
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    try {
      for (const { staging } of writes) if (fs.existsSync(staging)) fs.rmSync(staging);
      for (const write of done.reverse()) {
        const inverse = { ...write, before: write.after, after: write.before };
        stage(inverse);
        replace(inverse);
      }
    } catch {
      throw new Error(`${cause}. Some files were written: run "context-diet undo" to restore them.`);
    }
    created.reverse().forEach(removeIfEmpty);
    throw new Error(`${cause}. No file was changed.`);
  }
  transaction.emptied.forEach(removeIfEmpty);
}

/** The name depends on the path alone, so that `undo` can clear it after a kill. */
function withStaging(write: Write, folder: string): Staged {
  const name = `.context-diet-${createHash('sha256').update(write.path).digest('hex').slice(0, 16)}`;
  // A rename can't cross disks, so a file outside the project is staged beside itself.
  const isNear = write.path.startsWith(`${dirname(folder)}/`);
  return { ...write, staging: join(isNear ? folder : dirname(write.path), name) };
}

/** With a listener, a signal waits for the synchronous work at hand. It then has its usual effect. */
function deferSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    const raise = (): void => {
      if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
    };
    process.once(signal, raise);
    setImmediate(() => process.off(signal, raise));
  }
}

function makeFolder(folder: string, created: string[]): void {
  if (fs.existsSync(folder)) return;
  makeFolder(dirname(folder), created);
  fs.mkdirSync(folder);
  created.push(folder);
}

function writeNewFile(path: string, text: string, like: fs.Stats | undefined, mode: number): void {
  const file = fs.openSync(path, 'wx', like?.mode ?? mode);
  try {
    if (like) {
      if (process.getuid?.() === 0) fs.fchownSync(file, like.uid, like.gid);
      fs.fchmodSync(file, like.mode);
    }
    fs.writeFileSync(file, text);
    fs.fsyncSync(file);
  } finally {
    fs.closeSync(file);
  }
}

/** The user may have edited a file while reading the diff. */
function checkUnchanged({ path, before }: Write): void {
  const exists = fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  const isSame = before == null ? !exists : exists && fs.readFileSync(path).equals(Buffer.from(before));
  if (!isSame) throw new Error(`${path} changed in the meantime`);
  // A rename would get round a file's being read-only.
  if (exists) fs.accessSync(path, fs.constants.W_OK);
}

function replace({ path, after, staging }: Staged): void {
  if (after == null) fs.rmSync(path, { force: true });
  else fs.renameSync(staging, path);
}

function removeIfEmpty(folder: string): void {
  if (fs.existsSync(folder) && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
}
