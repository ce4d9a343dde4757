import type { ClientCapabilities, Connection, WorkDoneProgressServerReporter } from 'vscode-languageserver';
import type { Folder } from './folder.js';
import type { Folders } from './folders.js';

export const letMessagesIn = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 1));

/** Prepares the first checks of a large folder a few files at a time, with progress, answering requests in between. */
export class Indexer {
  readonly #forOneFile = new WeakMap<Folder, Promise<void>>();
  readonly #forAll = new WeakMap<Folder, Promise<void>>();

  constructor(
    readonly connection: Connection,
    readonly client: ClientCapabilities,
    readonly folders: Folders,
  ) {}

  /** Does what checking the file at `focus` needs, or else what checking all files needs. Each is done once. */
  index(folder: Folder, focus?: string): Promise<void> {
    const started = focus === undefined ? this.#forAll : this.#forOneFile;
    // The check itself reports a failure.
    const indexed = started.get(folder) ?? this.#run(folder, focus).catch(() => {});
    started.set(folder, indexed);
    return indexed;
  }

  async #run(folder: Folder, focus: string | undefined): Promise<void> {
    if (focus === undefined) await this.#forOneFile.get(folder);
    let progress: WorkDoneProgressServerReporter | undefined;
    try {
      for (let done = 0; ; await letMessagesIn()) {
        const step = await this.folders.ask(folder, (core) => core.editorIndex(done, focus));
        done = step.done;
        if (done >= step.total) return;
        if (!progress && this.client.window?.workDoneProgress) {
          progress = await this.connection.window.createWorkDoneProgress();
          progress.begin(focus === undefined ? 'Checking instruction files' : 'Reading instruction files', 0);
        }
        progress?.report(Math.floor((100 * done) / step.total), `${done} of ${step.total}`);
      }
    } finally {
      progress?.done();
    }
  }
}
