import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
export const CLI = path.join(ROOT, 'pkg/dist/cli.cjs');

/** In seconds. It only matters when a test fails, or on a very busy machine. */
export const PATIENCE = Number(process.env.PATIENCE ?? 120);

/** A program that scripts/install-editors.sh installed. */
export function installed(name) {
  const cache = process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), '.cache');
  return path.join(process.env.CONTEXT_DIET_TOOLS ?? path.join(cache, 'context-diet-tools'), name, 'bin', name);
}

/** A temporary project and home folder. Names are relative to the project, or start with `~/`. */
export class Sandbox {
  constructor(files = {}) {
    this.base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'context-diet-')));
    this.project = path.join(this.base, 'shop');
    this.home = path.join(this.base, 'home');
    this.env = { PATH: process.env.PATH, HOME: this.home, LANG: 'C.UTF-8' };
    for (const folder of [path.join(this.project, '.git'), this.home]) fs.mkdirSync(folder, { recursive: true });
    for (const [name, text] of Object.entries(files)) this.write(name, text);
  }

  path(name) {
    return name.startsWith('~/') ? path.join(this.home, name.slice(2)) : path.join(this.project, name);
  }

  uri(name) {
    return pathToFileURL(this.path(name)).href;
  }

  read(name) {
    return fs.existsSync(this.path(name)) ? fs.readFileSync(this.path(name), 'utf8') : '';
  }

  write(name, text) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
  }

  remove() {
    fs.rmSync(this.base, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** Repeats `attempt` until it stops throwing. */
export async function eventually(attempt) {
  const deadline = Date.now() + PATIENCE * 1000;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}
