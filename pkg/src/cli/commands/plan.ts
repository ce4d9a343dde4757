import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { allowance, allowanceFlags } from '../approval.js';
import { chooseFormat, commonFlags, openFolder, parse } from '../command.js';
import { print, terminal } from '../output.js';

export const help = `Usage: context-diet plan [DIR] [OPTIONS]

Propose a diet: a verdict for every resident section, with its reason and its saving. Edits nothing.

  --out FILE       Save the plan, to edit and to pass to "context-diet apply"
  --all            Also list the sections that stay, and why
  --agent ID       The agent to plan for (default: the first in use)
  --tokenizer ID   Count with this tokenizer
  --user           Slim your own files too, such as ~/.claude/CLAUDE.md
  --allow PATH     Slim files in this folder outside the project too (repeatable)
  --format FORMAT  text (default), or json: the plan itself`;

export function run(args: string[]): number {
  const flags = { ...commonFlags, ...allowanceFlags, out: { type: 'string' }, all: { type: 'boolean' } } as const;
  const { values, positionals } = parse(args, flags);
  const format = chooseFormat(values.format, ['text', 'json']);
  if ((values.agent?.length ?? 0) > 1) throw new Error('A plan is for one agent. It is checked for all in use.');
  const { color, width } = terminal();
  const session = openFolder(positionals[0], values);
  const plan = session.askNow((core) => core.writtenPlan(allowance(values), values.all ?? false, color, width));
  if (values.out !== undefined) save(values.out, plan.json);
  if (format === 'json' || plan.edits === 0) {
    print(format === 'json' ? plan.json : plan.text);
    return 0;
  }
  const allowed = [...(values.user ? ['--user'] : []), ...(values.allow ?? []).map((path) => `--allow ${path}`)];
  const next = values.out
    ? `Edit ${values.out} if you like, then run: ${['context-diet apply', values.out, ...allowed].join(' ')}`
    : 'Save it with --out plan.json, then run: context-diet apply plan.json';
  print(`${plan.text}\nNothing was changed. ${next}`);
  return 0;
}

/** `--out package.json` is an easy slip, and this command promises to edit nothing. */
export function save(path: string, json: string): void {
  const present = existsSync(path) && statSync(path).isFile() ? readFileSync(path, 'utf8') : '';
  if (present.trim() !== '' && !(/^\s*\{/.test(present) && present.includes('"steps"'))) {
    throw new Error(`"${path}" exists and is not a plan. Choose another name for --out.`);
  }
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, json);
}
