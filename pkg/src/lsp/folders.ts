import type { TextDocuments } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI, Utils } from 'vscode-uri';
import { __wbg_reset_state, type Baseline, type Core, mayInstruct } from '../../wasm/core.js';
import { Session } from '../session.js';
import { Folder } from './folder.js';
import type { KeptLines } from './kept-lines.js';
import type { Platform } from './platform.js';
import type { InitializationOptions, Settings } from './protocol.js';
import { parseUri } from './uri.js';

/** An open document, as the folder that answers for it knows it. */
export interface Opened {
  folder: Folder;
  document: TextDocument;
  path: string;
}

/** The workspace's folders, and one more for each document that belongs to none. */
export class Folders {
  #roots: Folder[] = [];
  readonly #lone = new Map<string, Folder>();
  readonly #known = new WeakSet<TextDocument>();

  constructor(
    readonly platform: Platform,
    readonly documents: TextDocuments<TextDocument>,
    readonly options: InitializationOptions,
    readonly watch: (folder: string) => void,
  ) {}

  get roots(): readonly Folder[] {
    return this.#roots;
  }

  get all(): Folder[] {
    return [...this.#roots, ...this.#lone.values()];
  }

  setRoots(uris: string[]): void {
    const wanted = uris.map((uri) => parseUri(uri)).filter((uri) => this.platform.canRead(uri));
    const unwanted = new Map(this.#roots.map((root) => [root.uri.toString(), root]));
    this.#roots = wanted.map((uri) => {
      const root = unwanted.get(uri.toString()) ?? this.#create(uri, false);
      unwanted.delete(uri.toString());
      return root;
    });
    for (const root of unwanted.values()) root.dispose();
  }

  /** Throws for a name that the core doesn't know. */
  choose({ agent, tokenizer }: Settings): void {
    const choices = { agents: agent ? [agent] : [], tokenizer: tokenizer || undefined };
    new Session(this.platform.host(URI.file('/')), this.platform.loadAsset, {
      folder: '/',
      home: '/',
      ...choices,
    }).dispose();
    Object.assign(this.options, { agent, tokenizer });
    for (const folder of this.all) folder.choose(this.options);
  }

  /** Takes a document that was opened or edited, and tells whether any answer may now be different. */
  update(document: TextDocument, kept?: KeptLines): boolean {
    if (!this.#known.has(document)) {
      this.#known.add(document);
      for (const folder of this.all) this.#openIn(folder, document);
      return true;
    }
    const folders = this.all.filter((folder) => folder.sharesDiskWith(document));
    return folders.map((folder) => folder.update(document, kept)).includes(true);
  }

  close(document: TextDocument): void {
    this.#lone.get(document.uri)?.dispose();
    this.#lone.delete(document.uri);
    for (const folder of this.all) folder.close(document);
  }

  /** The innermost workspace folder around a URI. */
  rootOf(uri: string): Folder | undefined {
    const around = this.#roots.filter((root) => root.pathInside(parseUri(uri)) !== undefined);
    return around.sort((a, b) => b.uri.path.length - a.uri.path.length)[0];
  }

  async opened(uri: string): Promise<Opened | undefined> {
    const document = this.documents.get(uri);
    const folder = document && (this.rootOf(uri) ?? (await this.#ownerOfOutside(document)));
    return folder && { folder, document, path: this.platform.pathOf(parseUri(uri)) };
  }

  /** The folder that a view should show while `uri` is in front. */
  async about(uri: string | undefined): Promise<Folder | undefined> {
    const own = uri === undefined ? undefined : (this.rootOf(uri) ?? (await this.opened(uri))?.folder);
    return own?.isLone && this.#roots.length > 0 ? this.#roots[0] : (own ?? this.all[0]);
  }

  /** After a trap the instance's memory can't be trusted, so everything starts again from the documents. */
  async ask<T>(folder: Folder, question: (core: Core, baseline: Baseline) => T): Promise<T> {
    try {
      return await folder.ask(question);
    } catch (error) {
      const isTrap = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
      if (isTrap && this.all.includes(folder)) {
        __wbg_reset_state();
        for (const [uri, lone] of this.#lone) this.#lone.set(uri, this.#create(lone.uri, true));
        this.#roots = this.#roots.map((root) => this.#create(root.uri, false));
      }
      throw error;
    }
  }

  async #ownerOfOutside(document: TextDocument): Promise<Folder | undefined> {
    const uri = parseUri(document.uri);
    if (!this.platform.canRead(uri)) return undefined;
    const path = this.platform.pathOf(uri);
    for (const root of this.#roots.filter((root) => root.sharesDiskWith(document))) {
      if (await this.ask(root, (core) => core.editorLoads(path))) return root;
    }
    const known = this.#lone.get(document.uri);
    if (known || !this.documents.get(document.uri) || !mayInstruct(path)) return known;
    const beside = this.#create(Utils.dirname(uri), true);
    this.#lone.set(document.uri, beside);
    const start = await this.ask(beside, (core) => core.editorStartFor(path));
    if (start !== undefined && this.#lone.get(document.uri) === beside) {
      this.#lone.set(document.uri, this.#create(this.platform.uriOf(start, uri), true));
      beside.dispose();
    }
    return this.#lone.get(document.uri);
  }

  #create(uri: URI, isLone: boolean): Folder {
    const folder = new Folder(uri, isLone, this.platform, this.options, this.watch);
    for (const document of this.documents.all()) this.#openIn(folder, document);
    return folder;
  }

  #openIn(folder: Folder, document: TextDocument): void {
    if (folder.sharesDiskWith(document)) folder.open(document);
  }
}
