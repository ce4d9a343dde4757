import * as vscode from 'vscode';
import type { RankedPart } from '../../pkg/wasm/core.js';
import { command, type Server } from './server.js';

export const REVEAL = 'contextDiet.reveal';

const ICONS: Record<RankedPart['kind'], string> = {
  file: 'file',
  import: 'mention',
  listing: 'list-unordered',
  wrappers: 'bracket',
  section: 'symbol-number',
  protected: 'shield',
};

/** The sidebar's files and sections, costliest first. */
export function registerRanking(server: Server): vscode.Disposable[] {
  const changed = new vscode.EventEmitter<void>();
  let costliest: RankedPart | undefined;
  const treeDataProvider: vscode.TreeDataProvider<RankedPart> = {
    onDidChangeTreeData: changed.event,
    async getChildren(parent) {
      if (parent) return parent.sections;
      const [files, status] = await Promise.all([server.ask('ranking', {}), server.ask('status', {})]);
      view.description = [server.folderName(), status?.text].filter(Boolean).join(' · ');
      costliest = files?.[0];
      return files;
    },
    getTreeItem(part) {
      const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
      return {
        label: part.label,
        description: part.description,
        tooltip: part.tooltip,
        iconPath: new vscode.ThemeIcon(ICONS[part.kind]),
        collapsibleState: part.sections.length === 0 ? None : part === costliest ? Expanded : Collapsed,
        command: part.path ? { title: 'Open', command: REVEAL, arguments: [part.path, part.line] } : undefined,
      };
    },
  };
  const view = vscode.window.createTreeView('contextDiet.ranking', { treeDataProvider });
  const reveal = command(REVEAL, (path: string, line: number, about?: string) => server.reveal(path, line, about));
  return [view, changed, reveal, server.onChange(() => changed.fire())];
}
