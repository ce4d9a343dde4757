import type { Transaction } from '../../../wasm/core.js';
import { commit } from '../../node/transaction.js';
import { withTranscripts } from '../../node/transcripts.js';
import { allowance, allowanceFlags } from '../approval.js';
import { chooseFormat, commonFlags, openFolder, parse } from '../command.js';
import { print, terminal } from '../output.js';

export const help = `Usage: context-diet audit [DIR] [OPTIONS]

See from your transcripts which sections came up, which pointers were followed and which skills were used.
It reads those of Claude Code, Codex, Gemini CLI, Copilot CLI and OpenClaw, and quotes none of them.
The result is kept in .context-diet/, where "plan" and the editor find it.

  --days N         How far back to look (default 30)
  --agent ID       Only this agent's sessions (repeatable)
  --tokenizer ID   Count with this tokenizer
  --format FORMAT  text or json

For memory files, such as MEMORY.md:
  --stamp          Update each entry's Audited and Status, and write .memory-audit/DATE.md
  --user           Allow your own memory files, outside the project
  --allow PATH     Allow writing in this folder (repeatable)`;

const flags = {
  ...commonFlags,
  ...allowanceFlags,
  days: { type: 'string' },
  stamp: { type: 'boolean' },
} as const;

export function run(args: string[]): number {
  const { values, positionals } = parse(args, flags);
  const format = chooseFormat(values.format, ['text', 'json']);
  if (values.days !== undefined && !/^[1-9]\d{0,5}$/.test(values.days)) {
    throw new Error(`--days takes a whole number from 1, not "${values.days}".`);
  }
  const days = values.days === undefined ? undefined : Number(values.days);
  const session = openFolder(positionals[0], values);
  const tell = format === 'json' ? console.error : print;
  const write = (transaction: Transaction): void => {
    commit(transaction);
    session.askNow((core) => {
      for (const { path } of transaction.batches.flat()) core.changedOnDisk(path);
    });
  };

  const audit = withTranscripts((source) => session.askNow((core) => core.audit(source, days)));
  print(format === 'json' ? audit.json() : session.askNow((core) => core.auditText(audit, terminal().color)));
  try {
    write(session.askNow((core) => core.prepareEvidence(audit)));
  } catch (error) {
    // A read-only checkout can still be audited.
    console.error(`context-diet: the result was not kept. ${error instanceof Error ? error.message : error}`);
  }
  if (values.stamp) {
    const { transaction, notes } = session.askNow((core) => core.prepareStamps(audit, allowance(values)));
    write(transaction);
    tell(`\n${notes.join('\n')}`);
  }
  return 0;
}
