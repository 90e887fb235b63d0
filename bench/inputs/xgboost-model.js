/** The least single-precision number over `threshold`, since XGBoost sends left what is under its limit. */
function limitOver(threshold) {
  const cell = Float32Array.of(Math.min(threshold, 3e38));
  if (cell[0] <= Math.min(threshold, 3e38)) new Int32Array(cell.buffer)[0] += cell[0] >= 0 ? 1 : -1;
  return cell[0];
}

/** XGBoost refuses a whole number where it expects a float, and JSON.stringify writes 1.0 as 1. */
const floats = (values) => `<[${values.map((value) => value.toExponential())}]>`;

function writeTree(root, id, featureCount) {
  const nodes = [root];
  const parents = [2 ** 31 - 1];
  for (const [index, { left, right }] of nodes.entries()) {
    if (!left) continue;
    nodes.push(left, right);
    parents.push(index, index);
  }
  return {
    id,
    tree_param: {
      num_feature: `${featureCount}`,
      num_nodes: `${nodes.length}`,
      size_leaf_vector: "1",
    },
    parents,
    left_children: nodes.map(({ left }) => nodes.indexOf(left)),
    right_children: nodes.map(({ right }) => nodes.indexOf(right)),
    split_indices: nodes.map(({ feature = 0 }) => feature),
    split_conditions: floats(nodes.map(({ value, threshold }) => value ?? limitOver(threshold))),
    default_left: nodes.map(({ missingLeft }) => (missingLeft ? 1 : 0)),
    base_weights: floats(nodes.map(({ value = 0 }) => value)),
    loss_changes: floats(nodes.map(({ gain = 0 }) => gain)),
    sum_hessian: floats(nodes.map(({ cover }) => cover)),
  };
}

/** A ranker without categories as XGBoost's JSON, so that every library scores the same trees. */
export function toXgboost({ state: { trees, features } }) {
  const model = {
    gbtree_model_param: { num_parallel_tree: "1", num_trees: `${trees.length}` },
    tree_info: trees.map(() => 0),
    trees: trees.map((tree, id) => writeTree(tree, id, features.length)),
  };
  const learner = {
    attributes: {},
    gradient_booster: { name: "gbtree", model },
    learner_model_param: { base_score: "[0E0]", num_class: "0", num_feature: `${features.length}` },
    objective: { name: "reg:squarederror", reg_loss_param: { scale_pos_weight: "1" } },
  };
  return JSON.stringify({ learner, version: [3, 1, 0] }).replaceAll(/"<|>"/g, "");
}
