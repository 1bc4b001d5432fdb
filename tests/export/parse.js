// Exports charts, has Mermaid and Graphviz read the results, and checks that both understood the same chart.
// Usage: node parse.js PLAYCHART CHART...

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { JSDOM } from "jsdom";
import latest from "mermaid";

/**
 * What a tool made of an export.
 * @typedef {object} Reading
 * @property {Record<string, string>} parents For each state, the state around it, or "" at the top.
 * @property {string} text All of its labels, with single spaces between words.
 */

/** What `charts/text.chart` says, which must come through as it is. */
const AWKWARD = [
  'say("<script>&amp;]]>")',
  "a<3 && a*a*a > a%2",
  'say("a; b: c :::d #35; %% e %%{init}%% --> [*]")',
  'say("\\"quoted\\" \\\\N \\\\l `tick` **bold** [x](y) $$z$$ }")',
  'is("direction LR <<fork>> [[choice]] end note")',
  'say("<b>style x:#f00;</b> 🙂")',
];

// Mermaid 11 has another parser than the latest, and tells what it read. It needs a page to be there before it loads.
const { window } = new JSDOM("");
window.HTMLCanvasElement.prototype.getContext = () => null;
Object.assign(globalThis, { window, document: window.document });
const { default: mermaid } = await import("mermaid-11");

/**
 * Runs a program that must succeed without a warning.
 * @param {string} program
 * @param {string[]} args
 * @param {string} [input]
 */
function run(program, args, input) {
  const { error, status, stdout, stderr } = spawnSync(program, args, { input, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.ifError(error);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  return stdout;
}

/**
 * A label as Mermaid will show it. Until then it keeps `#59;` in a form of its own.
 * @param {string | string[]} label
 * @returns {string[]}
 */
function shown(label) {
  return [label].flat().map((line) => JSDOM.fragment(line.replaceAll("ﬂ°°", "&#").replaceAll("¶ß", ";")).textContent ?? "");
}

/**
 * @param {string} source
 * @returns {Promise<Reading>}
 */
async function readMermaid(source) {
  await mermaid.parse(source);
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(source);
  /** @typedef {{id: string, shape: string, label: string | string[], description?: string[], parentId?: string}} Node */
  /** @type {{nodes: Node[], edges: {label?: string, end: string}[]}} */
  const { nodes, edges } = /** @type {any} */ (db).getData();
  const arrows = edges.filter((edge) => !edge.end.includes("----note"));
  assert.equal(arrows.length, source.match(/^ *\S+ --> /gm)?.length, "Mermaid lost or gained an arrow");

  const byId = new Map(nodes.map((node) => [node.id, node]));
  const isState = (/** @type {Node} */ node) => !/^(stateStart|stateEnd|divider|note)/.test(node.shape);
  /** @type {(node: Node) => string} */
  const parentOf = (node) => {
    const parent = byId.get(node.parentId ?? "");
    return !parent ? "" : isState(parent) ? shown(parent.label)[0] : parentOf(parent);
  };
  const states = nodes.filter(isState).map((node) => [shown(node.label)[0], parentOf(node)]);
  const labels = [...nodes.flatMap((node) => [node.label, ...(node.description ?? [])]), ...edges.map((edge) => edge.label)];
  return { parents: Object.fromEntries(states), text: labels.flatMap((label) => shown(label ?? "")).join(" ") };
}

/**
 * @param {string} source
 * @returns {Reading}
 */
function readDot(source) {
  /** @typedef {{name: string, nodes?: number[], subgraphs?: number[], _ldraw_?: {text?: string}[]}} Part */
  /** @type {{objects: Part[], edges?: Part[]}} */
  const { objects, edges = [] } = JSON.parse(run("dot", ["-Tjson"], source));
  const nameOf = (/** @type {Part} */ part) => (part.subgraphs || part.nodes ? part.name.slice("cluster_".length) : part.name);
  /** @type {Record<string, string>} */
  const parents = {};
  // An inner cluster comes later, and has the last word. Ids with a space are the chart's and those of marks.
  for (const cluster of objects) {
    for (const inner of [...(cluster.subgraphs ?? []), ...(cluster.nodes ?? [])].map((index) => nameOf(objects[index]))) {
      if (!inner.includes(" ")) parents[inner] = nameOf(cluster).includes(" ") ? "" : nameOf(cluster);
    }
  }
  const lines = [...objects, ...edges].flatMap((part) => part._ldraw_ ?? []).flatMap((step) => step.text ?? []);
  return { parents, text: lines.join(" ") };
}

const [playchart, ...charts] = process.argv.slice(2);
assert.ok(charts.some((chart) => chart.endsWith("text.chart")), "text.chart must be among the charts");
await assert.rejects(mermaid.parse("stateDiagram-v2\nstate A {"), "Mermaid accepts anything");
for (const chart of charts) {
  try {
    const [mermaidSource, dotSource] = ["mermaid", "dot"].map((to) => run(playchart, ["export", chart, "--to", to]));
    const [inMermaid, inDot] = [await readMermaid(mermaidSource), readDot(dotSource)];
    // Mermaid has a box for the chart itself only where it needs one.
    const name = dotSource.split('"')[1];
    const isBoxed = /^stateDiagram-v2\n +accTitle: (\S+)\n +\[\*\] --> \1\n/.test(mermaidSource);
    const expected = Object.entries(inDot.parents).map(([state, parent]) => [state, parent || (isBoxed ? name : "")]);
    assert.deepEqual(inMermaid.parents, Object.fromEntries(isBoxed ? [[name, ""], ...expected] : expected));
    const { svg } = await latest.render("chart", mermaidSource);
    const drawn = JSDOM.fragment(svg).textContent?.replace(/\s/g, "") ?? "";
    Object.keys(inDot.parents).forEach((state) => assert.ok(drawn.includes(state), `Mermaid does not draw ${state}`));
    for (const text of chart.endsWith("text.chart") ? AWKWARD : []) {
      assert.ok(inMermaid.text.includes(text), `Mermaid garbles ${text} in ${inMermaid.text}`);
      assert.ok(drawn.includes(text.replace(/\s/g, "")), `Mermaid does not draw ${text}`);
      assert.ok(inDot.text.includes(text), `Graphviz garbles ${text} in ${inDot.text}`);
    }
  } catch (error) {
    console.error(`${chart}: ${error}`);
    process.exitCode = 1;
  }
}
console.log(`${charts.length} charts exported and read back`);
