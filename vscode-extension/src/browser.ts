// The entry in the web host: the server is a worker, and reads files through the editor.

import * as vscode from 'vscode';
import {
  BrowserMessageReader,
  BrowserMessageWriter,
  LanguageClient,
  type MessageTransports,
} from 'vscode-languageclient/browser';
import type { Kind } from '../../pkg/src/host.js';
import type { FileRequests, InitializationOptions } from '../../pkg/src/lsp/protocol.js';
import { start } from './main.js';
import type { CreateClient } from './server.js';

export { deactivate } from './main.js';

const { fs } = vscode.workspace;

function kindOf(type: vscode.FileType): Kind {
  // The editor doesn't say where a link leads. One to a folder may loop, and any may leave an untrusted workspace.
  const isLinkedFile = type === (vscode.FileType.File | vscode.FileType.SymbolicLink);
  if (type === vscode.FileType.File || (isLinkedFile && vscode.workspace.isTrusted)) return 'file';
  return type === vscode.FileType.Directory ? 'folder' : 'other';
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const packaged = (path: string): vscode.Uri => vscode.Uri.joinPath(context.extensionUri, 'dist', path);
  const answers: { [Name in keyof FileRequests]: (about: string) => Promise<ReturnType<FileRequests[Name]>> } = {
    kind: async (uri) => kindOf((await fs.stat(vscode.Uri.parse(uri))).type),
    list: async (uri) =>
      (await fs.readDirectory(vscode.Uri.parse(uri))).map(([name, type]) => ({ name, kind: kindOf(type) })),
    read: async (uri) => fs.readFile(vscode.Uri.parse(uri)),
    asset: async (name) => fs.readFile(packaged(`assets/${name}`)),
  };
  // A worker can't be started from every kind of URI that an extension is installed at.
  const startWorker = async (): Promise<MessageTransports> => {
    const script = new Uint8Array(await fs.readFile(packaged('server/worker.js')));
    const worker = new Worker(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })));
    return { reader: new BrowserMessageReader(worker), writer: new BrowserMessageWriter(worker) };
  };
  const core = await fs.readFile(packaged('wasm/core_bg.wasm'));
  const create: CreateClient = (options) => {
    const initializationOptions = (): InitializationOptions => ({ ...options.initializationOptions(), core });
    const client = new LanguageClient('contextDiet', 'Context Diet', startWorker, {
      ...options,
      initializationOptions,
    });
    for (const [name, answer] of Object.entries(answers)) {
      client.onRequest(`contextDiet/files/${name}`, (about: string): Promise<unknown> => answer(about));
    }
    return client;
  };
  const folders = vscode.workspace.workspaceFolders ?? [];
  return start(context, create, [...new Set(['file', 'vscode-remote', ...folders.map(({ uri }) => uri.scheme)])]);
}
