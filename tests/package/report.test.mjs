import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';

const script = fileURLToPath(new URL('../../pkg/dist/cli.cjs', import.meta.url));
const home = realpathSync(mkdtempSync(join(tmpdir(), 'context-diet-')));
after(() => rmSync(home, { recursive: true }));
const project = join(home, 'project');
const text = 'Run the linter before committing. '.repeat(100).trim();
mkdirSync(project);
writeFileSync(join(project, 'CLAUDE.md'), text);

const cli = (args, input) =>
  spawnSync(process.execPath, [script, ...args], { cwd: project, env: { HOME: home }, encoding: 'utf8', input });
const json = (...args) => JSON.parse(cli([...args, '--format', 'json']).stdout);

test('count loads the o200k asset, and a missing file exits with 2 without hiding the rest', () => {
  writeFileSync(join(project, 'rule.txt'), 'Never force-push to main.');
  const { status, stdout, stderr } = cli(['count', 'gone.md', 'rule.txt', '--tokenizer', 'o200k']);
  assert.deepEqual([status, stdout.trim()], [2, '7  rule.txt (o200k)']);
  assert.match(stderr, /gone\.md does not exist/);
});

test('calibrate takes the newest transcript that lists files', () => {
  assert.match(cli(['calibrate']).stderr, /No transcript/);
  const folder = join(home, '.claude/projects', project.replace(/[^a-zA-Z0-9]/g, '-'));
  mkdirSync(folder, { recursive: true });
  const sent = (content) => ({ attachment: { type: 'instructions', files: [{ path: 'CLAUDE.md', content }] } });
  for (const [time, row] of [sent('An older text.'), sent(text), { type: 'user' }].entries()) {
    writeFileSync(join(folder, `${time}.jsonl`), JSON.stringify(row));
    utimesSync(join(folder, `${time}.jsonl`), time, time);
  }
  assert.equal(json('calibrate').agrees, true);
});

test('a saved factor scales the report until it is reset', () => {
  const measure = () => json('report').agents.map(({ approximate, files }) => [approximate, files[0].tokens]);
  const [[, tokens]] = measure();
  const saved = cli(['calibrate', '--from', '-', '--save'], `Memory files\n└ CLAUDE.md: ${2 * tokens + 6} tokens\n`);
  assert.equal(saved.status, 0, saved.stderr);
  assert.deepEqual(measure(), [[true, 2 * tokens]]);
  cli(['calibrate', '--reset']);
  assert.deepEqual(measure(), [[false, tokens]]);
});
