import * as vscode from 'vscode';
import type { Requests } from '../../pkg/src/lsp/protocol.js';
import type { Diet, DietStep } from '../../pkg/wasm/core.js';
import { applyEdit } from './actions.js';
import { DiffPreview } from './diff-preview.js';
import { REVEAL } from './ranking.js';
import { command, type Server } from './server.js';

const VIEW = 'contextDiet.plan';

const button = (title: string, icon: string, command: string): vscode.TreeItem => ({
  label: title,
  iconPath: new vscode.ThemeIcon(icon),
  command: { title, command },
});

/** Rows, since the buttons in a view's title show only under the pointer. */
const BUTTONS = [
  button('Preview the diff', 'diff-multiple', 'contextDiet.previewPlan'),
  button('Apply the ticked steps', 'play', 'contextDiet.applyPlan'),
];

interface Proposal extends Diet {
  /** The file that was in front. The plan stays about its folder. */
  uri: string | undefined;
  ticked: Set<number>;
}

/** "Plan a Diet": the steps as checkboxes in the sidebar, beside the diff that the ticked ones make. */
export function registerDiet(server: Server): vscode.Disposable[] {
  const changed = new vscode.EventEmitter<void>();
  const preview = new DiffPreview();
  let proposal: Proposal | undefined;

  const stepItem = ({ id, label, description, tooltip, path, line }: DietStep): vscode.TreeItem => ({
    label,
    description,
    tooltip: new vscode.MarkdownString(tooltip),
    checkboxState: vscode.TreeItemCheckboxState[proposal?.ticked.has(id) ? 'Checked' : 'Unchecked'],
    command: { title: 'Open', command: REVEAL, arguments: [path, line, proposal?.uri] },
  });
  const treeDataProvider: vscode.TreeDataProvider<DietStep | vscode.TreeItem> = {
    onDidChangeTreeData: changed.event,
    getChildren: (parent) => (parent || !proposal ? [] : [...BUTTONS, ...proposal.steps]),
    getTreeItem: (row) => ('line' in row ? stepItem(row) : row),
  };
  const view = vscode.window.createTreeView(VIEW, { treeDataProvider });

  async function show(next: Proposal | undefined): Promise<void> {
    proposal = next;
    view.message = undefined;
    view.description = next && server.folderName(next.uri);
    changed.fire();
    await preview.close();
    await vscode.commands.executeCommand('setContext', 'contextDiet.hasPlan', next !== undefined);
  }

  /** Measures the ticked steps. It gives nothing if the ticks have changed meanwhile. */
  async function measure(): Promise<ReturnType<Requests['dietOutcome']> | undefined> {
    if (!proposal) return undefined;
    const { uri, plan, ticked } = proposal;
    const isCurrent = (): boolean => proposal?.ticked === ticked;
    try {
      if (ticked.size === 0) throw new Error('No step is ticked.');
      const outcome = await server.ask('dietOutcome', { uri, plan, ids: [...ticked] });
      if (!outcome || !isCurrent()) return undefined;
      view.message = outcome.summary;
      return outcome;
    } catch (error) {
      if (isCurrent()) view.message = (error as Error).message;
      throw error;
    }
  }

  async function plan(): Promise<void> {
    const uri = server.subject;
    const progress = { location: vscode.ProgressLocation.Window, title: 'Planning a diet' };
    const diet = await vscode.window.withProgress(progress, () => server.ask('diet', { uri }));
    await show(diet?.steps.length ? { ...diet, uri, ticked: new Set(diet.steps.map(({ id }) => id)) } : undefined);
    if (!diet) throw new Error('Open a folder or an instruction file first.');
    if (!proposal)
      return void vscode.window.showInformationMessage('Nothing to cut: what is resident is needed in most work.');
    await vscode.commands.executeCommand(`${VIEW}.focus`);
    await measure();
  }

  async function showDiff(): Promise<void> {
    const outcome = await measure();
    if (outcome) await preview.open(outcome.diffs);
  }

  /** It measures once more, which refuses the plan if a file has changed since. */
  async function apply(): Promise<void> {
    const outcome = await measure();
    if (!outcome) return;
    await applyEdit(server, outcome.edit);
    await show(undefined);
    void vscode.window.showInformationMessage(`Applied ${outcome.summary}. Undo in the edited file takes it all back.`);
  }

  const onTick = view.onDidChangeCheckboxState(({ items }) => {
    if (!proposal) return;
    proposal.ticked = new Set(proposal.ticked);
    for (const [row, state] of items) {
      if ('line' in row) proposal.ticked[state === vscode.TreeItemCheckboxState.Checked ? 'add' : 'delete'](row.id);
    }
    // The diff on show is of other steps. A refusal is shown above the list.
    preview
      .close()
      .then(measure)
      .catch(() => {});
  });

  return [
    view,
    changed,
    preview,
    onTick,
    // Without its folder, a plan would be taken for one of the first folder.
    vscode.workspace.onDidChangeWorkspaceFolders(({ removed }) => removed.length > 0 && show(undefined)),
    command('contextDiet.plan', plan),
    command('contextDiet.previewPlan', showDiff),
    command('contextDiet.applyPlan', apply),
    command('contextDiet.discardPlan', () => show(undefined)),
  ];
}
