// Collects the window's messages from its source. Run as a program, it writes them to `messages/en.json`.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { argv } from "node:process";
import { fileURLToPath, URL } from "node:url";

import ts from "typescript";

const SOURCE = new URL("../src/", import.meta.url);
export const ENGLISH = new URL("../messages/en.json", import.meta.url);

/** The attributes whose text a user reads or hears. */
const TEXT_ATTRIBUTES = ["about", "alt", "aria-label", "label", "message", "placeholder", "text", "title"];

/** Names that are the same in every language: keys, methods, metrics and the program. */
const UNTRANSLATED = /^(?:(?:Ctrl|Alt|Shift)\+\S*|F\d+|Enter|Esc|Tab|DQN|BLEU|chrF\+\+|TER|Tarjuman|ترجمان)$/;

/**
 * @typedef {{ text: string, values: string[] | null, place: string }} Message
 *   A call of `t` or `rich`. `values` has the names that it passes, or is `null` where they cannot be read.
 * @typedef {{ messages: Message[], faults: string[] }} Scan
 */

/**
 * Finds the messages in one file, and the text that could not be translated.
 * @param {string} name
 * @param {string} code
 * @returns {Scan}
 */
export function scan(name, code) {
  const file = ts.createSourceFile(name, code, ts.ScriptTarget.Latest, true);
  /** @type {Scan} */
  const found = { messages: [], faults: [] };
  /** @param {ts.Node} node */
  const visit = (node) => {
    const place = () => `${name}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
    if (ts.isCallExpression(node) && ["t", "rich"].includes(node.expression.getText())) {
      const [text, values] = node.arguments;
      if (text && ts.isStringLiteralLike(text))
        found.messages.push({ text: text.text, values: namesOf(values), place: place() });
      else found.faults.push(`${place()}: a message must be one string literal`);
    }
    for (const text of shownText(node))
      if (/\p{L}{2}/u.test(text) && !UNTRANSLATED.test(text.trim()))
        found.faults.push(`${place()}: put "${text.trim()}" in t()`);
    ts.forEachChild(node, visit);
  };
  visit(file);
  return found;
}

/**
 * @param {ts.Expression | undefined} values
 * @returns {string[] | null}
 */
function namesOf(values) {
  if (!values) return [];
  if (!ts.isObjectLiteralExpression(values) || values.properties.some(ts.isSpreadAssignment)) return null;
  return values.properties.map(({ name }) => name.getText());
}

/**
 * The literal text that a node of JSX puts on the screen.
 * @param {ts.Node} node
 * @returns {string[]}
 */
function shownText(node) {
  if (ts.isJsxText(node)) return [node.text];
  if (ts.isJsxAttribute(node))
    return TEXT_ATTRIBUTES.includes(node.name.getText()) ? literals(node.initializer) : [];
  return ts.isJsxExpression(node) && !ts.isJsxAttribute(node.parent) ? literals(node) : [];
}

/**
 * The literal texts that an expression can come to.
 * @param {ts.Node | undefined} node
 * @returns {string[]}
 */
function literals(node) {
  if (!node) return [];
  if (ts.isStringLiteralLike(node)) return [node.text];
  if (ts.isTemplateExpression(node))
    return [node.head.text, ...node.templateSpans.map(({ literal }) => literal.text)];
  if (ts.isJsxExpression(node) || ts.isParenthesizedExpression(node)) return literals(node.expression);
  if (ts.isConditionalExpression(node)) return [...literals(node.whenTrue), ...literals(node.whenFalse)];
  if (ts.isBinaryExpression(node) && ["&&", "||", "??", "+"].includes(node.operatorToken.getText()))
    return [...literals(node.left), ...literals(node.right)];
  return [];
}

/**
 * Scans the whole source. Messages keep its order, so that a translator sees those of one screen together.
 * @returns {Scan}
 */
export function scanSource() {
  const scans = readdirSync(SOURCE, { recursive: true })
    .map((name) => name.replaceAll("\\", "/"))
    .filter((name) => /\.tsx?$/.test(name))
    .sort()
    .map((name) => scan(name, readFileSync(new URL(name, SOURCE), "utf8")));
  return {
    messages: scans.flatMap(({ messages }) => messages),
    faults: scans.flatMap(({ faults }) => faults),
  };
}

/**
 * The content of the English message file.
 * @param {Message[]} messages
 * @returns {string}
 */
export function messageFile(messages) {
  return `${JSON.stringify(Object.fromEntries(messages.map(({ text }) => [text, text])), null, 2)}\n`;
}

if (argv[1] === fileURLToPath(import.meta.url)) writeFileSync(ENGLISH, messageFile(scanSource().messages));
