import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text as readStream } from 'node:stream/consumers';
import { disk } from '../../node/disk.js';
import { commit } from '../../node/transaction.js';
import type { Session } from '../../session.js';
import { chooseFormat, commonFlags, openFolder, parse } from '../command.js';
import { print, terminal } from '../output.js';

export const help = `Usage: context-diet calibrate [DIR] [OPTIONS]

Sets what Claude Code says it loaded beside our prediction, file by file, and names the tokenizer that fits.
Without --from, it reads the latest transcript of a session started in DIR.

  --from FILE      The output of /context, or a transcript. With "-", paste it or pipe it:
                     claude -p /context | context-diet calibrate --from -
  --save           When no tokenizer fits, store a factor in .context-diet/; figures then show "≈"
  --reset          Remove that factor
  --format FORMAT  text or json`;

/** A transcript lists its instruction files near its start, and can be far longer than this. */
const TRANSCRIPT_START_BYTES = 16 << 20;

export async function run(args: string[]): Promise<number> {
  const flags = { from: { type: 'string' }, save: { type: 'boolean' }, reset: { type: 'boolean' } } as const;
  const { values, positionals } = parse(args, { format: commonFlags.format, ...flags });
  const format = chooseFormat(values.format, ['text', 'json']);
  const session = openFolder(positionals[0]);
  if (values.reset) {
    commit(session.askNow((core) => core.resetCalibration()));
    console.error('No factor is stored now.');
    return 0;
  }
  const input = values.from === undefined ? latestTranscript(session) : await readInput(values.from);
  const { color } = terminal();
  print(
    session.askNow((core) =>
      format === 'json' ? JSON.stringify(core.calibrate(input)) : core.calibrateText(input, color),
    ),
  );
  if (values.save) {
    commit(session.askNow((core) => core.saveCalibration(input)));
    console.error('Stored the factor in .context-diet/calibration.json.');
  }
  return 0;
}

function readStart(path: string): string {
  return new TextDecoder().decode(disk.read(path, TRANSCRIPT_START_BYTES));
}

async function readInput(from: string): Promise<string> {
  if (from === '-') {
    if (process.stdin.isTTY) console.error('Paste the output of "/context all", then press Ctrl+D on an empty line.');
    return readStream(process.stdin);
  }
  const stats = statSync(from, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new Error(`"${from}" is not a file.`);
  return stats.isFile() ? readStart(from) : readFileSync(from, 'utf8');
}

function latestTranscript(session: Session): string {
  const folder = session.askNow((core) => core.transcriptFolder());
  const transcripts = (statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? disk.list(folder) : [])
    .filter(({ name, kind }) => kind === 'file' && name.endsWith('.jsonl'))
    .map(({ name }) => ({ path: join(folder, name), time: statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => b.time - a.time);
  for (const { path } of transcripts) {
    const text = readStart(path);
    if (session.askNow((core) => core.listsLoadedFiles(text))) return text;
  }
  throw new Error(`No transcript in ${folder} lists instruction files. Give the output of /context with --from.`);
}
