import { allowance, allowanceFlags, carryOut, reporter } from '../approval.js';
import { commonFlags, openFolder, parse } from '../command.js';
import { terminal } from '../output.js';

export const help = `Usage: context-diet undo [DIR] [OPTIONS]

Restore every byte that the last change replaced. Run it again to go further back.
It refuses if one of the files has been edited since.

  --yes         Don't ask
  --user        Allow restoring your own files, outside the project
  --allow PATH  Allow restoring files in this folder (repeatable)
  --format F    text (default), or json`;

const flags = { ...allowanceFlags, format: commonFlags.format, yes: { type: 'boolean', short: 'y' } } as const;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, flags);
  const { say, finish } = reporter(values.format);
  const session = openFolder(positionals[0], {}, { recovers: true });
  const change = session.askNow((core) => core.prepareUndo(allowance(values), terminal().color));
  if (!change) say('Nothing to undo in this project.');
  else if (await carryOut(session, change, { yes: values.yes, done: 'Restored.', say })) return finish(change);
  return finish();
}
