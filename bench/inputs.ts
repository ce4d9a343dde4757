import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const shared = process.env.SHARED ?? '';
export const seed = process.env.SEED ?? String(Math.floor(Math.random() * 1e6));
export const scratch = mkdtempSync(join(tmpdir(), 'bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

/** Nearly empty: a variable such as NODE_EXTRA_CA_CERTS would double Node's start-up. */
export const environment = { PATH: process.env.PATH, HOME: join(scratch, 'home') };
mkdirSync(environment.HOME);

/** A generated repository. `flags` are make-monorepo's. */
export function generated(...flags: string[]): string {
  const folder = join(scratch, `generated${flags.join('')}`);
  execFileSync(join(shared, 'tools/make-monorepo'), [folder, '--seed', seed, ...flags]);
  return join(folder, 'repo');
}

/** The folder of real repositories. */
export function corpus(): string {
  execFileSync('tar', ['xzf', join(shared, 'corpus/corpus.tar.gz'), '-C', scratch]);
  return join(scratch, 'repos');
}

/** A file of about `bytes` of real Markdown, continued with generated text where the corpus runs out. */
export function prose(bytes: number): string {
  const texts = [corpus(), generated()].flatMap((folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name))),
  );
  return written(`${bytes}.md`, Buffer.concat(texts).subarray(0, bytes).toString());
}

export function written(name: string, text: string): string {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}
