// The entry on the desktop and on remote machines: the server is a process with its own access to the disk.

import type * as vscode from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import { start } from './main.js';

export { deactivate } from './main.js';

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = { module: context.asAbsolutePath('dist/server/server.cjs'), transport: TransportKind.stdio };
  return start(context, (options) => new LanguageClient('contextDiet', 'Context Diet', server, options), ['file']);
}
