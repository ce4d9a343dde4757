import { chooseFormat, commonFlags, openFolder, parse } from '../command.js';
import { print } from '../output.js';

export const help = `Usage: context-diet read FILE#ANCHOR
       context-diet read FILE --toc

Prints one section of a document, named by its heading, by an anchor such as <!-- anchor: setup -->,
or by the id of a table row, such as ADR-017.

  --toc            List the sections with their costs
  --format FORMAT  text or json
  --tokenizer ID   Count with this tokenizer`;

export function run(args: string[]): number {
  const { format, tokenizer } = commonFlags;
  const { values, positionals } = parse(args, { format, tokenizer, toc: { type: 'boolean' } });
  const [address] = positionals;
  if (address === undefined) throw new Error('Name a section as FILE#ANCHOR, or list them with FILE --toc.');
  const isJson = chooseFormat(values.format, ['text', 'json']) === 'json';
  const output = openFolder('.', values).askNow((core) => {
    if (isJson) return JSON.stringify(values.toc ? core.contents(address) : core.read(address), null, 2);
    return values.toc ? core.renderContents(address) : core.read(address).text;
  });
  print(output);
  return 0;
}
