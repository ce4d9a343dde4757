import {
  type ClientCapabilities,
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  CodeActionTriggerKind,
  type Connection,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { refusing, workspaceEdit } from './edits.js';
import type { Folders } from './folders.js';
import { type ActionData, RUN_ACTION } from './protocol.js';

export const ACTION_KINDS = [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite];

/** Lists code actions cheaply, and builds an edit only for the one that is chosen. */
export function serveActions(connection: Connection, client: ClientCapabilities, folders: Folders): void {
  const resolvesLater = client.textDocument?.codeAction?.resolveSupport?.properties.includes('edit');

  async function resolve(data: ActionData): Promise<WorkspaceEdit> {
    const opened = await folders.opened(data.uri);
    const stale = new Error('The file has changed since this action was offered. Ask for it again.');
    if (!opened) throw stale;
    const { folder, document, path } = opened;
    folder.bringForward(document);
    const edits = await folders.ask(folder, (core) => {
      if (document.version !== data.version) throw stale;
      return core.editorResolve(path, data.range, data.id, data.arguments);
    });
    return workspaceEdit(folder, edits, client);
  }

  /** For the one action that the user chose, it is worth making sure that no file has changed unnoticed. */
  async function resolveChosen(data: ActionData): Promise<WorkspaceEdit> {
    await (await folders.opened(data.uri))?.folder.reread();
    return refusing(resolve(data));
  }

  async function list({ textDocument: { uri }, range, context }: CodeActionParams): Promise<CodeAction[]> {
    // VS Code asks at every move of the cursor, and a title's saving takes reloading to measure.
    const isIdle = context.triggerKind === CodeActionTriggerKind.Automatic && context.diagnostics.length === 0;
    if (isIdle && folders.options.hasViews) return [];
    const opened = await folders.opened(uri);
    if (!opened) return [];
    const { version } = opened.document;
    const { choices } = await folders.ask(opened.folder, (core) => core.editorActions(opened.path, range));
    const actions: CodeAction[] = [];
    for (const choice of choices) {
      const { title, fixes } = choice;
      const kind = fixes === undefined ? CodeActionKind.RefactorRewrite : CodeActionKind.QuickFix;
      if (context.only?.every((wanted) => !`${kind}.`.startsWith(`${wanted}.`) && wanted !== '')) continue;
      const data: ActionData = { ...choice, uri, version, range };
      const action = { title, kind, diagnostics: context.diagnostics.filter(({ code }) => code === fixes) };
      if (folders.options.hasViews) {
        actions.push({ ...action, command: { title, command: RUN_ACTION, arguments: [data] } });
      } else if (resolvesLater) {
        actions.push({ ...action, data });
      } else {
        // This client never asks again, so an action that would be refused is left out.
        const edit = await resolve(data).catch(() => undefined);
        if (edit) actions.push({ ...action, data, edit });
      }
    }
    return actions;
  }

  connection.onCodeAction(list);
  connection.onCodeActionResolve(async (action) =>
    action.data ? { ...action, edit: await resolveChosen(action.data) } : action,
  );
  connection.onRequest('contextDiet/resolveAction', resolveChosen);
}
