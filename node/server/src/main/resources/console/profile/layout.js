// Places a tree's boxes: each operator above its inputs, and subtrees as close as their outlines let them.

/**
 * @typedef {import("./plan.js").Operator} Operator
 * @typedef {{ x: number, y: number, height: number }} Place `x` is the box's centre, `y` its top
 * @typedef {{ places: Place[], width: number, height: number }} Layout Places go by operators' ids.
 * @typedef {{ left: number, right: number }[]} Outline The outermost centres at each depth.
 */

export const BOX_WIDTH = 300;
const COLUMN = BOX_WIDTH + 28;
const GAP = 30;
const FORK_GAP = 48;
const MARGIN = 24;

/**
 * @param {Operator[]} operators each before its inputs
 * @param {(operator: Operator) => number} heightOf
 * @returns {Layout}
 */
export function layOut(operators, heightOf) {
  const offsets = operators.map(() => 0);
  const outline = pack(operators[0], offsets);
  const left = Math.min(...outline.map((level) => level.left));
  const right = Math.max(...outline.map((level) => level.right));

  /** @type {Place[]} */
  const places = [];
  let y = MARGIN;
  for (
    let level = [operators[0]];
    level.length > 0;
    level = level.flatMap(({ inputs }) => inputs)
  ) {
    for (const operator of level) {
      const { id, parent } = operator;
      const x = parent ? places[parent.id].x + offsets[id] : MARGIN + BOX_WIDTH / 2 - left;
      places[id] = { x, y, height: heightOf(operator) };
    }
    y +=
      Math.max(...level.map(heightOf)) +
      (level.some(({ inputs }) => inputs.length > 1) ? FORK_GAP : GAP);
  }
  return { places, width: right - left + BOX_WIDTH + 2 * MARGIN, height: y - GAP + MARGIN };
}

/**
 * Sets each input's offset from its reader.
 * @type {(operator: Operator, offsets: number[]) => Outline}
 */
function pack({ inputs }, offsets) {
  /** @type {Outline} */
  const all = [];
  let shift = 0;
  for (const input of inputs) {
    const own = pack(input, offsets);
    shift = Math.max(
      0,
      ...own.slice(0, all.length).map(({ left }, depth) => all[depth].right + COLUMN - left),
    );
    own.forEach(({ left, right }, depth) => {
      all[depth] = { left: all[depth]?.left ?? left + shift, right: right + shift };
    });
    offsets[input.id] = shift;
  }
  const middle = shift / 2;
  for (const { id } of inputs) offsets[id] -= middle;
  return [
    { left: 0, right: 0 },
    ...all.map(({ left, right }) => ({ left: left - middle, right: right - middle })),
  ];
}
