// Runs the race in the module of `race.rs`, and prints its verdict.
import { ok } from "node:assert";
import { readFileSync } from "node:fs";

const [path, seed] = process.argv.slice(2);
const classes = ["one row", "few rows", "batches"];
const results = [];

function report(group, bits, len, rows, flags, distance, ratio) {
  const call = `${flags & 1 ? "real" : "complex"} ${len} rows=${rows}${flags & 2 ? " inverse" : ""}${flags & 4 ? " in-place" : ""}`;
  ok(distance < 20, `the results of f${bits} ${call} are ${distance} units of rounding apart`);
  results.push({ group: classes[group], bits, call, ratio });
}

function standing(own) {
  const worst = own.reduce((a, b) => (a.ratio < b.ratio ? a : b));
  return {
    mean: Math.exp(own.reduce((sum, it) => sum + Math.log(it.ratio), 0) / own.length).toFixed(2),
    lost: `${own.filter((it) => it.ratio < 1).length} of ${own.length}`,
    "worst case": `${worst.ratio.toFixed(2)} at ${worst.call}`,
  };
}

const { instance } = await WebAssembly.instantiate(readFileSync(path), { host: { now: () => performance.now(), report } });
instance.exports.race(Number(seed), 50);

const table = {};
for (const bits of [32, 64]) {
  const own = results.filter((it) => it.bits === bits);
  for (const group of classes) {
    table[`f${bits}, ${group}`] = standing(own.filter((it) => it.group === group));
  }
  table[`f${bits}, all together`] = standing(own);
}
console.log(`RustFFT's time over ours, in Node ${process.version} with seed ${seed}, so above 1 we are faster`);
console.table(table);
