import { type Connection, type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import type { FileFindings, Squiggle } from '../../wasm/core.js';
import type { Folder } from './folder.js';
import type { Folders } from './folders.js';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

function diagnostic(folder: Folder, { range, severity, code, message, related }: Squiggle): Diagnostic {
  const relatedInformation = related.map(({ place: { path, range }, message }) => ({
    location: { uri: folder.uriOf(path), range },
    message,
  }));
  return { range, severity: SEVERITIES[severity], code, source: 'context-diet', message, relatedInformation };
}

/** Keeps the client's diagnostics equal to the core's. */
export class Diagnostics {
  /** What the client now shows, for each URI that has any. */
  readonly #shown = new Map<string, Diagnostic[]>();
  readonly #found = new WeakMap<Folder, { revision: number; files: FileFindings[] }>();

  constructor(
    readonly connection: Connection,
    readonly folders: Folders,
  ) {}

  /** Publishes one open document's diagnostics, even none. */
  async checkDocument(uri: string): Promise<void> {
    const opened = await this.folders.opened(uri);
    if (!opened) return void (this.folders.documents.get(uri) && this.#publish(uri, []));
    const { folder, document, path } = opened;
    const { version, files } = await this.folders.ask(folder, (core, baseline) => ({
      version: document.version,
      files: core.editorDiagnostics(baseline, path).files,
    }));
    const found = files.flatMap((file) => file.squiggles);
    this.#publish(
      uri,
      found.map((squiggle) => diagnostic(folder, squiggle)),
      version,
    );
    await this.folders.ask(folder, (core) => core.freeOutdated());
  }

  /** Publishes what differs, for every file. It gives up once `isStale`. */
  async checkWorkspace(isStale: () => boolean): Promise<void> {
    const owners = new Map<string, Folder | undefined>();
    for (const { uri } of this.folders.documents.all()) owners.set(uri, (await this.folders.opened(uri))?.folder);
    const wanted = new Map<string, Diagnostic[]>();
    for (const folder of this.folders.all) {
      if (isStale()) return;
      for (const { path, squiggles } of await this.#findings(folder)) {
        for (const uri of folder.urisOf(path)) {
          // A file outside every folder, such as the user's own, is reported by the first that loads it.
          const owner = owners.get(uri) ?? this.folders.rootOf(uri) ?? (folder.isLone ? undefined : folder);
          if (owner !== folder || wanted.has(uri)) continue;
          wanted.set(
            uri,
            squiggles.map((squiggle) => diagnostic(folder, squiggle)),
          );
        }
      }
    }
    if (isStale()) return;
    for (const uri of new Set([...this.#shown.keys(), ...wanted.keys()])) {
      const diagnostics = wanted.get(uri) ?? [];
      if (JSON.stringify(diagnostics) === JSON.stringify(this.#shown.get(uri))) continue;
      this.#publish(uri, diagnostics, this.folders.documents.get(uri)?.version);
    }
  }

  async #findings(folder: Folder): Promise<FileFindings[]> {
    const known = this.#found.get(folder);
    const found = await this.folders.ask(folder, (core, baseline) =>
      known?.revision === folder.revision ? known : { revision: folder.revision, ...core.editorDiagnostics(baseline) },
    );
    this.#found.set(folder, found);
    return found.files;
  }

  #publish(uri: string, diagnostics: Diagnostic[], version?: number): void {
    if (diagnostics.length > 0) this.#shown.set(uri, diagnostics);
    else this.#shown.delete(uri);
    void this.connection.sendDiagnostics({ uri, version, diagnostics });
  }
}
