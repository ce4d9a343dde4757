import type { URI } from 'vscode-uri';
import type { AssetLoader, Awaitable, Host } from '../host.js';
import type { InitializationOptions } from './protocol.js';

/** Everything in which the server under Node differs from the server in a worker. */
export interface Platform {
  loadCore(options: InitializationOptions): Awaitable<void>;
  loadAsset: AssetLoader;
  /** Absent where the user's own files are out of reach. */
  user?: { home: string; variables: Record<string, string> };
  /** Whether files with this URI's scheme can be read. */
  canRead(uri: URI): boolean;
  pathOf(uri: URI): string;
  /** `beside` is another URI in the same file system. */
  uriOf(path: string, beside: URI): URI;
  host(beside: URI): Host;
  /** Reports changes to a folder's own children, until the result is called. */
  watch?(folder: string, onChange: (path: string, cameOrWent: boolean) => void): (() => void) | undefined;
}
