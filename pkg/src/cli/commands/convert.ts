import { allowance, allowanceFlags, carryOut } from '../approval.js';
import { commonFlags, openFolder, parse } from '../command.js';
import { terminal } from '../output.js';

export const help = `Usage: context-diet convert TARGET [DIR] [OPTIONS]

Turns every import of TARGET into a conditional pointer. Its protected rules stay loaded.
TARGET is relative to DIR. The diff is shown, and nothing is written without approval.

  --when TEXT      When the agent should read it; the default comes from its headings
  --back           Turn the pointer to TARGET into an import instead
  --yes            Approve without asking
  --user           Allow edits to your own files outside the project
  --allow PATH     Allow edits below PATH
  --agent ID       Measure for this agent
  --tokenizer ID   Count with this tokenizer`;

export async function run(args: string[]): Promise<number> {
  const flags = { when: { type: 'string' }, back: { type: 'boolean' }, yes: { type: 'boolean' } } as const;
  const { agent, tokenizer } = commonFlags;
  const { values, positionals } = parse(args, { agent, tokenizer, ...allowanceFlags, ...flags }, 2);
  const [target, folder] = positionals;
  if (target === undefined) throw new Error('Name the imported file: context-diet convert docs/api.md');
  const session = openFolder(folder, values);
  const change = session.askNow((core) =>
    core.prepareConversion(target, values.when, values.back ?? false, allowance(values), terminal().color),
  );
  await carryOut(session, change, { yes: values.yes });
  return 0;
}
