import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { PayloadUses, Recordings } from '../../../wasm/core.js';
import { withTranscripts } from '../../node/transcripts.js';
import type { Session } from '../../session.js';
import { confirm } from '../approval.js';
import { chooseFormat, commonFlags, openFolder, parse } from '../command.js';
import { print, terminal } from '../output.js';
import { capture, findClient } from '../payload/client.js';
import { save } from './plan.js';

export const help = `Usage: context-diet payload [DIR] [OPTIONS]

Rank every part of Claude Code's first request, and measure which settings shrink it.
It starts your own client against a recorder on this machine, so nothing is sent or spent.

  --yes            Start the client without asking
  --quick          Record once, and measure no settings
  --choose A,B     Measure just these settings, each alone and all together
  --out FILE       Write the chosen settings as a plan, for "context-diet apply"
  --user           Plan them for ~/.claude/settings.json, not .claude/settings.local.json
  --forward        Send the first request on to the API, to learn its real input tokens
  --save FILE      Save the request's body
  --from FILE      Read a saved request, and start nothing
  --client PATH    The client to start (default: claude, on your PATH)
  --tokenizer ID   Default: that of the request's model
  --format FORMAT  text or json`;

const flags = {
  format: commonFlags.format,
  tokenizer: commonFlags.tokenizer,
  yes: { type: 'boolean', short: 'y' },
  quick: { type: 'boolean' },
  choose: { type: 'string', multiple: true },
  out: { type: 'string' },
  user: { type: 'boolean' },
  forward: { type: 'boolean' },
  save: { type: 'string' },
  from: { type: 'string' },
  client: { type: 'string' },
} as const;

type Flags = ReturnType<typeof parse<typeof flags>>['values'];

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, flags);
  const isJson = chooseFormat(values.format, ['text', 'json']) === 'json';
  checkCombination(values);
  const session = openFolder(positionals[0], { agent: ['claude-code'], tokenizer: values.tokenizer });
  const uses = withTranscripts((source) =>
    session.askNow((core) => core.payloadUses(values.from || values.quick ? undefined : source)),
  );
  const folder = resolve(positionals[0] ?? '.');
  const recordings = values.from ? saved(values.from) : await recorded(session, folder, uses, values);
  print(session.askNow((core) => core.payloadReport(recordings, uses, isJson, terminal().color)));
  if (values.out)
    save(
      values.out,
      session.askNow((core) => core.payloadPlan(recordings, uses, values.user ?? false)),
    );
  if (!isJson) print(`\n${nextStep(values)}`);
  return 0;
}

function checkCombination(values: Flags): void {
  const live = (['choose', 'forward', 'save', 'client'] as const).find((flag) => values[flag]);
  if (values.from && live) throw new Error(`--${live} needs a recording, so it can't go with --from.`);
  if (values.quick && values.choose) throw new Error("--choose measures settings, so it can't go with --quick.");
  if (values.out && !values.choose) throw new Error('--out writes the settings that --choose names.');
}

function nextStep({ from, quick, choose, out, user }: Flags): string {
  if (out) return `Nothing was changed. Next: context-diet apply ${out}${user ? ' --user' : ''}`;
  if (choose) return 'Next: add --out plan.json, then "context-diet apply plan.json".';
  if (from || quick) return `To measure which settings shrink it, run this without ${from ? '--from' : '--quick'}.`;
  return 'Next: context-diet payload --choose SETTING,SETTING --out plan.json';
}

function saved(file: string): Recordings {
  try {
    return { request: readFileSync(file, 'utf8') };
  } catch (error) {
    throw new Error(`"${file}" can't be read (${(error as NodeJS.ErrnoException).code}).`);
  }
}

async function recorded(session: Session, folder: string, uses: PayloadUses, values: Flags): Promise<Recordings> {
  const program = findClient(values.client);
  const upstream = values.forward ? apiAddress() : undefined;
  const { notice, noProxy } = session.askNow((core) => core.payloadDeparture(program, upstream?.origin, !values.quick));
  process.stderr.write(`${notice}\n`);
  if (!values.yes && !(await confirm('Start it?'))) throw new Error('Claude Code was not started.');
  const client = { program, folder, noProxy };
  const { request, response, failure, said } = await capture(client, { upstream });
  if (request === undefined)
    throw new Error(`Claude Code sent no request.${said && ` It said: ${JSON.stringify(said)}`}`);
  if (failure) throw new Error(`The request could not be forwarded to ${upstream?.origin}: ${failure}.`);
  // `metadata` identifies the account and the device.
  if (values.save) save(values.save, JSON.stringify({ ...JSON.parse(request), metadata: undefined }));
  const chosen = (values.choose ?? []).flatMap((list) => list.split(',')).map((id) => id.trim());
  const planned = values.quick ? [] : session.askNow((core) => core.payloadTrials(request, chosen, uses));
  const trials: (string | undefined)[] = [];
  for (const settings of planned) {
    showProgress(`Recording ${trials.length + 1} of ${planned.length}…`);
    trials.push((await capture(client, { settings })).request);
  }
  showProgress('');
  return { request, response, trials, chosen };
}

function apiAddress(): URL {
  const address = process.env.ANTHROPIC_BASE_URL || 'https://api.anthropic.com';
  if (!/^https?:\/\//.test(address) || !URL.canParse(address))
    throw new Error('ANTHROPIC_BASE_URL is not an HTTP address.');
  return new URL(address);
}

function showProgress(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${line}`);
}
