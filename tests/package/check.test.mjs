import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import Ajv from 'ajv';

const root = fileURLToPath(new URL('../..', import.meta.url));
const RULE = '# Git\n\nNever force-push to main.\n';

function repository(t, files) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'context-diet-')));
  t.after(() => rmSync(top, { recursive: true, force: true }));
  const folder = join(top, 'project');
  const env = { PATH: join(top, 'bin') + delimiter + process.env.PATH, HOME: join(top, 'home') };
  const run = (program, args, more = {}) =>
    spawnSync(program, args, { cwd: folder, encoding: 'utf8', env: { ...env, ...more } });
  const write = (name, text, mode) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode });
  };
  const git = (...args) => {
    const done = run('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args]);
    assert.equal(done.status, 0, done.stderr);
    return done.stdout.trim();
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  git('init', '-q');
  git('add', '-A');
  const cli = (...args) => run(process.execPath, [join(root, 'pkg/dist/cli.cjs'), ...args]);
  return { top, run, write, git, cli, read: (name) => readFileSync(join(folder, name), 'utf8') };
}

test('the exit code is 0 for green and yellow, 1 for red, and 2 when check cannot run', (t) => {
  const { cli, write } = repository(t, { 'CLAUDE.md': RULE });
  assert.deepEqual([cli('check').status, cli('check').stdout], [0, 'Green: no problems.\n']);
  write('CLAUDE.md', 'See docs/gone.md.\n');
  assert.deepEqual([cli('check').status, cli('check', '--strict').status], [0, 1]);
  write('CLAUDE.md', 'Hi\n@gone.md\n');
  const red = cli('check', '--format', 'json');
  const [{ code, severity, path, line }] = JSON.parse(red.stdout).diagnostics;
  assert.deepEqual([red.status, code, severity, path, line], [1, 'broken-import', 'error', 'CLAUDE.md', 2]);
  for (const args of [['--format', 'xml'], ['--base', 'nowhere'], ['nowhere']]) {
    const failed = cli('check', ...args);
    assert.equal(failed.status, 2);
    assert.match(failed.stderr, /xml|nowhere/);
  }
});

test('--staged judges the index, before the first commit too', (t) => {
  const { cli, git, write } = repository(t, { 'CLAUDE.md': RULE });
  assert.equal(cli('check', '--staged').status, 0);
  git('commit', '-qm', 'Start');
  write('CLAUDE.md', '# Git\n');
  assert.deepEqual([cli('check', '--staged').status, cli('check', '--base', 'HEAD').status], [0, 1]);
  git('add', '-A');
  write('CLAUDE.md', RULE);
  assert.match(cli('check', '--staged').stdout, /protected-rule-unloaded/);
});

test('--fix writes only with approval, and undo takes it back', (t) => {
  const { cli, read } = repository(t, { 'CLAUDE.md': '见@a.md\n', 'a.md': 'A\n' });
  assert.deepEqual([cli('check', '--fix').status, read('CLAUDE.md')], [2, '见@a.md\n']);
  assert.deepEqual([cli('check', '--fix', '--yes').status, read('CLAUDE.md')], [0, '见 @a.md\n']);
  assert.deepEqual([cli('undo', '--yes').status, read('CLAUDE.md')], [0, '见@a.md\n']);
});

test('read prints one section, and a miss prints none', (t) => {
  const { cli } = repository(t, { 'a.md': '# One\nFirst\n# Two\nSecond\n' });
  assert.equal(cli('read', 'a.md#two').stdout, '# Two\nSecond\n');
  assert.match(cli('read', 'a.md', '--toc').stdout, /\d+ {2}#one\n +\d+ {2}#two\n/);
  const miss = cli('read', 'a.md#tow');
  assert.deepEqual([miss.status, miss.stdout], [2, '']);
  assert.match(miss.stderr, /Nearest: two/);
});

test("the manual's example fits the schema and the config, and a typo doesn't", (t) => {
  const example = readFileSync(join(root, 'docs/config.md'), 'utf8').match(/```json\n([^`]*)```/)[1];
  const fits = new Ajv().compile(JSON.parse(readFileSync(join(root, 'schema.json'), 'utf8')));
  assert.deepEqual([fits(JSON.parse(example)), fits({ budgets: { residnet: 1 } })], [true, false]);
  const { cli } = repository(t, { 'CLAUDE.md': RULE, 'context-diet.json': example });
  assert.equal(cli('check').stdout, 'Green: no problems.\n');
});

test('the action fetches its base, annotates, writes a summary and updates its comment', (t) => {
  const { top, run, git, write, read } = repository(t, { 'CLAUDE.md': RULE });
  git('commit', '-qm', 'Start');
  const base = git('rev-parse', 'HEAD');
  write('CLAUDE.md', '# Git\n');
  git('commit', '-qam', 'Trim');
  git('clone', '-q', '--depth=1', `file://${top}/project`, '../shallow');
  write('../bin/gh', `#!/bin/sh\necho "$@" >> "${top}/gh"\n[ "$2" != --paginate ] || echo 77\n`, 0o755);
  const done = run('bash', [join(root, 'scripts/action.sh')], {
    GITHUB_ACTION_PATH: root,
    GITHUB_REPOSITORY: 'a/b',
    GITHUB_OUTPUT: join(top, 'output'),
    GITHUB_STEP_SUMMARY: join(top, 'summary'),
    RUNNER_TEMP: top,
    DIRECTORY: '../shallow',
    BASE: base,
    STRICT: 'false',
    PULL_REQUEST: '5',
  });
  assert.equal(done.status, 1, done.stderr);
  assert.match(done.stdout, /^::error file=CLAUDE.md,.*title=protected-rule-unloaded::/);
  assert.match(read('../summary'), /Red: 1 error[\s\S]*` Git `/);
  assert.match(read('../gh'), /PATCH repos\/a\/b\/issues\/comments\/77/);
  const sarif = JSON.parse(readFileSync(read('../output').match(/^sarif=(.*)$/m)[1], 'utf8'));
  assert.equal(sarif.runs[0].results[0].ruleId, 'protected-rule-unloaded');
});
