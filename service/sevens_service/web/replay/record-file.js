/** Reads a file of records: one in JSON, or one a line, as in a tournament's `games.jsonl`. */

import { BadRecord, checkShape } from "./positions.js";

/** @import { GameRecord } from "../client/types.js" */

/**
 * @typedef {object} Entry It has a record, or else a problem.
 * @property {number} line
 * @property {GameRecord} [record]
 * @property {string} [problem]
 */

const MOST_MIB = 64;
const MOST_LINES = 100_000;

/**
 * Throws `BadRecord` if the file has no record at all. One bad line does not spoil the rest.
 * @param {File} file
 * @returns {Promise<Entry[]>}
 */
export async function readRecords(file) {
  const tooLong = "Pick out some of its lines, and open those.";
  if (file.size > MOST_MIB * 2 ** 20) throw new BadRecord(`It is over ${MOST_MIB} MiB. ${tooLong}`);
  const text = decode(new Uint8Array(await file.arrayBuffer()));
  if (!text.trim()) throw new BadRecord("It is empty.");

  const lines = parse(text) === undefined ? text.split(/\r\n?|\n/, MOST_LINES + 1) : [text];
  if (lines.length > MOST_LINES) throw new BadRecord(`It has over 100,000 lines. ${tooLong}`);
  const entries = lines.flatMap((line, index) => (line.trim() ? [entry(line, index + 1)] : []));
  if (!entries.some(({ record }) => record)) throw new BadRecord(entries[0].problem);
  return entries;
}

/**
 * PowerShell's `>` writes UTF-16, with a byte-order mark.
 * @param {Uint8Array} bytes
 */
function decode(bytes) {
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * @param {string} text
 * @param {number} line
 * @returns {Entry}
 */
function entry(text, line) {
  const record = parse(text);
  if (record === undefined) return { line, problem: "It is not JSON, or it is cut short." };
  try {
    checkShape(record);
    return { line, record };
  } catch (error) {
    if (error instanceof BadRecord) return { line, problem: error.message };
    throw error;
  }
}
