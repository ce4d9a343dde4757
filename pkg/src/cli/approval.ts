import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Allowance, PendingChange } from '../../wasm/core.js';
import { commit } from '../node/transaction.js';
import type { Session } from '../session.js';
import { chooseFormat } from './command.js';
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

/** With `--format json`, words go to standard error, and standard output gets what was written. */
export function reporter(format: string | undefined): { say(text: string): void; finish(written?: PendingChange): 0 } {
  if (chooseFormat(format, ['text', 'json']) === 'text') return { say: print, finish: () => 0 };
  return {
    say: (text) => console.error(text),
    finish(written) {
      print(JSON.stringify({ version: 1, changed: written !== undefined, agents: written?.predicted ?? [] }));
      return 0;
    },
  };
}

interface Manner {
  yes?: boolean | undefined;
  done?: string;
  say?: (text: string) => void;
}

/** Shows a change, asks unless `yes`, writes it, and prints predicted against measured. Tells whether it wrote. */
export async function carryOut(
  session: Session,
  change: PendingChange,
  { yes = false, done = 'Done. "context-diet undo" takes it back.', say = print }: Manner = {},
): Promise<boolean> {
  say(change.preview);
  if (!yes && !(await confirm('Write these changes?'))) {
    say('Nothing was changed.');
    return false;
  }
  write(session, change);
  say(`\n${session.askNow((core) => core.outcome(change.predicted))}${done}`);
  return true;
}
