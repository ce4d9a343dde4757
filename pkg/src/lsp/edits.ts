import {
  type ClientCapabilities,
  CreateFile,
  LSPErrorCodes,
  ResponseError,
  TextDocumentEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import type { Edits } from '../../wasm/core.js';
import type { Folder } from './folder.js';

/** Hands a refusal to the client as its own sentence, and not as an internal error. */
export function refusing<T>(answer: Promise<T>): Promise<T> {
  return answer.catch((error: Error) => Promise.reject(new ResponseError(LSPErrorCodes.RequestFailed, error.message)));
}

export function workspaceEdit(folder: Folder, { files }: Edits, client: ClientCapabilities): WorkspaceEdit {
  const { documentChanges, resourceOperations } = client.workspace?.workspaceEdit ?? {};
  if (files.some((file) => file.isNew) && !resourceOperations?.includes('create')) {
    throw new Error('This edit creates a file, which this editor does not let a language server do.');
  }
  if (!documentChanges && !resourceOperations) {
    return { changes: Object.fromEntries(files.map(({ path, edits }) => [folder.uriOf(path), edits])) };
  }
  const creations = files.filter((file) => file.isNew).map(({ path }) => CreateFile.create(folder.uriOf(path)));
  const textEdits = files.map(({ path, edits }) =>
    TextDocumentEdit.create({ uri: folder.uriOf(path), version: folder.documentAt(path)?.version ?? null }, edits),
  );
  // Files are created first: a failure there leaves all text in place, and the edits make one step of undo.
  return { documentChanges: [...creations, ...textEdits] };
}
