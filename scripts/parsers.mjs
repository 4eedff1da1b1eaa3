// Parsers are bundled apart, into dist/parsers/, so that a run loads only those it needs.
export const parsers = ['unbash', '@babel/parser', '@lezer/python', 'yaml'];

/** Files copied as they are: [from, name in dist/parsers/]. */
export const parserAssets = [];
