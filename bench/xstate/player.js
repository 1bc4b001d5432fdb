// The player workload in XState. Prints the checksum, and the best round's CPU time for one event in nanoseconds.
import { readFileSync } from "node:fs";
import process from "node:process";
import { createActor, createMachine } from "xstate";

let checksum = 0;

/**
 * The entry and exit actions of a state.
 * @param {number} n
 */
function marked(n) {
  const fold = () => {
    checksum = (Math.imul(checksum, 31) + n) >>> 0;
  };
  return { entry: fold, exit: fold };
}

const machine = createMachine({
  initial: "Ground",
  states: {
    Ground: {
      ...marked(1),
      initial: "Idle",
      on: { Attack: ".Attack", Jump: "Airborne" },
      states: {
        Idle: { ...marked(2), on: { Move: "Run", Crouch: "Crouch" } },
        Run: { ...marked(3), on: { StopMove: "Idle" } },
        Crouch: { ...marked(4), on: { Crouch: "Idle" } },
        Attack: { ...marked(5), on: { Done: "Idle" } },
      },
    },
    Airborne: {
      ...marked(6),
      initial: "Jump",
      on: { Dash: ".AirDash", Land: "Ground" },
      states: {
        Jump: { ...marked(7), on: { Apex: "Fall" } },
        Fall: marked(8),
        AirDash: { ...marked(9), on: { Done: "Fall" } },
      },
    },
  },
});

const events = readFileSync(process.argv[2], "utf8").trim().split("\n").map((type) => ({ type }));
const actor = createActor(machine).start();
let best = Infinity;
for (let round = 0; round < Number(process.argv[3]); round++) {
  const before = process.cpuUsage();
  for (const event of events) actor.send(event);
  const { user, system } = process.cpuUsage(before);
  best = Math.min(best, ((user + system) * 1000) / events.length);
}
process.stdout.write(`${checksum} ${best}\n`);
