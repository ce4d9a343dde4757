import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { corpus, environment, generated, prose, scratch, seed, written } from './inputs.js';
import { latency, time, timeHere } from './measure.js';

const cli = (...args: string[]): string[] => ['node', resolve('pkg/dist/cli.cjs'), ...args];
const load = createRequire(resolve('package.json'));
const rounded = (value: number): string => value.toFixed(value < 20 ? 1 : 0);

function row(work: string, ours: number, peer?: [name: string, figure: number], unit = 'ms'): void {
  const beside = peer ? `${peer[0]} ${rounded(peer[1])} ${unit} | ${(ours / peer[1]).toFixed(2)}` : ' | ';
  console.log(`| ${work} | ${rounded(ours)} ${unit} | ${beside} |`);
}

const largeRealProject = (): string => join(corpus(), 'growilabs__growi');

function editing(): void {
  const projects = {
    '10 KB': generated('--single', '10000'),
    '90 KB': generated('--single', '90000'),
    '900 KB': generated('--single', '900000'),
    'a real 45 KB file': join(corpus(), 'riba2534__happyclaw'),
    '1,000 files': generated(),
  };
  for (const [name, folder] of Object.entries(projects)) {
    const file = join(folder, 'CLAUDE.md');
    const [ours, theirs] = [latency(file, cli('lsp', '--stdio')), latency(file, ['agnix-lsp'])];
    row(`Edit to diagnostics, ${name}`, ours.edit, ['agnix-lsp', theirs.edit]);
    row(`Start to diagnostics, ${name}`, ours.first, ['agnix-lsp', theirs.first]);
  }
}

function checking(): void {
  const projects = {
    'a real project': largeRealProject(),
    '1,000 files': generated(),
    '10,000 files': generated('--packages', '2000'),
  };
  for (const [name, folder] of Object.entries(projects)) {
    const runs = name === '10,000 files' ? 3 : 15;
    const [ours, theirs] = [time(cli('check', folder), { runs }), time(['agnix', folder], { runs })];
    row(`\`check\`, ${name}, CPU`, ours.cpu, ['agnix', theirs.cpu]);
    row(`\`check\`, ${name}, wall`, ours.wall, ['agnix', theirs.wall]);
    row(`\`check\`, ${name}, memory`, ours.megabytes, ['agnix', theirs.megabytes], 'MB');
  }
}

function reporting(): void {
  const budget = written('budget.toml', 'startup = 3000\n');
  const small = time(cli('report', 'example'), { runs: 40 }).wall;
  row('`report`, small project', small, ['`node -e 0`', time(['node', '-e', '0'], { runs: 40 }).wall]);
  const projects = {
    'a real project': largeRealProject(),
    '1,000 files': generated(),
    '10,000 files': generated('--packages', '2000'),
  };
  for (const [name, folder] of Object.entries(projects)) {
    const theirs = time(['claude-context-cost', '--budget', budget, folder], { runs: 7 }).wall;
    row(`\`report\`, ${name}`, time(cli('report', folder), { runs: 7 }).wall, ['claude-context-cost', theirs]);
  }
}

function counting(): void {
  const peer = written(
    'peer.cjs',
    `require(${JSON.stringify(load.resolve('gpt-tokenizer'))})
       .countTokens(require('fs').readFileSync(process.argv[2], 'utf8'), { allowedSpecial: 'all' })`,
  );
  for (const [name, file] of Object.entries({ '10 KB': prose(10_000), '5 MB': prose(5_000_000) })) {
    const theirs = time(['node', peer, file], { runs: 7 }).wall;
    for (const family of ['claude-4.8', 'claude-3', 'o200k']) {
      const ours = time(cli('count', file, '--tokenizer', family), { runs: 7 }).wall;
      row(`\`count\`, ${family}, ${name}`, ours, ['gpt-tokenizer', theirs]);
    }
  }
}

function dieting(): void {
  const plan = join(scratch, 'plan.json');
  for (const [name, folder] of Object.entries({ 'a real project': largeRealProject(), '1,000 files': generated() })) {
    row(`\`plan\`, ${name}`, time(cli('plan', folder, '--out', plan), { runs: 5 }).wall);
    const prepare = `${cli('undo', folder, '--yes').join(' ')} || true`;
    row(`\`apply\`, ${name}`, time(cli('apply', plan, '--yes'), { runs: 5, prepare }).wall);
  }
}

async function library(): Promise<void> {
  const { countTokens, openWorkspace } = load('./pkg/dist/node.cjs') as typeof import('../pkg/src/library/node.js');
  // Each slice is new text, so that no cache of counts helps.
  const text = readFileSync(prose(3_500_000), 'utf8');
  const slices = Array.from({ length: 7 }, (_, run) =>
    text.slice((run * text.length) / 7, ((run + 1) * text.length) / 7),
  );
  const perSlice = await timeHere((run) => countTokens(slices[run] ?? ''), slices.length);
  row('Library, counting real text', Buffer.byteLength(text) / slices.length / perSlice / 1000, undefined, 'MB/s');
  for (const [name, folder] of Object.entries({ 'small project': 'example', '1,000 files': generated() })) {
    const workspace = await openWorkspace({ folder, home: environment.HOME, variables: {} });
    const source = readFileSync(join(folder, 'CLAUDE.md'), 'utf8');
    const line = source.split('\n').findIndex((content) => content.includes('@docs/'));
    const listActions = async (run: number): Promise<void> => {
      await workspace.setText('CLAUDE.md', `${source}\nEdit ${run}.\n`);
      await workspace.actions('CLAUDE.md', { line, character: 0 });
    };
    row(`Library, verified actions on an import, ${name}`, await timeHere(listActions));
  }
}

function vscode(): void {
  const projects = ['small project=example', `1,000 files=${generated()}`];
  execFileSync('node', ['bench/first-lens.mjs', ...projects], { stdio: 'inherit' });
}

const SUITES: Record<string, () => unknown> = { editing, checking, reporting, counting, dieting, library, vscode };

async function main(names: string[]): Promise<void> {
  const unknown = names.find((name) => !(name in SUITES));
  if (unknown) throw new Error(`There is no suite "${unknown}". Choose from ${Object.keys(SUITES).join(', ')}.`);
  console.log(`Seed ${seed}, Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`);
  console.log('| Work | context-diet | Beside | Ratio |\n|---|---|---|---|');
  for (const name of names.length > 0 ? names : Object.keys(SUITES)) await SUITES[name]?.();
}

void main(process.argv.slice(2));
