import {
  type ClientCapabilities,
  type Connection,
  DidChangeWatchedFilesNotification,
  FileChangeType,
} from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Folders } from './folders.js';

/** Well below what operating systems allow one user. */
const MAX_WATCHED_FOLDERS = 2000;

/** Follows the disk: through the client inside the workspace, where it can, and by itself everywhere else. */
export class Watcher {
  readonly #stops = new Map<string, () => void>();
  readonly #added = new Set<string>();
  readonly #clientWatches: boolean;

  constructor(
    readonly connection: Connection,
    client: ClientCapabilities,
    readonly folders: Folders,
    readonly onChange: () => void,
  ) {
    this.#clientWatches = client.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
    connection.onDidChangeWatchedFiles(({ changes }) => {
      for (const { uri, type } of changes) this.#changedInside(URI.parse(uri), type !== FileChangeType.Changed);
    });
  }

  async start(): Promise<void> {
    if (!this.#clientWatches) return;
    await this.connection.client.register(DidChangeWatchedFilesNotification.type, {
      watchers: [{ globPattern: '**/*' }],
    });
  }

  /** Watches a folder that the answers now depend on, as soon as the answer in hand is out. */
  add(folder: string): void {
    if (this.#stops.has(folder) || this.#stops.size + this.#added.size >= MAX_WATCHED_FOLDERS) return;
    if (this.#clientWatches && this.folders.roots.some((root) => root.contains(folder))) return;
    if (this.#added.size === 0) setTimeout(() => this.#watchAdded());
    this.#added.add(folder);
  }

  #watchAdded(): void {
    for (const folder of this.#added) {
      const stop = this.folders.platform.watch?.(folder, (child, cameOrWent) => this.#changed(child, cameOrWent));
      if (stop) this.#stops.set(folder, stop);
    }
    this.#added.clear();
  }

  #stop(path: string): void {
    this.#stops.get(path)?.();
    this.#stops.delete(path);
  }

  #changedInside(uri: URI, cameOrWent: boolean): void {
    for (const path of new Set(this.folders.roots.map((root) => root.pathInside(uri)))) {
      if (path !== undefined) this.#changed(path, cameOrWent);
    }
  }

  #changed(path: string, cameOrWent: boolean): void {
    // A watch follows the folder that was there, not its name.
    if (cameOrWent) this.#stop(path);
    for (const folder of this.folders.all) {
      void folder.changedOnDisk(path, cameOrWent).then((matters) => matters && this.onChange());
    }
  }
}
