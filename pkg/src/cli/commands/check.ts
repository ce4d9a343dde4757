import { openSession } from '../../node/runtime.js';
import { chooseFormat, commonFlags, openFolder, parse } from '../command.js';
import { print, terminal } from '../output.js';

export const help = `Usage: context-diet check [DIR] [OPTIONS]

Finds faults, duplicates and broken budgets in the instruction files of the whole tree.
Ends red (exit code 1), yellow or green.

  --base REF       Compare with a git revision: guard protected rules, and show which sections grew
  --format FORMAT  text, json, sarif, github (annotations) or markdown (a pull-request comment)
  --all            In text, list suggestions too
  --strict         Exit with 1 on a warning too
  --agent ID       Check for this agent, not for those the project uses; may be repeated
  --tokenizer ID   Count with this tokenizer`;

export async function run(args: string[]): Promise<number> {
  const flags = { base: { type: 'string' }, all: { type: 'boolean' }, strict: { type: 'boolean' } } as const;
  const { values, positionals } = parse(args, { ...commonFlags, ...flags });
  const [folder = '.'] = positionals;
  const format = chooseFormat(values.format, ['text', 'json', 'sarif', 'github', 'markdown']);
  const style = { format, color: terminal().color, all: values.all ?? false };
  const session = openFolder(folder, values);
  const base = values.base === undefined ? undefined : await openRevision(folder, values.base, values);
  const { output, status } = session.askNow((core) =>
    base ? base.askNow((earlier) => core.renderCheckSince(earlier, style)) : core.renderCheck(style),
  );
  print(output);
  return status === 'red' || (values.strict && status === 'yellow') ? 1 : 0;
}

async function openRevision(folder: string, revision: string, flags: Parameters<typeof openFolder>[1] = {}) {
  const { revisionHost } = await import('../../node/revision.js');
  return openSession({ folder, agents: flags.agent ?? [], tokenizer: flags.tokenizer }, revisionHost(folder, revision));
}
