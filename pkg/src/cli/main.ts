import { setFlagsFromString } from 'node:v8';
import { version } from '../../../package.json';
import type { Command } from './command.js';
import { print } from './output.js';

const SUMMARIES: Record<string, string> = {
  report: 'What is resident, ranked by cost (the default)',
  show: 'The text that an agent gets at start',
  check: 'Find faults and duplicates; guard protected rules with --base',
  plan: 'Propose a diet; edits nothing',
  apply: 'Carry a plan out',
  undo: 'Take the last diet back',
  convert: 'Turn an import into a pointer, or back',
  rules: 'List protected rules',
  count: 'Count the tokens in files',
  read: 'Print one section of a document',
  audit: 'See from transcripts what gets used',
  payload: "Rank the parts of Claude Code's first request",
  calibrate: "Compare the prediction with Claude Code's own figures",
  skill: 'Install the Agent Skill',
  lsp: 'Run the language server',
};

const HELP = `Usage: context-diet [COMMAND] [DIR] [OPTIONS]

See what coding agents' instruction files cost, and cut them without losing an irreversible rule.

${Object.entries(SUMMARIES)
  .map(([name, summary]) => `  ${name.padEnd(11)}${summary}`)
  .join('\n')}

"context-diet COMMAND --help" lists a command's options.
Exit codes: 0 done, 1 check found an error, 2 could not run.`;

const LONG_RUNNING = ['lsp', 'audit'];

/** V8 would optimize the WASM in the background, which costs a short command more than it gains, and delays its exit. */
function skipOptimizingCompiler(): void {
  for (const flag of ['--wasm-lazy-validation', '--no-wasm-dynamic-tiering', '--no-wasm-tier-up']) {
    setFlagsFromString(flag);
  }
}

async function main([first = '', ...rest]: string[]): Promise<number> {
  if (['--help', '-h', 'help', '--version'].includes(first)) {
    print(first === '--version' ? version : HELP);
    return 0;
  }
  const [name, args] = Object.hasOwn(SUMMARIES, first) ? [first, rest] : ['report', process.argv.slice(2)];
  if (!LONG_RUNNING.includes(name)) skipOptimizingCompiler();
  const command: Command = await import(`./commands/${name}.ts`);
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
