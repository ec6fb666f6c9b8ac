// T-SQL's words and quoting.

/**
 * The server's own lists, in upper case, and its pattern for what may be a secret.
 * @type {{keywords: string[], reserved: string[], functions: string[], secret: string}}
 */
export const words = await (await fetch(new URL("words.json", import.meta.url))).json();

const RESERVED = new Set(words.reserved);

const SECRET = new RegExp(words.secret, "i");

/** @param {string} sql */
export const mayHoldSecret = (sql) => SECRET.test(sql);

/**
 * A name, in brackets if it needs them.
 * @param {string} name
 */
export function quote(name) {
  const plain = /^[\p{L}_][\p{L}\d_]*$/u.test(name) && !RESERVED.has(name.toUpperCase());
  return plain ? name : `[${name.replaceAll("]", "]]")}]`;
}

/** @param {string} name */
export function unquote(name) {
  if (name.startsWith("[")) return name.slice(1, -1).replaceAll("]]", "]");
  return name.startsWith('"') ? name.slice(1, -1).replaceAll('""', '"') : name;
}

/** @param {{schema: string, name: string}} object */
export const qualified = ({ schema, name }) => `${quote(schema)}.${quote(name)}`;
