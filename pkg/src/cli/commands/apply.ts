import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { type PlanPart, parsePlan } from '../../../wasm/core.js';
import { loadCore } from '../../node/runtime.js';
import { allowance, allowanceFlags, carryOut, confirm, reporter, write } from '../approval.js';
import { commonFlags, openFolder, parse } from '../command.js';
import { terminal } from '../output.js';

export const help = `Usage: context-diet apply FILE [OPTIONS]

Carry out a plan from "context-diet plan --out FILE". It is built and verified afresh, shown as a diff,
backed up in .context-diet/, and written whole or not at all.

  --yes         Don't ask
  --step        Ask about each step
  --only IDS    Only these steps, such as 1,4,5
  --dry-run     Verify the plan and show its diff; write nothing
  --user        Allow edits to your own files, outside the project
  --allow PATH  Allow edits in this folder outside the project, or personal text in this file (repeatable)
  --format F    text (default), or json`;

const flags = {
  ...allowanceFlags,
  format: commonFlags.format,
  yes: { type: 'boolean', short: 'y' },
  step: { type: 'boolean' },
  only: { type: 'string' },
  'dry-run': { type: 'boolean' },
} as const;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, flags);
  const [file] = positionals;
  const { say, finish } = reporter(values.format);
  if (file === undefined) throw new Error('Name the plan to apply. "context-diet plan --out FILE" makes one.');
  if (values.only !== undefined && !/^\d+(,\d+)*$/.test(values.only))
    throw new Error('--only takes ids such as 1,4,5.');
  if (!existsSync(file)) throw new Error(`There is no plan at "${file}".`);
  loadCore();
  const plan = parsePlan(readFileSync(file, 'utf8'));
  if (!isAbsolute(plan.project) || !existsSync(plan.project)) {
    throw new Error(`The plan's project, ${JSON.stringify(plan.project)}, is not a folder on this machine.`);
  }
  const recovers = !values['dry-run'];
  const session = openFolder(plan.project, { agent: [plan.agent], tokenizer: plan.tokenizer }, { recovers });
  const [allowed, { color }] = [allowance(values), terminal()];
  say(`In ${JSON.stringify(plan.project)}:`);

  const undo = recovers && session.askNow((core) => core.wasInterrupted() && core.prepareUndo(allowed, color));
  if (undo) {
    say(`An earlier change was interrupted. It is taken back first.\n${undo.preview}`);
    if (!values.yes && !(await confirm('Take it back?'))) return finish();
    write(session, undo);
  }

  let ids = values.only?.split(',').map(Number);
  if (values.step)
    ids = await chosen(
      session.askNow((core) => core.planParts(plan, ids, allowed, color)),
      say,
    );
  const change = session.askNow((core) => core.prepareApply(plan, ids, allowed, color));
  if (!change) say('No step edits anything. Nothing was changed.');
  else if (values['dry-run']) say(`${change.preview}The plan is sound. Nothing was changed.`);
  else {
    // Step by step, each part has been shown and approved.
    const shown = values.step ? { ...change, preview: '' } : change;
    if (await carryOut(session, shown, { yes: values.step || values.yes, say })) return finish(change);
  }
  return finish();
}

async function chosen(parts: PlanPart[], say: (text: string) => void): Promise<number[]> {
  const ids: number[] = [];
  for (const [index, part] of parts.entries()) {
    say(`\n${part.preview}`);
    if (await confirm(`(${index + 1} of ${parts.length}) Take this step?`)) ids.push(...part.ids);
  }
  return ids;
}
