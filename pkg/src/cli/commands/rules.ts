import { chooseFormat, commonFlags, openFolder, parse } from '../command.js';
import { print, terminal } from '../output.js';

export const help = `Usage: context-diet rules [FILE...] [OPTIONS]

List the rules whose violation can't be undone, each with its line, kind and id.
Without a FILE: the rules in every file that the agents load.

  --explain        Say why each rule is protected
  --agent ID       Without a FILE, only this agent's files
  --format FORMAT  text (the default) or json`;

export function run(args: string[]): number {
  const flags = { agent: commonFlags.agent, format: commonFlags.format, explain: { type: 'boolean' } } as const;
  const { values, positionals } = parse(args, flags, Infinity);
  const format = chooseFormat(values.format, ['text', 'json']);
  const { text, problems } = openFolder('.', values).askNow((core) => {
    if (format === 'text') return core.rulesText(positionals, terminal().width, values.explain ?? false);
    const list = core.rules(positionals);
    return { text: JSON.stringify(list), problems: list.problems };
  });
  print(text);
  if (problems.length > 0) throw new Error(problems.join('\n'));
  return 0;
}
