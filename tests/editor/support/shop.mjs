// A small project with an import that holds a protected rule, a duplicate, a comment and a skill.

export const TWICE = 'Run the unit tests with `npm test` before every commit.';
export const RULE = 'Never force-push to main or delete a release tag.';

const numbered = (steps) => steps.map((step, index) => `${index + 1}. ${step}`).join('\n');

export const SHOP = {
  'CLAUDE.md': `# Shop

A web shop in TypeScript, with a Postgres database.

## Working here

- ${TWICE}
- Keep prices as integers, in cents.
- Never run a migration against the production database without asking.

<!-- The checkout team looks after this file. -->

## Releases

Release steps: @docs/release.md
`,
  'docs/release.md': `# Releasing

${RULE}

## Steps

${numbered([
  'Update the changelog from the pull requests merged since the last tag, grouped by area of the shop.',
  'Raise the version in the manifest, and let the lock file follow.',
  'Build the storefront and the admin bundles, and compare their sizes with those of the last release.',
  'Walk through the checkout on staging with a test card, a gift card and an expired coupon.',
  'Check the translations of new strings in German, French and Japanese.',
  'Look at the order confirmation in a desktop mail client and on a phone.',
  'Write the release notes for the support team, with a picture of each visible change.',
  'Watch the error rate and the checkout conversion for an hour afterwards.',
])}
`,
  '.claude/skills/refunds/SKILL.md': `---
name: refunds
description: Explains how a refund is recorded. Use when changing the refund flow.
---
# Refunds

A refund is a negative order line that points at the line it reverses.
`,
  'package.json': '{ "scripts": { "test": "node --test" } }\n',
  '~/.claude/CLAUDE.md': `# My habits\n\n- Answer briefly.\n- ${TWICE}\n`,
};
