import { statSync } from 'node:fs';
import { type ParseArgsConfig, parseArgs } from 'node:util';
import { openSession } from '../node/runtime.js';
import type { Session } from '../session.js';

/** What each file in `commands/` exports. A thrown error's message goes to standard error, with exit code 2. */
export interface Command {
  /** Printed for `--help`. */
  help: string;
  /** Returns the exit code. */
  run(args: string[]): number | Promise<number>;
}

type Flags = NonNullable<ParseArgsConfig['options']>;
type Parsed<T extends Flags> = ReturnType<typeof parseArgs<{ options: T; allowPositionals: true }>>;

/** The flags that most commands share. */
export const commonFlags = {
  agent: { type: 'string', multiple: true },
  tokenizer: { type: 'string' },
  format: { type: 'string' },
} as const;

export function parse<const T extends Flags>(args: string[], options: T, maxPositionals = 1): Parsed<T> {
  const parsed = parseArgs({ args, options, allowPositionals: true });
  const extra = parsed.positionals[maxPositionals];
  if (extra !== undefined) throw new Error(`Unexpected argument "${extra}". See --help.`);
  return parsed;
}

/** The value of `--format`; the first of `formats` is the default. */
export function chooseFormat<const T extends string>(value: string | undefined, formats: readonly [T, ...T[]]): T {
  const format = formats.find((known) => known === (value ?? formats[0]));
  if (!format) throw new Error(`Unknown format "${value}". Choose from ${formats.join(', ')}.`);
  return format;
}

/** `recovers` is for a command that deals with an interrupted change itself. */
export function openFolder(
  folder: string | undefined,
  flags: { agent?: string[] | undefined; tokenizer?: string | undefined } = {},
  { recovers = false } = {},
): Session {
  const stats = statSync(folder ?? '.', { throwIfNoEntry: false });
  if (!stats) throw new Error(`"${folder}" is neither a folder nor a command. See --help.`);
  if (!stats.isDirectory()) throw new Error(`"${folder}" is a file. Name the folder that the agent starts in.`);
  const session = openSession({ folder: folder ?? '.', agents: flags.agent ?? [], tokenizer: flags.tokenizer });
  if (!recovers && session.askNow((core) => core.wasInterrupted())) {
    console.error(
      'context-diet: the last change was interrupted, and may be half made. "context-diet undo" takes it back.',
    );
  }
  return session;
}
