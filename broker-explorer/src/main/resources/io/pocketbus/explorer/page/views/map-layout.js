// Places entities in columns, so that messages flow from left to right.

export const NODE = { width: 232, height: 56 };
const COLUMN = NODE.width + 64;
const ROW = NODE.height + 12;

/** @typedef {{ from: string, to: string, kind: "subscription" | "forward" | "deadLetters" }} Edge */
/** @typedef {{ entity: Entity, x: number, y: number }} Placed */
/** @typedef {{ entities: Entity[], edges: Edge[] }} Group */

/**
 * @param {Entity[]} entities
 * @returns {Edge[]}
 */
function edgesOf(entities) {
  // A forward may spell its destination in another case.
  const paths = new Map(entities.map(({ path }) => [path.toLowerCase(), path]));
  const find = (/** @type {string | undefined} */ name) => paths.get(name?.toLowerCase() ?? "") ?? "";
  return entities
    .flatMap(
      ({ path, topic, forwardTo, forwardDeadLetteredMessagesTo }) =>
        /** @type {Edge[]} */ ([
          { from: find(topic), to: path, kind: "subscription" },
          { from: path, to: find(forwardTo), kind: "forward" },
          { from: path, to: find(forwardDeadLetteredMessagesTo), kind: "deadLetters" },
        ]),
    )
    .filter(({ from, to }) => from && to);
}

/**
 * Divides entities into the groups that are connected.
 * @param {Entity[]} entities
 * @returns {Group[]}
 */
export function connectedGroups(entities) {
  /** @type {Map<string, Group>} */
  const groups = new Map(entities.map((entity) => [entity.path, { entities: [entity], edges: [] }]));
  for (const edge of edgesOf(entities)) {
    const ends = /** @type {[Group, Group]} */ ([groups.get(edge.from), groups.get(edge.to)]);
    const [larger, smaller] = ends.sort((a, b) => b.entities.length - a.entities.length);
    if (larger !== smaller) {
      for (const entity of smaller.entities) groups.set(entity.path, larger);
      larger.entities.push(...smaller.entities);
      larger.edges.push(...smaller.edges);
    }
    larger.edges.push(edge);
  }
  return [...new Set(groups.values())];
}

/**
 * Walks a group from its sources. An entity stands beside the middle of those that it is the first to reach.
 * @param {Group} group
 */
export function layOut({ entities, edges }) {
  const byPath = new Map(entities.map((entity) => [entity.path, entity]));
  /** @type {Map<string, string[]>} */
  const targets = new Map(entities.map(({ path }) => [path, []]));
  for (const { from, to } of edges) targets.get(from)?.push(to);
  /** @type {Map<string, Placed>} */
  const nodes = new Map();
  let rows = 0;

  /** @type {(path: string, column: number) => number[]} */
  const place = (path, column) => {
    const entity = byPath.get(path);
    if (!entity || nodes.has(path)) return [];
    const node = { entity, x: column * COLUMN, y: 0 };
    nodes.set(path, node);
    const beside = (targets.get(path) ?? []).flatMap((target) => place(target, column + 1));
    const [first = rows++ * ROW] = beside;
    // Beside a long list, the top is where the reader starts.
    node.y = beside.length > 8 ? first : (first + (beside.at(-1) ?? first)) / 2;
    return [node.y];
  };

  const reached = new Set(edges.map(({ to }) => to));
  const sources = entities.filter(({ path }) => !reached.has(path));
  sources.sort((a, b) => Number(b.kind === "topic") - Number(a.kind === "topic"));
  // A ring of forwards has no source, so every entity gets its turn.
  for (const { path } of [...sources, ...entities]) place(path, 0);
  return { nodes, width: Math.max(...[...nodes.values()].map(({ x }) => x)) + NODE.width, height: rows * ROW };
}

/**
 * The line from one entity to another, with its arrowhead.
 * @param {Placed} from
 * @param {Placed} to
 */
export function curve(from, to) {
  const [x1, y1, y2] = [from.x + NODE.width, from.y + NODE.height / 2, to.y + NODE.height / 2];
  const onwards = to.x > from.x;
  const x2 = onwards ? to.x - 2 : to.x + NODE.width + 2;
  const back = onwards ? -1 : 1;
  return `M${x1} ${y1}C${x1 + 36} ${y1} ${x2 + 36 * back} ${y2} ${x2} ${y2}m${5 * back} -4L${x2} ${y2}l${5 * back} 4`;
}
