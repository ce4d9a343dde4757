import * as vscode from 'vscode';
import type { FileDiff } from '../../pkg/wasm/core.js';

const SCHEME = 'context-diet-preview';
const TITLE = 'Diet preview';

/** One tab with the diffs of files that have not been changed yet. */
export class DiffPreview {
  readonly #texts = new Map<string, string>();
  readonly #provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => this.#texts.get(uri.query),
  });
  /** The editor caches a document by its URI, so none is used twice. */
  #serial = 0;

  async open(diffs: FileDiff[]): Promise<void> {
    await this.close();
    const resources = diffs.map(({ name, before, after }) => {
      const changed = this.#document(name, after);
      return [changed, before === '' ? undefined : this.#document(name, before), changed];
    });
    await vscode.commands.executeCommand('vscode.changes', TITLE, resources);
  }

  async close(): Promise<void> {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(tabs.filter((tab) => tab.label.startsWith(TITLE)));
    this.#texts.clear();
  }

  dispose(): void {
    this.#provider.dispose();
  }

  #document(name: string, text: string): vscode.Uri {
    const query = String(this.#serial++);
    this.#texts.set(query, text);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${name.replace(/^\/+/, '')}`, query });
  }
}
