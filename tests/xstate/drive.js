// Runs machines in the real XState, for the tests of `playchart import` to compare charts with.
// Reads a JSON list of trials from standard input, and prints for each what was seen at the start and after each step.
import { readFileSync } from "node:fs";
import process from "node:process";
import { createActor, createMachine, fromCallback, raise } from "xstate";
import xstate4 from "xstate4";

/** @typedef {{ answers: Record<string, boolean>, send?: string, tick?: number }} Step */
/** @typedef {{ version: 4 | 5, machine: any, delays: Record<string, number>, steps: Step[] }} Trial */
/** @typedef {{ leaves: string[][], calls: string[], done: boolean }} Seen */
/** @typedef {{ start(): void, send(type: string): void, look(): { value: unknown, done: boolean } }} Runner */

const MOST_QUESTIONS = 500;

/** Game time, in which a timer that another sets counts from the other's deadline. */
class Clock {
  now = 0;
  count = 0;
  /** @type {Map<number, { due: number, run: () => void }>} */
  timers = new Map();

  /** @param {() => void} run @param {number} delay */
  setTimeout = (run, delay) => {
    this.timers.set(++this.count, { due: this.now + delay, run });
    return this.count;
  };

  /** @param {number} id */
  clearTimeout = (id) => void this.timers.delete(id);

  /** @param {number} time */
  advance(time) {
    const end = this.now + time;
    for (;;) {
      const [first] = [...this.timers].sort(([, a], [, b]) => a.due - b.due);
      if (!first || first[1].due > end) break;
      this.timers.delete(first[0]);
      this.now = first[1].due;
      first[1].run();
    }
    this.now = end;
  }
}

/** The game: it answers every guard as the step says, and notes every action. */
class Game {
  /** @type {Record<string, boolean>} */
  answers = {};
  /** @type {string[]} */
  calls = [];
  questions = 0;

  guards = anyName((name) => () => {
    if (++this.questions > MOST_QUESTIONS) throw new Error("the machine does not settle");
    return this.answers[name] ?? false;
  });

  /** @param {string} name */
  action = (name) => () => void this.calls.push(name);
}

/** @param {(name: string) => unknown} make @returns {any} */
function anyName(make) {
  return new Proxy({}, { get: (_, name) => make(String(name)) });
}

/** Gives version 5 its own `raise`, and its spelling of version 4's keys. @param {any} config @returns {any} */
function forVersion5(config) {
  if (Array.isArray(config)) return config.map(forVersion5);
  if (config === null || typeof config !== "object") return config;
  if (config.type === "xstate.raise") return raise(config.event);
  const entries = Object.entries(config).map(([key, value]) => [key === "cond" ? "guard" : key, forVersion5(value)]);
  const copy = Object.fromEntries(entries);
  if (copy.on?.[""]) {
    copy.always = copy.on[""];
    delete copy.on[""];
  }
  return copy;
}

/** @param {Trial} trial @param {Game} game @param {Clock} clock @returns {Runner} */
function version5(trial, game, clock) {
  const actors = anyName(() => fromCallback(() => {}));
  const implementations = { guards: game.guards, actions: anyName(game.action), actors, delays: trial.delays };
  const config = { ...forVersion5(trial.machine), options: { maxIterations: MOST_QUESTIONS } };
  const actor = createActor(createMachine(config, implementations), { clock });
  actor.subscribe({ error: () => {} });
  return {
    start: () => void actor.start(),
    send(type) {
      // A service's error that nothing takes would end the machine; a game's stray event does not.
      const isStray = type.startsWith("xstate.error") && !actor.getSnapshot().can({ type });
      if (actor.getSnapshot().status === "active") actor.send({ type: isStray ? "stray" : type });
    },
    look() {
      const snapshot = actor.getSnapshot();
      if (snapshot.status === "error") throw snapshot.error;
      return { value: snapshot.value, done: snapshot.status === "done" };
    },
  };
}

/** @param {Trial} trial @param {Game} game @param {Clock} clock @returns {Runner} */
function version4(trial, game, clock) {
  const names = Object.keys(trial.steps[0].answers);
  const guards = Object.fromEntries(names.map((name) => [name, game.guards[name]]));
  const service = xstate4.interpret(xstate4.createMachine(trial.machine, { guards }), { clock });
  return {
    start: () => void service.start(),
    send: (type) => void (service.getSnapshot().done || service.send({ type })),
    look: () => ({ value: service.getSnapshot().value, done: service.getSnapshot().done ?? false }),
  };
}

/** The path of each active leaf. @param {unknown} value @returns {string[][]} */
function leaves(value) {
  if (typeof value === "string") return [[value]];
  const inside = Object.entries(value ?? {});
  return inside.length === 0 ? [[]] : inside.flatMap(([key, inner]) => leaves(inner).map((path) => [key, ...path]));
}

/** What is seen after each step, of which the first starts the machine. It ends early if the machine does not settle.
 * @param {Trial} trial @returns {Seen[]} */
function run(trial) {
  const [game, clock] = [new Game(), new Clock()];
  /** @type {Seen[]} */
  const seen = [];
  try {
    game.answers = trial.steps[0].answers;
    const runner = (trial.version === 4 ? version4 : version5)(trial, game, clock);
    for (const step of trial.steps) {
      [game.answers, game.questions] = [step.answers, 0];
      if (step.send !== undefined) runner.send(step.send);
      else if (step.tick !== undefined) clock.advance(step.tick);
      else runner.start();
      const { value, done } = runner.look();
      seen.push({ leaves: leaves(value), calls: game.calls.splice(0), done });
    }
  } catch (error) {
    if (!/does not settle|Infinite loop|call stack/.test(String(error))) throw error;
  }
  return seen;
}

/** @type {Trial[]} */
const trials = JSON.parse(readFileSync(process.stdin.fd, "utf8"));
process.stdout.write(JSON.stringify(trials.map(run)));
