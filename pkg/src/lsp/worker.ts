// The server's entry in a web worker. It has no disk, so the client reads for it.

import { BrowserMessageReader, BrowserMessageWriter, createConnection } from 'vscode-languageserver/browser';
import { initSync } from '../../wasm/core.js';
import type { FileRequests } from './protocol.js';
import { serve } from './server.js';

const scope = self as unknown as Worker;
const connection = createConnection(new BrowserMessageReader(scope), new BrowserMessageWriter(scope));

function request<Name extends keyof FileRequests>(name: Name, about: string): Promise<ReturnType<FileRequests[Name]>> {
  return connection.sendRequest(`contextDiet/files/${name}`, about);
}

/** Schemes under which editors show something other than the file at that path. */
const NOT_FILES = new Set(['git', 'untitled', 'output']);

serve(connection, {
  loadCore: ({ core }) => void initSync({ module: core as Uint8Array }),
  loadAsset: (name) => request('asset', name),
  canRead: (uri) => !NOT_FILES.has(uri.scheme) && uri.path.startsWith('/'),
  pathOf: (uri) => uri.path,
  uriOf: (path, beside) => beside.with({ path }),
  host: (beside) => ({
    kind: (path) => request('kind', beside.with({ path }).toString()),
    list: (path) => request('list', beside.with({ path }).toString()),
    read: (path) => request('read', beside.with({ path }).toString()),
  }),
});
