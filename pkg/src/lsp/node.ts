// The server's entry under Node, speaking on standard input and output.

import { watch } from 'node:fs';
import { homedir } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { AbstractMessageWriter, createConnection, type Message, StreamMessageReader } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { disk } from '../node/disk.js';
import { loadAsset, loadCore } from '../node/runtime.js';
import { serve } from './server.js';

/** The library's writer takes several turns of the event loop and two writes, which is much of a keystroke's time. */
class PromptWriter extends AbstractMessageWriter {
  async write(message: Message): Promise<void> {
    const body = JSON.stringify(message);
    process.stdout.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  end(): void {}
}

// By default V8 optimizes so much of the core that its compiler competes with the first keystrokes.
setFlagsFromString('--wasm-tiering-budget=30000000');

// The editor is gone.
process.stdin.on('end', () => process.exit());
process.stdout.on('error', () => process.exit());

serve(createConnection(new StreamMessageReader(process.stdin), new PromptWriter()), {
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
