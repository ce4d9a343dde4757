import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Allowance, PendingChange } from '../../wasm/core.js';
import { commit } from '../node/transaction.js';
import type { Session } from '../session.js';
import { print } from './output.js';

/** The flags that widen where a command may write. */
export const allowanceFlags = {
  user: { type: 'boolean' },
  allow: { type: 'string', multiple: true },
} as const;

export function allowance(flags: { user?: boolean | undefined; allow?: string[] | undefined }): Allowance {
  return { user: flags.user ?? false, paths: (flags.allow ?? []).map((path) => resolve(path)) };
}

/** Asks a yes-or-no question at the terminal. Anything but a yes is a no. */
export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY)
    throw new Error('There is no terminal to ask at, so nothing was changed. Approve with --yes.');
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((answered) => {
    prompt.once('close', () => answered(''));
    prompt.question(`${question} [y/N] `, answered);
  });
  prompt.close();
  return /^y(es)?$/i.test(answer.trim());
}

/** Writes a change, and has the session read its files afresh. */
export function write(session: Session, { transaction }: PendingChange): void {
  commit(transaction);
  session.askNow((core) => {
    for (const { path } of transaction.batches.flat()) core.changedOnDisk(path);
  });
}

/** Shows a change, asks unless `yes`, writes it, and prints predicted against measured. Tells whether it wrote. */
export async function carryOut(
  session: Session,
  change: PendingChange,
  { yes = false, done = 'Done. "context-diet undo" takes it back.' }: { yes?: boolean | undefined; done?: string } = {},
): Promise<boolean> {
  print(change.preview);
  if (!yes && !(await confirm('Write these changes?'))) {
    print('Nothing was changed.');
    return false;
  }
  write(session, change);
  print(`\n${session.askNow((core) => core.outcome(change.predicted))}${done}`);
  return true;
}
