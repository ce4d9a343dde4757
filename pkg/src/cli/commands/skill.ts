import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { packageFolder } from '../../node/runtime.js';
import { carryOut } from '../approval.js';
import { commonFlags, openFolder, parse } from '../command.js';
import { print, terminal } from '../output.js';

export const help = `Usage: context-diet skill [DIR] [OPTIONS]

Install the Agent Skill, with which your own agent reviews a plan. It goes into the project's skill folder
of each agent in use. Run it again after an upgrade.

  --agent ID   Install for this agent (repeatable)
  --to FOLDER  Install into this skills folder instead, such as ~/.claude/skills
  --yes        Replace a copy that differs without asking`;

export async function run(args: string[]): Promise<number> {
  const flags = { agent: commonFlags.agent, to: { type: 'string' }, yes: { type: 'boolean', short: 'y' } } as const;
  const { values, positionals } = parse(args, flags);
  const source = join(packageFolder, '..', 'skill');
  const references = readdirSync(join(source, 'context-diet', 'references')).map((name) => `references/${name}`);
  const names = ['SKILL.md', ...references].map((name) => `context-diet/${name}`);
  const texts = names.map((name) => readFileSync(join(source, name), 'utf8'));
  const session = openFolder(positionals[0], values);
  const folder = values.to === undefined ? undefined : resolve(values.to);
  const change = session.askNow((core) => core.prepareSkill(names, texts, folder, terminal().color));
  if (!change) {
    print('The skill is installed and up to date.');
    return 0;
  }
  const writes = change.transaction.batches.flat().filter(({ path }) => names.some((name) => path.endsWith(name)));
  const isNew = writes.every(({ before }) => before == null);
  const preview = isNew ? writes.map(({ path }) => `+ ${JSON.stringify(path)}\n`).join('') : change.preview;
  const done = 'Installed. Ask your agent to put its instructions on a diet.';
  await carryOut(session, { ...change, preview }, { yes: isNew || values.yes, done });
  return 0;
}
