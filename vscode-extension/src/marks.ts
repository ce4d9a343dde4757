import * as vscode from 'vscode';
import type { Server } from './server.js';

/** Dims the text that the agent never gets, and puts a shield beside each protected rule. */
export function registerMarks(server: Server): vscode.Disposable[] {
  const { createTextEditorDecorationType: style, onDidChangeVisibleTextEditors } = vscode.window;
  const rangeBehavior = vscode.DecorationRangeBehavior.ClosedClosed;
  const dimmed = style({ opacity: '0.6', rangeBehavior });
  const rule = style({
    backgroundColor: new vscode.ThemeColor('contextDiet.protectedRuleBackground'),
    isWholeLine: true,
    rangeBehavior,
  });
  const shield = style({
    gutterIconPath: vscode.Uri.joinPath(server.context.extensionUri, 'media', 'protected.svg'),
    gutterIconSize: 'contain',
    rangeBehavior,
  });

  async function mark(editor: vscode.TextEditor): Promise<void> {
    const { version } = editor.document;
    const marks = await server.ask('marks', { uri: server.uriOf(editor.document) });
    // After an edit another refresh is on its way, and the old marks have moved with the text.
    if (editor.document.version !== version) return;
    const { asRange } = server.client.protocol2CodeConverter;
    const rules = marks?.protected.map((range) => asRange(range)) ?? [];
    editor.setDecorations(dimmed, marks?.dimmed.map((range) => asRange(range)) ?? []);
    editor.setDecorations(rule, rules);
    editor.setDecorations(
      shield,
      rules.map(({ start }) => new vscode.Range(start, start)),
    );
  }

  const markAll = (): Promise<unknown> => Promise.all(vscode.window.visibleTextEditors.map(mark));
  const onVisible = onDidChangeVisibleTextEditors(() => server.refreshQuietly(markAll));
  return [dimmed, rule, shield, server.keepFresh(markAll), onVisible];
}
