import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { chooseFormat, commonFlags, openFolder, parse } from '../command.js';
import { print, terminal } from '../output.js';

export const help = `Usage: context-diet [report] [DIR] [OPTIONS]

Shows what each agent, started in DIR, loads into every session, ranked by cost.

  --all            Every row and every agent, and the files that load later or never
  --why FILE       Explain why each agent loads this file, or doesn't
  --format FORMAT  text, json or html (a treemap on one page: add "> report.html")
  --agent ID       Report on this agent, not on those in use; may be repeated
  --tokenizer ID   claude-3, claude-4.7, claude-4.8, o200k or gemini; the default is each agent's own`;

export function run(args: string[]): number {
  const { values, positionals } = parse(args, { ...commonFlags, all: { type: 'boolean' }, why: { type: 'string' } });
  const [folder = '.'] = positionals;
  const { why, all = false } = values;
  const format = chooseFormat(values.format, why === undefined ? ['text', 'json', 'html'] : ['text', 'json']);
  const output = openFolder(folder, values).askNow((core) => {
    if (why !== undefined) {
      // Both a path as the report prints it and one that the shell completed should work.
      const file = existsSync(resolve(folder, why)) || !existsSync(why) ? why : resolve(why);
      return format === 'json' ? JSON.stringify(core.why(file)) : core.whyText(file);
    }
    if (format === 'json') return JSON.stringify(core.report());
    return format === 'html' ? core.reportHtml() : core.reportText({ ...terminal(), all, folder });
  });
  print(output);
  return 0;
}
