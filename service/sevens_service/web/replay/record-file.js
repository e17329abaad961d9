/** Reads a file of records: one after another, in a list, or as `/v1/bulk/records` gives them. */

import { t } from "../texts/texts.js";
import { BadRecord, checkShape } from "./positions.js";

/** @import { GameRecord } from "../client/types.js" */

/**
 * @typedef {object} Entry It has a record, or else a problem.
 * @property {number} number Its place in the file, from 1.
 * @property {GameRecord} [record]
 * @property {string} [problem]
 */

/** A string, whose brackets do not count, or a bracket. */
const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[{}[\]]/g;
const MOST_MIB = 64;
const MOST_LINES = 100_000;

/**
 * Throws `BadRecord` if the file has no record at all. One bad line does not spoil the rest.
 * @param {File} file
 * @returns {Promise<Entry[]>}
 */
export async function readRecords(file) {
  if (file.size > MOST_MIB * 2 ** 20) throw new BadRecord(t("bad.size", { limit: MOST_MIB }));
  const text = decode(new Uint8Array(await file.arrayBuffer()));
  if (!text.trim()) throw new BadRecord(t("bad.empty"));

  let values = valuesIn(text);
  if (values.includes(undefined)) {
    // In a file of one record a line, a line that is cut short would swallow those after it.
    const lines = text.split(/\r\n?|\n/, MOST_LINES + 1);
    if (lines.length > MOST_LINES) throw new BadRecord(t("bad.lines", { limit: MOST_LINES }));
    const byLine = lines.flatMap(valuesIn);
    if (countRecords(byLine) >= Math.max(countRecords(values), 1)) values = byLine;
  }
  if (values.length > MOST_LINES) throw new BadRecord(t("bad.records", { limit: MOST_LINES }));
  const entries = values.map((value, index) => entry(value, index + 1));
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

/**
 * The JSON values in a text, with those of a list taken out of it. What is not JSON is undefined.
 * @param {string} text
 * @returns {any[]}
 */
function valuesIn(text) {
  const values = [];
  let [start, depth] = [0, 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === "{" || token === "[") depth++;
    else if (token[0] !== '"' && --depth <= 0) {
      values.push(parse(text.slice(start, index + 1)));
      [start, depth] = [index + 1, 0];
      if (values.length > MOST_LINES) return values;
    }
  }
  if (text.slice(start).trim()) values.push(undefined);
  return values.flatMap((value) => {
    const list = value?.results ?? value;
    return Array.isArray(list) && list.length ? list.map((item) => item?.record ?? item) : [value];
  });
}

/** @param {any[]} values */
const countRecords = (values) => values.filter((value) => value?.format).length;

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}

/**
 * @param {any} record
 * @param {number} number
 * @returns {Entry}
 */
function entry(record, number) {
  if (record === undefined) return { number, problem: t("bad.json") };
  if (record?.error?.detail)
    return { number, problem: t("bad.refused", { detail: String(record.error.detail) }) };
  try {
    checkShape(record);
    return { number, record };
  } catch (error) {
    if (error instanceof BadRecord) return { number, problem: error.message };
    throw error;
  }
}
