import type { Child, Host, Kind } from '../host.js';

/** A host over files held in memory, keyed by absolute path. */
export function memoryHost(files: Record<string, string | Uint8Array>): Host {
  const folders = new Map<string, Map<string, Kind>>();
  for (const path of Object.keys(files)) {
    const parts = path.split('/');
    for (let kind: Kind = 'file'; parts.length > 1; kind = 'folder') {
      const name = parts.pop() ?? '';
      const folder = parts.join('/') || '/';
      folders.set(folder, (folders.get(folder) ?? new Map<string, Kind>()).set(name, kind));
    }
  }
  return {
    kind: (path) => (Object.hasOwn(files, path) ? 'file' : folders.has(path) ? 'folder' : 'missing'),
    list: (folder): Child[] => [...(folders.get(folder) ?? [])].map(([name, kind]) => ({ name, kind })),
    read: (path) => {
      const content = files[path] ?? '';
      return typeof content === 'string' ? new TextEncoder().encode(content) : content;
    },
  };
}
