import {
  type Connection,
  type DidChangeWorkspaceFoldersParams,
  type InitializeParams,
  type ServerCapabilities,
  TextDocumentSyncKind,
  TextDocuments,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { version } from '../../../package.json';
import { ACTION_KINDS, serveActions } from './actions.js';
import { serveFeatures } from './features.js';
import { Folders } from './folders.js';
import { keptByLastEdit, trackedDocuments, wasEdited } from './kept-lines.js';
import type { Platform } from './platform.js';
import type { InitializationOptions, Settings } from './protocol.js';
import { Scheduler } from './scheduler.js';
import { serveViews } from './views.js';
import { Watcher } from './watcher.js';

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  codeLensProvider: {},
  inlayHintProvider: true,
  hoverProvider: true,
  definitionProvider: true,
  codeActionProvider: { codeActionKinds: ACTION_KINDS, resolveProvider: true },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

export function serve(connection: Connection, platform: Platform): void {
  const documents = new TextDocuments(trackedDocuments);
  documents.listen(connection);
  connection.onInitialize(async (params) => {
    await platform.loadCore(params.initializationOptions ?? {});
    start(connection, platform, documents, params);
    return { capabilities: CAPABILITIES, serverInfo: { name: 'context-diet', version } };
  });
  connection.listen();
}

function start(
  connection: Connection,
  platform: Platform,
  documents: TextDocuments<TextDocument>,
  { capabilities: client, initializationOptions, workspaceFolders, rootUri }: InitializeParams,
): void {
  const options: InitializationOptions = { ...initializationOptions };
  const folders: Folders = new Folders(platform, documents, options, (folder) => watcher.add(folder));
  const scheduler = new Scheduler(connection, client, folders);
  const watcher = new Watcher(connection, client, folders, () => scheduler.workspaceChanged());
  serveFeatures(connection, folders);
  serveViews(connection, client, folders);
  serveActions(connection, client, folders);

  function choose({ agent, tokenizer }: Settings): void {
    try {
      folders.choose({ agent, tokenizer });
    } catch (error) {
      void connection.sendNotification('window/showMessage', { type: 1, message: (error as Error).message });
      folders.choose({});
    }
  }

  let roots = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
  connection.onNotification('workspace/didChangeWorkspaceFolders', ({ event }: DidChangeWorkspaceFoldersParams) => {
    roots = roots.filter((root) => event.removed.every(({ uri }) => uri !== root));
    roots.push(...event.added.map(({ uri }) => uri));
    folders.setRoots(roots);
    scheduler.workspaceChanged();
  });
  // Before this, a client answers no request for a file.
  connection.onInitialized(() => {
    choose(options);
    folders.setRoots(roots);
    watcher.start().catch((error) => connection.console.error(String(error)));
    scheduler.workspaceChanged();
  });
  connection.onDidChangeConfiguration(({ settings }) => {
    if (!settings?.contextDiet) return;
    choose(settings.contextDiet);
    scheduler.workspaceChanged();
  });

  // This follows an opening too.
  documents.onDidChangeContent(({ document }) => {
    const isNew = !wasEdited(document);
    if (folders.update(document, keptByLastEdit(document))) scheduler.documentChanged(document.uri, isNew);
  });
  documents.onDidSave(({ document }) => {
    for (const folder of folders.all) folder.saved(document);
  });
  documents.onDidClose(({ document }) => {
    folders.close(document);
    scheduler.workspaceChanged();
  });
}
