import { allowance, allowanceFlags, carryOut } from '../approval.js';
import { openFolder, parse } from '../command.js';
import { print, terminal } from '../output.js';

export const help = `Usage: context-diet undo [DIR] [OPTIONS]

Restore every byte that the last change replaced. Run it again to go further back.
It refuses if one of the files has been edited since.

  --yes         Don't ask
  --user        Allow restoring your own files, outside the project
  --allow PATH  Allow restoring files in this folder (repeatable)`;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { ...allowanceFlags, yes: { type: 'boolean', short: 'y' } });
  const session = openFolder(positionals[0]);
  const change = session.askNow((core) => core.prepareUndo(allowance(values), terminal().color));
  if (change) await carryOut(session, change, { yes: values.yes, done: 'Restored.' });
  else print('Nothing to undo in this project.');
  return 0;
}
