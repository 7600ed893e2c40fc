package headroom;

import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;

/** A container that its ApplicationMaster has sent to a node. {@code group} is -1 for an ApplicationMaster. */
final class Process {
  /** A promotion replaces it. */
  Container container;
  final ContainerId id;
  final int group;
  long endsAt = Scenario.NEVER;
  boolean launchReported;
  boolean stopped;
  int exitStatus;

  /** The rest is for nodes that have queues. {@code left} is what it had yet to run when its clock last stopped. */
  NodeManager.Tenant tenant;
  long left = Scenario.NEVER;
  boolean running;
  boolean hasPaused;
  boolean hasWaited;
  /** A pool's executor exits at its time whether or not it runs. */
  boolean endIsFixed;
  long reminder = Scenario.NEVER;

  Process(Container container, int group) {
    this.container = container;
    this.group = group;
    id = container.getId();
  }
}
