import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { type PlanPart, parsePlan } from '../../../wasm/core.js';
import { loadCore } from '../../node/runtime.js';
import { allowance, allowanceFlags, carryOut, confirm, write } from '../approval.js';
import { openFolder, parse } from '../command.js';
import { print, terminal } from '../output.js';

export const help = `Usage: context-diet apply FILE [OPTIONS]

Carry out a plan from "context-diet plan --out FILE". It is built and verified afresh, shown as a diff,
backed up in .context-diet/, and written whole or not at all.

  --yes         Don't ask
  --step        Ask about each step
  --only IDS    Only these steps, such as 1,4,5
  --dry-run     Verify the plan and show its diff; write nothing
  --user        Allow edits to your own files, outside the project
  --allow PATH  Allow edits in this folder outside the project, or personal text in this file (repeatable)`;

const flags = {
  ...allowanceFlags,
  yes: { type: 'boolean', short: 'y' },
  step: { type: 'boolean' },
  only: { type: 'string' },
  'dry-run': { type: 'boolean' },
} as const;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, flags);
  const [file] = positionals;
  if (file === undefined) throw new Error('Name the plan to apply. "context-diet plan --out FILE" makes one.');
  if (values.only !== undefined && !/^\d+(,\d+)*$/.test(values.only))
    throw new Error('--only takes ids such as 1,4,5.');
  loadCore();
  const plan = parsePlan(readFileSync(file, 'utf8'));
  if (!isAbsolute(plan.project) || !existsSync(plan.project)) {
    throw new Error(`The plan's project, ${JSON.stringify(plan.project)}, is not a folder on this machine.`);
  }
  const session = openFolder(plan.project, { agent: [plan.agent], tokenizer: plan.tokenizer });
  const [allowed, { color }] = [allowance(values), terminal()];
  print(`In ${JSON.stringify(plan.project)}:`);

  const undo =
    !values['dry-run'] && session.askNow((core) => core.wasInterrupted() && core.prepareUndo(allowed, color));
  if (undo) {
    print(`An earlier change was interrupted. It is taken back first.\n${undo.preview}`);
    if (!values.yes && !(await confirm('Take it back?'))) return 0;
    write(session, undo);
  }

  let ids = values.only?.split(',').map(Number);
  if (values.step) ids = await chosen(session.askNow((core) => core.planParts(plan, ids, allowed, color)));
  const change = session.askNow((core) => core.prepareApply(plan, ids, allowed, color));
  if (!change) print('No step edits anything. Nothing was changed.');
  else if (values['dry-run']) print(`${change.preview}The plan is sound. Nothing was changed.`);
  else if (values.step) await carryOut(session, { ...change, preview: '' }, { yes: true });
  else await carryOut(session, change, { yes: values.yes });
  return 0;
}

async function chosen(parts: PlanPart[]): Promise<number[]> {
  const ids: number[] = [];
  for (const [index, part] of parts.entries()) {
    print(`\n${part.preview}`);
    if (await confirm(`(${index + 1} of ${parts.length}) Take this step?`)) ids.push(...part.ids);
  }
  return ids;
}
