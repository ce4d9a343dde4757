import type { Host } from '../host.js';

const parentOf = (path: string): string => path.slice(0, path.lastIndexOf('/')).replace(/^(\w:)?$/, '$1/');

/** A host that remembers what the core asked, so that a change to anything else costs nothing. */
export class TrackedHost implements Host {
  readonly #read = new Set<string>();
  readonly #probed = new Set<string>();
  readonly #listed = new Set<string>();
  /** The folders whose children the core has asked about. */
  readonly folders = new Set<string>();

  constructor(
    readonly disk: Host,
    readonly openText: (path: string) => string | undefined,
  ) {}

  kind(path: string): ReturnType<Host['kind']> {
    this.#probed.add(path);
    this.folders.add(parentOf(path));
    return this.disk.kind(path);
  }

  linkTarget(path: string): ReturnType<NonNullable<Host['linkTarget']>> {
    return this.disk.linkTarget?.(path) ?? path;
  }

  list(folder: string): ReturnType<Host['list']> {
    this.#listed.add(folder);
    this.folders.add(folder);
    return this.disk.list(folder);
  }

  read(path: string, limit: number): ReturnType<Host['read']> {
    this.#read.add(path);
    const text = this.openText(path);
    return text === undefined ? this.disk.read(path, limit) : new TextEncoder().encode(text);
  }

  hasRead(path: string): boolean {
    return this.#read.has(path);
  }

  /** Whether a change on disk can alter an answer. */
  dependsOn(path: string, cameOrWent: boolean): boolean {
    return this.#read.has(path) || (cameOrWent && (this.#probed.has(path) || this.#listed.has(parentOf(path))));
  }
}
