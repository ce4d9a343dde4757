import {
  type ClientCapabilities,
  CreateFile,
  LSPErrorCodes,
  ResponseError,
  TextDocumentEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import type { Core, Edits } from '../../wasm/core.js';
import type { Folder } from './folder.js';
import type { Folders } from './folders.js';

export const refusal = (message: string): ResponseError => new ResponseError(LSPErrorCodes.RequestFailed, message);

/** Computes edits on what the files hold now, even if word of a change on disk is still on its way. */
export async function freshEdits<T extends Edits>(
  folders: Folders,
  folder: Folder,
  compute: (core: Core) => T,
): Promise<T> {
  try {
    const edits = await folders.ask(folder, compute);
    const unopened = edits.files.filter(({ path }) => !folder.documentAt(path));
    for (const { path } of unopened) folder.forget(path);
    return unopened.length === 0 ? edits : await folders.ask(folder, compute);
  } catch (error) {
    throw error instanceof ResponseError ? error : refusal((error as Error).message);
  }
}

export function workspaceEdit(folder: Folder, { files }: Edits, client: ClientCapabilities): WorkspaceEdit {
  const { documentChanges, resourceOperations } = client.workspace?.workspaceEdit ?? {};
  if (files.some((file) => file.isNew) && !resourceOperations?.includes('create')) {
    throw refusal('This edit creates a file, which this editor does not let a language server do.');
  }
  if (!documentChanges && !resourceOperations) {
    return { changes: Object.fromEntries(files.map(({ path, edits }) => [folder.uriOf(path), edits])) };
  }
  return {
    documentChanges: files.flatMap(({ path, isNew, edits }) => {
      const uri = folder.uriOf(path);
      const edit = TextDocumentEdit.create({ uri, version: folder.documentAt(path)?.version ?? null }, edits);
      return isNew ? [CreateFile.create(uri), edit] : [edit];
    }),
  };
}
