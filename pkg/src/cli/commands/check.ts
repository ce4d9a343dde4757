import type { Host } from '../../host.js';
import { openSession } from '../../node/runtime.js';
import type { Session } from '../../session.js';
import { chooseFormat, commonFlags, openFolder, parse } from '../command.js';
import { print, terminal } from '../output.js';

export const help = `Usage: context-diet check [DIR] [OPTIONS]

Finds faults, duplicates and broken budgets in the instruction files of the whole tree.
Ends red (exit code 1), yellow or green.

  --base REF       Compare with a git revision: guard protected rules, and show which sections grew
  --staged         Check what the next commit holds, compared with HEAD or --base
  --format FORMAT  text, json, sarif, github (annotations) or markdown (a pull-request comment)
  --all            In text, list suggestions too
  --strict         Exit with 1 on a warning too
  --fix            Show the fixes for broken imports, paths and scopes, and write them if you approve
  --yes            Approve without asking
  --agent ID       Check for this agent, not for those the project uses; may be repeated
  --tokenizer ID   Count with this tokenizer`;

const on = { type: 'boolean' } as const;
const flags = { ...commonFlags, base: { type: 'string' }, staged: on, all: on, strict: on, fix: on, yes: on } as const;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, flags);
  const [folder = '.'] = positionals;
  const format = chooseFormat(values.format, ['text', 'json', 'sarif', 'github', 'markdown']);
  if (values.fix && (values.staged || format !== 'text')) {
    throw new Error("--fix edits the working tree and shows a diff, so it doesn't go with --staged or --format.");
  }
  const open = (host?: Host): Session | undefined =>
    host && openSession({ folder, agents: values.agent ?? [], tokenizer: values.tokenizer }, host);
  const working = openFolder(folder, values);
  const hosts = values.base !== undefined || values.staged ? await revisions(folder, values) : {};
  const [session, base] = [open(hosts.current) ?? working, open(hosts.base)];
  if (values.fix) await fix(session, values.yes);
  const style = { format, color: terminal().color, all: values.all ?? false };
  const { output, status } = session.askNow((core) =>
    base ? base.askNow((earlier) => core.renderCheckSince(earlier, style)) : core.renderCheck(style),
  );
  print(output);
  return status === 'red' || (values.strict && status === 'yellow') ? 1 : 0;
}

async function revisions(
  folder: string,
  { base, staged }: { base?: string | undefined; staged?: boolean | undefined },
): Promise<{ current?: Host; base?: Host }> {
  const { git, revisionHost } = await import('../../node/revision.js');
  const answer = (...args: string[]): string =>
    git(folder, ...args)
      .toString()
      .trim();
  // Before the first commit, HEAD names nothing.
  const earlier = base ?? (answer('rev-list', '--ignore-missing', '--max-count=1', 'HEAD') || undefined);
  return {
    ...(staged && { current: revisionHost(folder, answer('write-tree')) }),
    ...(earlier !== undefined && { base: revisionHost(folder, earlier) }),
  };
}

async function fix(session: Session, yes: boolean | undefined): Promise<void> {
  const change = session.askNow((core) => core.prepareFixes(terminal().color));
  if (change) await (await import('../approval.js')).carryOut(session, change, { yes });
  print(change ? '\n' : 'No finding has a fix that --fix can make.\n\n');
}
