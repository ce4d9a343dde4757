import type { Awaitable, Child, Host, Kind } from '../host.js';

/** Empty above the root. */
function parentOf(path: string): string {
  return path.endsWith('/') ? '' : path.slice(0, path.lastIndexOf('/')).replace(/^(\w:)?$/, '$1/');
}

function noted<T>(answers: Map<string, T | undefined>, path: string, ask: () => Awaitable<T>): Awaitable<T> {
  answers.set(path, undefined);
  const answer = ask();
  Promise.resolve(answer).then(
    (value) => answers.set(path, value),
    () => {},
  );
  return answer;
}

/** A host that remembers what the core was told, so that a change to anything else costs nothing. */
export class TrackedHost implements Host {
  readonly #kinds = new Map<string, Kind | undefined>();
  readonly #listings = new Map<string, Child[] | undefined>();
  readonly #contents = new Map<string, Uint8Array | undefined>();

  constructor(
    readonly disk: Host,
    readonly openText: (path: string) => string | undefined,
    /** Called with each folder whose children the core asks about. */
    readonly onFolder: (folder: string) => void,
  ) {}

  kind(path: string): Awaitable<Kind> {
    this.onFolder(parentOf(path));
    return noted(this.#kinds, path, () => this.disk.kind(path));
  }

  linkTarget(path: string): Awaitable<string> {
    return this.disk.linkTarget?.(path) ?? path;
  }

  list(folder: string): Awaitable<Child[]> {
    this.onFolder(folder);
    return noted(this.#listings, folder, () => this.disk.list(folder));
  }

  read(path: string, limit: number): Awaitable<Uint8Array> {
    const text = this.openText(path);
    const read = () => (text === undefined ? this.disk.read(path, limit) : new TextEncoder().encode(text));
    return noted(this.#contents, path, read);
  }

  hasRead(path: string): boolean {
    return this.#contents.has(path);
  }

  /** Whether a change on disk can alter an answer. */
  dependsOn(path: string, cameOrWent: boolean): boolean {
    if (this.hasRead(path) || !cameOrWent) return this.hasRead(path);
    if (this.#kinds.has(path) || this.#listings.has(parentOf(path))) return true;
    // Some editors report a new file, and not the new folders above it.
    for (let folder = parentOf(path); folder !== ''; folder = parentOf(folder)) {
      const isUnlisted = this.#listings.get(parentOf(folder))?.every(({ name }) => !folder.endsWith(`/${name}`));
      if (isUnlisted || this.#kinds.get(folder) === 'missing') return true;
    }
    return false;
  }

  /** The unopened files that no longer hold what the core read. */
  async outdated(): Promise<string[]> {
    const ifOutdated = async ([path, known]: [string, Uint8Array | undefined]): Promise<string[]> => {
      if (!known || this.openText(path) !== undefined) return [];
      const now = await this.bytesOnDisk(path, known.length);
      return now?.length === known.length && now.every((byte, index) => byte === known[index]) ? [] : [path];
    };
    return (await Promise.all([...this.#contents].map(ifOutdated))).flat();
  }

  async bytesOnDisk(path: string, limit = Number.MAX_SAFE_INTEGER): Promise<Uint8Array | undefined> {
    try {
      return (await this.disk.kind(path)) === 'file' ? await this.disk.read(path, limit) : undefined;
    } catch {
      return undefined;
    }
  }
}
