import type { ClientCapabilities, Connection } from 'vscode-languageserver';
import type { Core } from '../../wasm/core.js';
import { refusing, workspaceEdit } from './edits.js';
import type { Folder } from './folder.js';
import type { Folders } from './folders.js';
import type { Requests } from './protocol.js';

/** Answers the questions about a whole folder that the VS Code extension's views ask. */
export function serveViews(connection: Connection, client: ClientCapabilities, folders: Folders): void {
  function serve<Name extends keyof Requests>(
    name: Name,
    answer: (core: Core, params: Parameters<Requests[Name]>[0], folder: Folder) => ReturnType<Requests[Name]>,
    { rereads = false } = {},
  ): void {
    connection.onRequest(`contextDiet/${name}`, async (params: Parameters<Requests[Name]>[0]) => {
      const folder = await folders.about(params.uri);
      if (rereads) await folder?.reread();
      return folder ? refusing(folders.ask(folder, (core) => answer(core, params, folder))) : null;
    });
  }

  serve('status', (core) => core.editorStatus());
  serve('agents', (core) => core.editorAgents().agents);
  serve('treemap', (core) => core.reportHtml());
  serve('ranking', (core) => core.editorRanking().files);
  serve('residentText', (core) => core.editorResidentText());
  serve('locate', (core, { path }, folder) => folder.uriOf(core.editorLocate(path).real));
  serve('diet', (core) => core.editorDiet());
  serve(
    'dietOutcome',
    (core, { plan, ids }, folder) => {
      const { summary, diffs, files } = core.editorDietOutcome(plan, Uint32Array.from(ids));
      return { summary, diffs, edit: workspaceEdit(folder, { files }, client) };
    },
    { rereads: true },
  );
}
