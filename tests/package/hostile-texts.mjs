const numbered = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');
const aliases = numbered(30, (level) => `a${level + 1}: &a${level + 1} [${`*a${level},`.repeat(9)}]`);

export const HOSTILE_TEXTS = {
  'a file past the size limit': () => 'word '.repeat(4_000_000),
  'four megabytes of rules': () => numbered(60_000, (n) => `- Keep handler ${n} small, and never delete table t${n}.`),
  'thirty thousand rewordings of a few rules': () =>
    Array.from({ length: 30_000 }, (_, index) => {
      const word = (seed) => [...String(seed)].map((digit) => 'bcdfghjklm'[digit]).join('a');
      return `- Ask the ${word(index % 3000)} team before you wipe the ${word(index % 1000)} store, since ${word(index)} needs it.\n`;
    }).join(''),
  'binary data': () => Buffer.from(Array.from({ length: 2_000_000 }, (_, index) => (index * 2654435761) >>> 13)),
  'UTF-16': () => Buffer.from('\uFEFF# Title\n\nNever force-push.\n', 'utf16le'),
  'deep quotes': () => `${'> '.repeat(100_000)}x`,
  'deep lists': () => numbered(1500, (level) => `${'  '.repeat(level)}- Never push ${level}:`),
  'lists on one line': () => `${'- '.repeat(100_000)}never delete it`,
  'deep brackets': () => `${'['.repeat(200_000)}a${'](b.md)'.repeat(100_000)}`,
  'a YAML alias bomb': () => `---\na0: &a0 [x]\n${aliases}\npaths: *a30\n---\nText\n`,
  'one line 50,000 times': () => '- Run the formatter before every commit to the branch.\n'.repeat(50_000),
  'one rule 50,000 times in one paragraph': () => 'Never force-push to main.\n'.repeat(50_000),
  '100,000 broken imports': () => numbered(100_000, (n) => `@docs/f${n}.md`),
  '100,000 imports of one file': () => `Hi.\n\n${'- @.claude/rules/fine.md\n'.repeat(100_000)}`,
  '100,000 pointers on one line': () => 'see `docs/a.md` and [b](b.md#c) '.repeat(50_000),
  '100,000 headings': () => numbered(100_000, (n) => `## Part ${n}\nText ${n}.`),
  '100,000 comments': () => '<!-- begin x --> a '.repeat(100_000),
  'a long table': () => `| Never | Why |\n|-|-|\n${numbered(50_000, (n) => `| drop t${n} | data |`)}`,
  'a run of letters': () => 'a'.repeat(4_000_000),
  'a run of Han characters': () => '删'.repeat(1_300_000),
  'runs of marks': () => ['@', '*', '`', '.', ' ', '\n', '<', '§', '/'].map((mark) => mark.repeat(400_000)).join('x'),
};
