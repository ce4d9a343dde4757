import { LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { type URI, Utils } from 'vscode-uri';
import { Baseline, type Core, type Located } from '../../wasm/core.js';
import { Session } from '../session.js';
import { ALL_LINES, type KeptLines, keptByBoth, textBetween } from './kept-lines.js';
import type { Platform } from './platform.js';
import type { InitializationOptions, Settings } from './protocol.js';
import { TrackedHost } from './tracked-host.js';
import { parseUri } from './uri.js';

interface OpenFile extends Located {
  document: TextDocument;
  /** What the guard compares with: the text as opened, or as another program last wrote it. */
  original: string;
  /** The text that the editor last saved. */
  saved: string;
  /** What is left of the text that the core has, if the core has it from this document. */
  kept?: KeptLines | undefined;
}

const utf8 = new TextEncoder();

/** Past this many, as in a checkout, it is quicker to forget the whole folder than each file. */
const MANY_CHANGES = 200;

/** The disk tells of a save while the editor is still writing, and before the editor says that it saved. */
const SAVING_MS = 500;

/** What is left of `path` below `folder`. */
function below(path: string, folder: string): string | undefined {
  const prefix = folder.endsWith('/') ? folder : `${folder}/`;
  return `${path}/`.startsWith(prefix) ? path.slice(prefix.length) : undefined;
}

/** One folder that an agent starts in, with a core that follows the editor's documents and the disk. */
export class Folder {
  readonly host: TrackedHost;
  /** Grows whenever the core is told of a change. */
  revision = 0;
  readonly #session: Session;
  readonly #baseline = new Baseline();
  readonly #open = new Map<string, OpenFile>();
  /** Through links, two documents can be one file. The one touched last stands for it. */
  readonly #byRealPath = new Map<string, OpenFile>();
  /** What the core is told before the next question. A burst of keystrokes leaves one entry. */
  readonly #news = new Map<string, (core: Core) => void>();
  /** Settles once the real paths of the folder and of every open document are known. */
  #located: Promise<void> = Promise.resolve();
  readonly #asking = new Set<Promise<unknown>>();
  readonly #unopenedUris = new Map<string, string>();
  #realPath: string;
  #isDisposed = false;

  constructor(
    readonly uri: URI,
    /** True when it is not part of the workspace, and only serves documents that are open. */
    readonly isLone: boolean,
    readonly platform: Platform,
    options: InitializationOptions,
    watch: (folder: string) => void,
  ) {
    const folder = platform.pathOf(uri);
    this.#realPath = folder;
    this.host = new TrackedHost(platform.host(uri), (path) => this.#byRealPath.get(path)?.document.getText(), watch);
    this.#session = new Session(this.host, platform.loadAsset, {
      folder,
      ...(platform.user ?? { home: '/~' }),
      untrusted: options.untrusted === true || !platform.user,
      shallow: isLone,
    });
    this.#locate(folder, ({ real }) => {
      this.#realPath = real;
    });
    this.choose(options);
  }

  async ask<T>(question: (core: Core, baseline: Baseline) => T): Promise<T> {
    await this.#located;
    if (this.#isDisposed) throw new ResponseError(LSPErrorCodes.ContentModified, 'The folder was closed.');
    const asking = this.#session.ask((core) => {
      for (const [key, tell] of this.#news) {
        this.revision++;
        tell(core);
        // The core ignores news of a path that it can't resolve yet.
        if (!this.#session.isPutOff) this.#news.delete(key);
      }
      return question(core, this.#baseline);
    });
    this.#asking.add(asking);
    return asking.finally(() => this.#asking.delete(asking));
  }

  #locate(path: string, then: (located: Located) => void): void {
    this.#located = this.#located.then(() => this.#session.ask((core) => core.editorLocate(path))).then(then);
    // The next question reports a failure.
    this.#located.catch(() => {});
  }

  choose({ agent, tokenizer }: Settings): void {
    this.#news.set('choose', (core) => {
      core.choose(agent ? [agent] : [], tokenizer || undefined);
      this.#baseline.reload();
    });
  }

  /** False for a document that only borrows a file's path, such as the old side of a git diff. */
  sharesDiskWith(document: TextDocument): boolean {
    const { scheme, authority } = parseUri(document.uri);
    return scheme === this.uri.scheme && authority === this.uri.authority;
  }

  open(document: TextDocument): void {
    const text = document.getText();
    this.#locate(this.platform.pathOf(parseUri(document.uri)), (located) => {
      this.#open.set(document.uri, { ...located, document, original: text, saved: text });
      this.update(document);
    });
  }

  /** Takes an edited document, and tells whether any answer may now be different. */
  update(document: TextDocument, kept?: KeptLines): boolean {
    const file = this.#open.get(document.uri);
    if (!file) return true;
    file.kept = this.#byRealPath.get(file.real) === file ? keptByBoth(file.kept, kept) : undefined;
    this.#byRealPath.set(file.real, file);
    // Source files are typed in all day, and the core needs only those that it has read.
    if (file.isFile && !this.host.hasRead(file.real)) return false;
    this.#news.set(`text ${file.real}`, (core) => this.#tell(core, file));
    return true;
  }

  #tell(core: Core, file: OpenFile): void {
    const { document, real, original, kept } = file;
    if (!this.#baseline.has(real) && document.getText() !== original) this.#baseline.set(real, original);
    if (kept) core.setLines(real, kept.before, kept.after, utf8.encode(textBetween(document, kept)));
    else core.setText(real, utf8.encode(document.getText()));
    file.kept = this.#session.isPutOff ? undefined : ALL_LINES;
  }

  /** Makes `document` the one that stands for its file. */
  bringForward(document: TextDocument): void {
    const file = this.#open.get(document.uri);
    if (file && this.#byRealPath.get(file.real) !== file) this.update(document);
  }

  saved(document: TextDocument): void {
    const file = this.#open.get(document.uri);
    if (file) file.saved = document.getText();
  }

  close(document: TextDocument): void {
    this.#locate(this.#realPath, () => {
      const file = this.#open.get(document.uri);
      if (!file) return;
      const { real } = file;
      this.#open.delete(document.uri);
      this.#byRealPath.delete(real);
      if (file.isFile && !this.host.hasRead(real)) return;
      this.#baseline.delete(real);
      this.#news.set(`text ${real}`, (core) => core.close(real));
      this.#forget(real);
      for (const twin of this.#open.values()) if (twin.real === real) this.update(twin.document);
    });
  }

  /** Tells whether any answer may now be different. */
  async changedOnDisk(path: string, cameOrWent: boolean): Promise<boolean> {
    if (!this.host.dependsOn(path, cameOrWent)) return false;
    if (this.#byRealPath.has(path)) await new Promise((resolve) => setTimeout(resolve, SAVING_MS));
    const file = this.#byRealPath.get(path);
    const bytes = file && (await this.host.bytesOnDisk(path));
    const text = bytes && new TextDecoder().decode(bytes);
    if (this.#isDisposed) return false;
    // The editor's own save changes nothing, and with auto-save it follows every few keystrokes.
    if (file?.isFile && text === file.saved) return false;
    if (file && text === undefined) file.isFile = false;
    if (file && text !== undefined && text !== file.saved) {
      // Another program wrote it, as git does on a checkout. What that removed was not typed.
      file.original = file.saved = text;
      this.#baseline.set(path, text);
    }
    this.#forget(path);
    return true;
  }

  #forget(changed: string): void {
    const path = this.#news.size > MANY_CHANGES && this.contains(changed) ? this.#realPath : changed;
    this.#news.set(`disk ${path}`, (core) => {
      core.changedOnDisk(path);
      this.#baseline.reload();
    });
  }

  /** Catches up with changes on disk that have not been reported yet, as it must before computing an edit. */
  async reread(): Promise<void> {
    for (const path of await this.host.outdated()) this.#forget(path);
  }

  documentAt(realPath: string): TextDocument | undefined {
    return this.#byRealPath.get(realPath)?.document;
  }

  /** The editor's name for a real path, which differs when the folder was opened through a link. */
  uriOf(realPath: string): string {
    const known = this.documentAt(realPath)?.uri ?? this.#unopenedUris.get(realPath);
    if (known !== undefined) return known;
    const rest = below(realPath, this.#realPath);
    const uri = rest === undefined ? this.platform.uriOf(realPath, this.uri) : Utils.joinPath(this.uri, rest);
    this.#unopenedUris.set(realPath, uri.toString());
    return uri.toString();
  }

  /** Every open document that is this file, else its one name. */
  urisOf(realPath: string): string[] {
    const open = [...this.#open].filter(([, file]) => file.real === realPath).map(([uri]) => uri);
    return open.length > 0 ? open : [this.uriOf(realPath)];
  }

  /** The core's name for a URI inside this folder. */
  pathInside(uri: URI): string | undefined {
    if (below(uri.toString(), this.uri.toString()) === undefined) return undefined;
    return this.#realPath.replace(/\/$/, '') + uri.path.slice(this.uri.path.replace(/\/$/, '').length);
  }

  contains(realPath: string): boolean {
    return below(realPath, this.#realPath) !== undefined;
  }

  dispose(): void {
    this.#isDisposed = true;
    // Questions under way finish first.
    this.#locate(this.#realPath, async () => {
      await Promise.allSettled(this.#asking);
      this.#session.dispose();
      this.#baseline.free();
    });
  }
}
