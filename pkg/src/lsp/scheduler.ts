import type { ClientCapabilities, Connection, WorkDoneProgressServerReporter } from 'vscode-languageserver';
import { Diagnostics } from './diagnostics.js';
import type { Folder } from './folder.js';
import type { Folders } from './folders.js';
import { CHANGED } from './protocol.js';

/** The rest of the workspace waits for a pause in typing at least this long. */
const PAUSE_MS = 250;
/** Work that takes longer than this would be felt between keystrokes. */
const FRAME_MS = 25;

const letMessagesIn = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/** Decides when to work: the edited file at once, everything else in a pause. */
export class Scheduler {
  readonly #diagnostics: Diagnostics;
  readonly #indexed = new WeakSet<Folder>();
  readonly #waiting = new Set<string>();
  #changes = 0;
  #pause: ReturnType<typeof setTimeout> | undefined;
  #documentMs = 0;
  #workspaceMs = 0;

  constructor(
    readonly connection: Connection,
    readonly client: ClientCapabilities,
    readonly folders: Folders,
  ) {
    this.#diagnostics = new Diagnostics(connection, folders);
  }

  documentChanged(uri: string): void {
    this.workspaceChanged();
    if (this.#waiting.has(uri)) return;
    const check = async (): Promise<void> => {
      this.#waiting.delete(uri);
      const start = performance.now();
      await this.#diagnostics.checkDocument(uri).catch(this.#report);
      this.#documentMs = performance.now() - start;
    };
    if (this.#documentMs < FRAME_MS) return void check();
    // Keystrokes that arrive during a slow check are taken together.
    this.#waiting.add(uri);
    setTimeout(check, FRAME_MS);
  }

  workspaceChanged(): void {
    const changes = ++this.#changes;
    clearTimeout(this.#pause);
    const settle = (): Promise<void> => this.#settle(() => changes !== this.#changes).catch(this.#report);
    this.#pause = setTimeout(settle, Math.min(PAUSE_MS + 3 * this.#workspaceMs, 3000));
  }

  async #settle(isStale: () => boolean): Promise<void> {
    const { codeLens, inlayHint } = this.client.workspace ?? {};
    if (codeLens?.refreshSupport) this.connection.sendRequest('workspace/codeLens/refresh').catch(this.#report);
    if (inlayHint?.refreshSupport) this.connection.languages.inlayHint.refresh().catch(this.#report);
    if (this.folders.options.hasViews) void this.connection.sendNotification(CHANGED);
    for (const folder of this.folders.roots) await this.#index(folder, isStale);
    const start = performance.now();
    await this.#diagnostics.checkWorkspace(isStale);
    if (!isStale()) this.#workspaceMs = performance.now() - start;
  }

  /** Reads and analyses a folder's files a few at a time, so that requests are answered in between. */
  async #index(folder: Folder, isStale: () => boolean): Promise<void> {
    if (this.#indexed.has(folder)) return;
    let progress: WorkDoneProgressServerReporter | undefined;
    if (this.client.window?.workDoneProgress) progress = await this.connection.window.createWorkDoneProgress();
    progress?.begin('Context Diet', 0, 'Finding instruction files');
    try {
      for (let done = 0; !isStale(); await letMessagesIn()) {
        const step = await this.folders.ask(folder, (core) => core.editorIndex(done));
        done = step.done;
        if (done >= step.total) return void this.#indexed.add(folder);
        progress?.report(Math.floor((100 * done) / step.total), `${done} of ${step.total} files`);
      }
    } finally {
      progress?.done();
    }
  }

  readonly #report = (error: unknown): void => {
    this.connection.console.error(error instanceof Error ? (error.stack ?? error.message) : String(error));
  };
}
