import { parse } from '../command.js';

export const help = `Usage: context-diet lsp [--stdio]

Runs the language server on standard input and output. docs/editors.md has the set-up for each editor.`;

export function run(args: string[]): number {
  parse(args, { stdio: { type: 'boolean' }, clientProcessId: { type: 'string' } }, 0);
  // A bundle of its own, so that the other commands don't pay for loading it.
  require('./server.cjs');
  return 0;
}
