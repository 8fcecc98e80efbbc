// The sets of nodes that lead to each other, each set after all that it leads to: Tarjan's method,
// with a stack of its own. `following(node, n)` is the nth node that one leads to, or else -1.

export function* components(count, following) {
  const DONE = count + 1;
  const [order, lowest, tried] = [0, 0, 0].map(() => new Int32Array(count));
  const open = [];
  let seen = 0;
  for (let root = 0; root < count; root++) {
    for (const path = order[root] ? [] : [root]; path.length;) {
      const node = path.at(-1);
      if (!order[node]) {
        order[node] = lowest[node] = ++seen;
        open.push(node);
      }
      let next = following(node, tried[node]);
      for (; next >= 0 && order[next]; next = following(node, ++tried[node])) {
        lowest[node] = Math.min(lowest[node], lowest[next]);
      }
      if (next >= 0) path.push(next);
      else if (lowest[path.pop()] === order[node]) {
        const members = open.splice(open.lastIndexOf(node));
        for (const member of members) lowest[member] = DONE;
        yield members;
      }
    }
  }
}
