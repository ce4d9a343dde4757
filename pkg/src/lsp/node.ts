// The server's entry under Node, speaking on standard input and output.

import { watch } from 'node:fs';
import { homedir } from 'node:os';
import { createConnection } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { disk } from '../node/disk.js';
import { loadAsset, loadCore } from '../node/runtime.js';
import { serve } from './server.js';

serve(createConnection(process.stdin, process.stdout), {
  loadCore,
  loadAsset,
  user: { home: homedir(), variables: { ...process.env } as Record<string, string> },
  canRead: (uri) => uri.scheme === 'file',
  pathOf: (uri) => uri.fsPath,
  uriOf: (path) => URI.file(path),
  host: () => disk,
  watch(folder, onChange) {
    try {
      const watcher = watch(folder, { persistent: false }, (event, name) => {
        if (name) onChange(`${folder.replace(/\/$/, '')}/${name}`, event === 'rename');
      });
      watcher.on('error', () => watcher.close());
      return () => watcher.close();
    } catch {
      // It is gone or closed to us. The folder above it tells when that changes.
      return undefined;
    }
  },
});
