import type { ClientCapabilities, Connection } from 'vscode-languageserver';
import { Diagnostics } from './diagnostics.js';
import type { Folders } from './folders.js';
import { Indexer, letMessagesIn } from './indexer.js';
import { CHANGED } from './protocol.js';

/** Everything but the edited file waits for a pause in typing. */
const PAUSE_MS = 250;
/** A refresh makes VS Code start its wait for a newly opened file's lenses again, so that one comes after them. */
const FIRST_LENSES_MS = 1000;
const LONGEST_PAUSE_MS = 5000;
/** Keystrokes can pile up behind work that takes longer. */
const SLOW_MS = 25;

/** Decides when to work: the edited file at once, the views in a pause, and the whole workspace after that. */
export class Scheduler {
  readonly #diagnostics: Diagnostics;
  readonly #indexer: Indexer;
  readonly #waiting = new Set<string>();
  #changes = 0;
  #pause: ReturnType<typeof setTimeout> | undefined;
  #lensPause: ReturnType<typeof setTimeout> | undefined;
  #documentMs = 0;
  #workspaceMs = 0;

  constructor(
    readonly connection: Connection,
    readonly client: ClientCapabilities,
    readonly folders: Folders,
  ) {
    this.#diagnostics = new Diagnostics(connection, folders);
    this.#indexer = new Indexer(connection, client, folders);
  }

  documentChanged(uri: string, isNew: boolean): void {
    this.workspaceChanged(isNew);
    if (!this.#waiting.has(uri)) this.#checkDocument(uri).catch(this.#report);
  }

  workspaceChanged(byOpening = false): void {
    const changes = ++this.#changes;
    clearTimeout(this.#lensPause);
    this.#lensPause = setTimeout(() => this.#refreshLenses(), byOpening ? FIRST_LENSES_MS : PAUSE_MS);
    this.#after(PAUSE_MS, async () => {
      if (this.folders.options.hasViews) void this.connection.sendNotification(CHANGED);
      // The longer a check of everything takes, the surer we must be that the typing has stopped.
      const wait = Math.min(8 * this.#workspaceMs, LONGEST_PAUSE_MS);
      this.#after(wait, () => this.#checkWorkspace(() => changes !== this.#changes));
    });
  }

  #after(milliseconds: number, work: () => Promise<void>): void {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => work().catch(this.#report), milliseconds);
  }

  /** Edits that arrive while it waits are checked together. */
  async #checkDocument(uri: string): Promise<void> {
    this.#waiting.add(uri);
    try {
      const opened = await this.folders.opened(uri);
      if (opened) await this.#indexer.index(opened.folder, opened.path);
      if (this.#documentMs > SLOW_MS) await letMessagesIn();
    } finally {
      this.#waiting.delete(uri);
    }
    const start = performance.now();
    await this.#diagnostics.checkDocument(uri);
    this.#documentMs = performance.now() - start;
  }

  #refreshLenses(): void {
    const { codeLens, inlayHint } = this.client.workspace ?? {};
    if (codeLens?.refreshSupport) this.connection.sendRequest('workspace/codeLens/refresh').catch(this.#report);
    if (inlayHint?.refreshSupport) this.connection.languages.inlayHint.refresh().catch(this.#report);
  }

  async #checkWorkspace(isStale: () => boolean): Promise<void> {
    for (const folder of this.folders.roots) await this.#indexer.index(folder);
    if (isStale()) return;
    const start = performance.now();
    await this.#diagnostics.checkWorkspace(isStale);
    if (!isStale()) this.#workspaceMs = performance.now() - start;
  }

  readonly #report = (error: unknown): void => {
    this.connection.console.error(error instanceof Error ? (error.stack ?? error.message) : String(error));
  };
}
