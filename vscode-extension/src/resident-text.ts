import * as vscode from 'vscode';
import { command, type Server } from './server.js';

const URI = vscode.Uri.from({ scheme: 'context-diet', path: '/What the agent sees' });

/** A read-only document of the resident text, which follows edits and the chosen agent. */
export function registerResidentText(server: Server): vscode.Disposable[] {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const provider = vscode.workspace.registerTextDocumentContentProvider(URI.scheme, {
    onDidChange: changed.event,
    provideTextDocumentContent: async () => (await server.ask('residentText', {})) || 'Nothing is resident here.',
  });
  const show = command('contextDiet.showResidentText', async () => {
    const document = await vscode.languages.setTextDocumentLanguage(
      await vscode.workspace.openTextDocument(URI),
      'markdown',
    );
    await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.Beside, preview: false });
  });
  return [changed, provider, show, server.onChange(() => changed.fire(URI))];
}
