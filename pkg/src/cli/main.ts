import { parseArgs } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { version } from '../../../package.json';
import type { Command } from './command.js';
import { print, terminal } from './output.js';

/** Each is loaded only when it runs. */
const COMMANDS = {
  report: ['What is resident, ranked by cost (the default)', () => import('./commands/report.js')],
  show: ['The text that an agent gets at start', () => import('./commands/show.js')],
  check: ['Find faults and duplicates; guard protected rules with --base', () => import('./commands/check.js')],
  plan: ['Propose a diet; edits nothing', () => import('./commands/plan.js')],
  apply: ['Carry a plan out', () => import('./commands/apply.js')],
  undo: ['Take the last diet back', () => import('./commands/undo.js')],
  convert: ['Turn an import into a pointer, or back', () => import('./commands/convert.js')],
  rules: ['List protected rules', () => import('./commands/rules.js')],
  count: ['Count the tokens in files', () => import('./commands/count.js')],
  read: ['Print one section of a document', () => import('./commands/read.js')],
  audit: ['See from transcripts what gets used', () => import('./commands/audit.js')],
  payload: ["Rank the parts of Claude Code's first request", () => import('./commands/payload.js')],
  calibrate: ["Compare the prediction with Claude Code's own figures", () => import('./commands/calibrate.js')],
  skill: ['Install the Agent Skill', () => import('./commands/skill.js')],
  lsp: ['Run the language server', () => import('./commands/lsp.js')],
} satisfies Record<string, [summary: string, load: () => Promise<Command>]>;

const isCommand = (word: string): word is keyof typeof COMMANDS => Object.hasOwn(COMMANDS, word);

const HELP = `Usage: context-diet [COMMAND] [DIR] [OPTIONS]

See what coding agents' instruction files cost, and cut them without losing an irreversible rule.

${Object.entries(COMMANDS)
  .map(([name, [summary]]) => `  ${name.padEnd(11)}${summary}`)
  .join('\n')}

"context-diet COMMAND --help" lists a command's options.
Exit codes: 0 done, 1 check found an error, 2 could not run.`;

const LONG_RUNNING = ['lsp', 'audit'];

/** V8 would optimize the WASM in the background, which costs a short command more than it gains, and delays its exit. */
function skipOptimizingCompiler(): void {
  // A changed flag voids the compiled code that Node ships for its own modules, so those that we need are loaded first.
  parseArgs({ args: [] });
  require('node:os');
  terminal();
  for (const flag of ['--wasm-lazy-validation', '--no-wasm-dynamic-tiering', '--no-wasm-tier-up']) {
    setFlagsFromString(flag);
  }
}

async function main([first = '', ...rest]: string[]): Promise<number> {
  if (['--help', '-h', 'help', '--version'].includes(first)) {
    print(first === '--version' ? version : HELP);
    return 0;
  }
  const name = isCommand(first) ? first : 'report';
  const args = isCommand(first) ? rest : process.argv.slice(2);
  if (!LONG_RUNNING.includes(name)) skipOptimizingCompiler();
  const command = await COMMANDS[name][1]();
  if (!args.includes('--help') && !args.includes('-h')) return command.run(args);
  print(command.help);
  return 0;
}

main(process.argv.slice(2)).then(
  (code) => {
    process.exitCode = code;
  },
  (error: unknown) => {
    console.error(`context-diet: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 2;
  },
);
