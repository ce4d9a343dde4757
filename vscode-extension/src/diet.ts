import * as vscode from 'vscode';
import type { Requests } from '../../pkg/src/lsp/protocol.js';
import type { Diet, DietStep } from '../../pkg/wasm/core.js';
import { applyEdit } from './actions.js';
import { DiffPreview } from './diff-preview.js';
import { REVEAL } from './ranking.js';
import { command, type Server, unlinked } from './server.js';

const VIEW = 'contextDiet.plan';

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

  const treeDataProvider: vscode.TreeDataProvider<DietStep> = {
    onDidChangeTreeData: changed.event,
    getChildren: (parent) => (parent ? [] : proposal?.steps),
    getTreeItem: ({ id, label, description, tooltip, path, line }) => ({
      label,
      description,
      tooltip: new vscode.MarkdownString(tooltip),
      checkboxState: vscode.TreeItemCheckboxState[proposal?.ticked.has(id) ? 'Checked' : 'Unchecked'],
      command: { title: 'Open', command: REVEAL, arguments: [path, line, proposal?.uri] },
    }),
  };
  const view = vscode.window.createTreeView(VIEW, { treeDataProvider });

  async function show(next: Proposal | undefined): Promise<void> {
    proposal = next;
    view.message = undefined;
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
    if (!proposal) return void vscode.window.showInformationMessage('Nothing to cut: what is resident is needed in most work.');
    await vscode.commands.executeCommand(`${VIEW}.focus`);
    await measure();
  }

  async function previewAndApply(): Promise<void> {
    const ticked = proposal?.ticked;
    const shown = await measure();
    if (!shown) return;
    await preview.open(shown.diffs);
    const answer = await vscode.window.showInformationMessage(unlinked(`Apply this diet? ${shown.summary}`), 'Apply');
    if (answer && proposal?.ticked === ticked) await apply();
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
    for (const [{ id }, state] of items) {
      proposal.ticked[state === vscode.TreeItemCheckboxState.Checked ? 'add' : 'delete'](id);
    }
    // The diff on show is of other steps. A refusal is shown above the list.
    preview.close().then(measure).catch(() => {});
  });

  return [
    view,
    changed,
    preview,
    onTick,
    command('contextDiet.plan', plan),
    command('contextDiet.previewPlan', previewAndApply),
    command('contextDiet.discardPlan', () => show(undefined)),
  ];
}
