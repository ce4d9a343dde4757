import { chooseFormat, commonFlags, openFolder, parse } from '../command.js';
import { print } from '../output.js';

export const help = `Usage: context-diet show [DIR] [OPTIONS]

Prints your text as an agent, started in DIR, gets it: imports pasted in, and whatever the agent strips or cuts left out.

  --agent ID       The default is the first agent in use
  --format FORMAT  text, or json for the exact text
  --tokenizer ID   Count with this tokenizer`;

export function run(args: string[]): number {
  const { values, positionals } = parse(args, commonFlags);
  if (values.agent && values.agent.length > 1) throw new Error('show takes one --agent.');
  const format = chooseFormat(values.format, ['text', 'json']);
  const session = openFolder(positionals[0], values);
  print(session.askNow((core) => (format === 'json' ? JSON.stringify(core.show()) : core.showText())));
  return 0;
}
