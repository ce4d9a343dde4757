import { chooseFormat, commonFlags, openFolder, parse } from '../command.js';
import { print } from '../output.js';

export const help = `Usage: context-diet count FILE... [OPTIONS]

Counts the tokens in whole files, with nothing stripped and nothing imported.

  --tokenizer ID   claude-3 (Claude 3 to 4.6), claude-4.7, claude-4.8 (4.8 and later; the default),
                   o200k (OpenAI) or gemini (an estimate)
  --agent ID       Count with this agent's tokenizer
  --format FORMAT  text or json`;

export function run(args: string[]): number {
  const { values, positionals } = parse(args, commonFlags, Infinity);
  if (positionals.length === 0) throw new Error('Name the files to count. See --help.');
  const format = chooseFormat(values.format, ['text', 'json']);
  const { counts, text } = openFolder('.', values).askNow((core) => core.count(positionals));
  print(format === 'json' ? JSON.stringify(counts) : text);
  if (counts.problems.length > 0) throw new Error(counts.problems.join('\n'));
  return 0;
}
