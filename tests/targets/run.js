// `node run.js MODULE SEED...` prints the checksum after the play of each seed, as src/main.rs does.

import { readFile } from "node:fs/promises";

const [path, ...seeds] = process.argv.slice(2);
const { instance } = await WebAssembly.instantiate(await readFile(path));
const play = /** @type {(seed: bigint) => bigint} */ (instance.exports.checksum_after_play);

for (const seed of seeds) {
  console.log(BigInt.asUintN(64, play(BigInt(seed))).toString(16).padStart(16, "0"));
}
