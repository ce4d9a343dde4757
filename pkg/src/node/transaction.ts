import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Transaction, Write } from '../../wasm/core.js';

/** Writes every file of a transaction, or none. The core has decided what to write, and in which order. */
export function commit({ batches, emptied }: Transaction): void {
  const writes = batches.flat();
  const modes = new Map(writes.map(({ path }) => [path, fs.statSync(path, { throwIfNoEntry: false })]));
  // Text from a file that only its owner can read must not reach others through a new file or a backup.
  const isPrivate = [...modes.values()].some((stats) => stats && (stats.mode & 0o044) === 0);
  const done: Write[] = [];
  const created: string[] = [];
  const stage = ({ path, after }: Write): void => {
    fs.rmSync(stagingPath(path), { force: true });
    if (after == null) return;
    makeFolder(dirname(path), created);
    writeNewFile(stagingPath(path), after, modes.get(path), isPrivate ? 0o600 : 0o666);
  };

  // With a listener, a signal waits until this synchronous work is over.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(2));
  try {
    for (const batch of batches) {
      batch.forEach(stage);
      batch.forEach(checkUnchanged);
      for (const write of batch) {
        replace(write);
        done.push(write);
      }
    }
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    try {
      for (const { path } of writes) if (fs.existsSync(stagingPath(path))) fs.rmSync(stagingPath(path));
      for (const { path, before, after } of done.reverse()) {
        const inverse = { path, before: after, after: before };
        stage(inverse);
        replace(inverse);
      }
    } catch {
      throw new Error(`${cause}. Some files were written: run "context-diet undo" to restore them.`);
    }
    created.reverse().forEach(removeIfEmpty);
    throw new Error(`${cause}. No file was changed.`);
  }
  emptied.forEach(removeIfEmpty);
}

/** Beside the file, since a rename can't cross disks. A fixed name lets `undo` clear it after a kill. */
function stagingPath(path: string): string {
  return join(dirname(path), `.${basename(path)}.context-diet`);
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

function replace({ path, after }: Write): void {
  if (after == null) fs.rmSync(path, { force: true });
  else fs.renameSync(stagingPath(path), path);
}

function removeIfEmpty(folder: string): void {
  if (fs.existsSync(folder) && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
}
