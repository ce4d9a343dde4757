// Usage: diet.mjs LABELS REPOSITORIES
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { json as ask, checkout, run, scratch } from './program.mjs';

const HEAVY_TOKENS = 4000;
const [labels, repositories] = process.argv.slice(2);
const json = (...args) => ask([...args, '--agent', 'claude-code']);
const read = (name) => fs.readFileSync(join(labels, name), 'utf8');
const snapshot = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .sort()
    .map((name) => [name, fs.lstatSync(join(folder, name)).isFile() && fs.readFileSync(join(folder, name), 'base64')]);
const letters = (text) => text.replace(/\]\([^)]*\)|[^\p{L}]/gu, '');

// The irreversible lines of five whole files. Like rules.jsonl they are model-labelled, and not by the detector.
const wholeFiles = JSON.parse(fs.readFileSync(new URL('whole-files.json', import.meta.url), 'utf8'));
const irreversible = [
  ...read('rules.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter((unit) => unit.irreversible),
  ...Object.entries(wholeFiles).flatMap(([file, lines]) => {
    const texts = fs.readFileSync(join(repositories, file), 'utf8').split('\n');
    return lines.map((line) => ({ repo: file.split('/')[0], text: texts[line - 1] }));
  }),
];

const cuts = [];
const lost = [];
let rules = 0;
for (const repo of Object.keys(JSON.parse(read('claude-loaded.json')))) {
  const [folder, file] = [checkout(repositories, repo), join(scratch, 'plan.json')];
  const plan = json('plan', folder, '--out', file);
  if (plan.before < HEAVY_TOKENS) continue;
  const resident = () => letters(json('show', folder).entries.reduce((all, entry) => all + entry.text, ''));
  const [original, before] = [snapshot(folder), resident()];
  run(['apply', file, '--yes']);
  const [second, after] = [json('plan', folder), resident()];
  const own = irreversible.filter((rule) => rule.repo === repo && before.includes(letters(rule.text)));
  rules += own.length;
  lost.push(...own.filter((rule) => !after.includes(letters(rule.text))));
  run(['undo', folder, '--yes']);

  cuts.push(1 - plan.after / plan.before);
  const more = second.before - second.after;
  console.log(`${repo}: ${plan.before} → ${plan.after} (${Math.round(cuts.at(-1) * 100)}%), then ${more} more`);
  assert.equal(second.before, plan.after, 'the saving differs from the promise');
  assert.ok(more <= plan.before * 0.03, 'a second plan finds more');
  assert.deepEqual(snapshot(folder), original, 'undo left a difference');
}

cuts.sort((a, b) => a - b);
const median = (cuts[Math.floor((cuts.length - 1) / 2)] + cuts[Math.floor(cuts.length / 2)]) / 2;
console.log(
  `Median cut of ${cuts.length}: ${Math.round(median * 100)}%. Labelled rules lost: ${lost.length} of ${rules}.`,
);
assert.deepEqual(lost, []);
// A floor against regressions. The aim is 30%, which the offline plan does not reach on this corpus.
assert.ok(median >= 0.05);
