// The scenarios that are measured.

/**
 * A cluster in racks of up to 40 that is asked for more than it has, with preemption on.
 * @param {number} nodes
 */
export function busyCluster(nodes, duration = "10m") {
  const racks = Array.from(
    { length: Math.ceil(nodes / 40) },
    (_, rack) => `[[nodes]]\nrack = "r${rack + 1}"\ncount = ${Math.min(40, nodes - 40 * rack)}\nmemory = "32GB"`,
  );
  const queues = ["adhoc", "batch", "etl", "prod"].map(
    (name) => `[queues."root.${name}"]\ncapacity = 25\nuser-limit-factor = 4`,
  );
  return `# ${nodes} busy nodes
duration = "${duration}"
seed = 11
[preemption]
enabled = true
${racks.join("\n")}
${queues.join("\n")}
[[workloads]]
name = "job"
load = 1.1
tasks = [{ count = "1..${4 * nodes}", memory = ["2GB", "4GB", "8GB"], duration = "lognormal(60s, 3m)" }]
`;
}

/** 584 queues: eight departments, each with eight teams of eight leaves. */
export function longTree() {
  const eight = [...Array(8).keys()];
  const paths = eight.flatMap((d) => [
    `dept${d}`,
    ...eight.flatMap((t) => [`dept${d}.team${d}${t}`, ...eight.map((q) => `dept${d}.team${d}${t}.jobs${d}${t}${q}`)]),
  ]);
  const settings = 'capacity = 12.5\nmaximum-capacity = 100\nmaximum-am-resource-percent = 0.5\nstate = "RUNNING"';
  return `# A long tree\n${paths.map((path) => `[queues."root.${path}"]\n${settings}\n`).join("\n")}`;
}
