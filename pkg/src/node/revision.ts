import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { Child, Host, Kind } from '../host.js';
import { disk } from './disk.js';

const KIND_BY_MODE: Record<string, Kind> = { '040000': 'folder', '120000': 'link', '160000': 'folder' };

export function git(folder: string, ...args: string[]): Buffer {
  const done = spawnSync('git', ['-C', folder, ...args], { maxBuffer: 1 << 30 });
  if (done.error) throw new Error(`Can't run git: ${done.error.message}`);
  if (done.status !== 0) throw new Error(done.stderr.toString().trim() || `git ${args[0]} failed`);
  return done.stdout;
}

function unchangedBytes(path: string, id: string, limit: number): Uint8Array | undefined {
  try {
    if (disk.kind(path) !== 'file') return undefined;
    const bytes = disk.read(path, limit);
    const hash = createHash(id.length === 40 ? 'sha1' : 'sha256');
    return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id ? bytes : undefined;
  } catch {
    return undefined;
  }
}

/** The repository around `folder` as it was at `revision`. Submodules and everything outside come from the disk. */
export function revisionHost(folder: string, revision: string): Host {
  const root = git(folder, 'rev-parse', '--show-toplevel').toString().trimEnd();
  let tree: string;
  try {
    tree = git(root, 'rev-parse', '--verify', '--end-of-options', `${revision}^{tree}`).toString().trim();
  } catch {
    throw new Error(`git doesn't know the revision "${revision}". In a shallow clone, fetch it first.`);
  }
  const entries = new Map<string, { kind: Kind; id: string }>();
  const listings = new Map<string, Child[]>([[root, []]]);
  const untracked = [posix.join(root, '.git')];
  for (const row of git(root, 'ls-tree', '-r', '-t', '-z', tree).toString().split('\0').slice(0, -1)) {
    const tab = row.indexOf('\t');
    const [mode = '', type, id = ''] = row.slice(0, tab).split(' ');
    const path = posix.join(root, row.slice(tab + 1));
    const kind = KIND_BY_MODE[mode] ?? 'file';
    entries.set(path, { kind, id });
    listings.get(posix.dirname(path))?.push({ name: posix.basename(path), kind });
    if (type === 'tree') listings.set(path, []);
    if (type === 'commit') untracked.push(path);
  }
  listings.get(root)?.push({ name: '.git', kind: disk.kind(posix.join(root, '.git')) });
  const isOnDisk = (path: string): boolean =>
    !path.startsWith(`${root}/`) || untracked.some((other) => path === other || path.startsWith(`${other}/`));
  const blob = (path: string): Buffer => git(root, 'cat-file', 'blob', entries.get(path)?.id ?? '');
  return {
    kind: (path) => (isOnDisk(path) ? disk.kind(path) : (entries.get(path)?.kind ?? 'missing')),
    linkTarget: (path) => (isOnDisk(path) ? disk.linkTarget(path) : blob(path).toString()),
    list: (path) => listings.get(path) ?? disk.list(path),
    // Most files are unchanged, and reading one is far quicker than starting git.
    read: (path, limit) =>
      isOnDisk(path)
        ? disk.read(path, limit)
        : (unchangedBytes(path, entries.get(path)?.id ?? '', limit) ?? blob(path)),
  };
}
