import * as vscode from 'vscode';
import type { Position, WorkspaceEdit } from 'vscode-languageclient';
import { type ActionData, RUN_ACTION, SHOW_ACTIONS } from '../../pkg/src/lsp/protocol.js';
import { command, type Server } from './server.js';

/** Applies an edit as one step of undo, unless a file has changed since it was computed. */
export async function applyEdit(server: Server, edit: WorkspaceEdit): Promise<void> {
  const versions = new Map(vscode.workspace.textDocuments.map((open) => [server.uriOf(open), open.version]));
  const isStale = edit.documentChanges?.some((change) => {
    if (!('textDocument' in change) || change.textDocument.version === null) return false;
    return versions.get(change.textDocument.uri) !== change.textDocument.version;
  });
  const converted = await server.client.protocol2CodeConverter.asWorkspaceEdit(edit);
  if (isStale || !(await vscode.workspace.applyEdit(converted, { isRefactoring: true }))) {
    throw new Error('A file changed in the meantime, so the edit was not applied.');
  }
}

async function run(server: Server, action: ActionData): Promise<void> {
  const answers = { ...action.arguments };
  for (const { argument, prompt } of action.questions) {
    const answer = await vscode.window.showInputBox({
      title: action.title,
      prompt,
      value: answers[argument],
      ignoreFocusOut: true,
    });
    if (answer === undefined) return;
    answers[argument] = answer.trim() || answers[argument];
  }
  const edit = await server.ask('resolveAction', { ...action, arguments: answers });
  if (edit) await applyEdit(server, edit);
}

async function showActions(uri: string, { line, character }: Position): Promise<void> {
  const selection = new vscode.Range(line, character, line, character);
  await vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection });
  await vscode.commands.executeCommand('editor.action.quickFix');
}

export function registerActions(server: Server): vscode.Disposable[] {
  return [command(RUN_ACTION, (action: ActionData) => run(server, action)), command(SHOW_ACTIONS, showActions)];
}
