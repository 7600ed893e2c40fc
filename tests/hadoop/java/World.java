package headroom;

import java.io.PrintWriter;
import java.util.*;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.api.resource.PlacementConstraint.AbstractConstraint;
import org.apache.hadoop.yarn.api.resource.PlacementConstraints;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.*;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.*;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Allocation;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.*;

/** Nodes and ApplicationMasters that behave as docs/scenario-format.md says under "Time". */
final class World implements AutoCloseable {
  private static final long AM_HEARTBEAT = 1000;

  /** The order of things that fall on the same millisecond. */
  private enum Phase { EVENT, SUBMIT, NODE, AM, MONITOR }

  private interface Action {
    void run() throws Exception;
  }

  private record Step(long at, Phase phase, int index, Action action) implements Comparable<Step> {
    @Override
    public int compareTo(Step other) {
      return at != other.at ? Long.compare(at, other.at)
          : phase != other.phase ? phase.compareTo(other.phase) : Integer.compare(index, other.index);
    }
  }

  /** A started container. {@code group} is -1 for an ApplicationMaster. */
  private static final class Process {
    ContainerId id;
    int group;
    long endsAt;
    boolean launchReported;
    boolean stopped;
  }

  long heartbeats;
  long allocations;

  private final Scenario scenario;
  private final PrintWriter log;
  private final Hadoop hadoop;
  private final PriorityQueue<Step> agenda = new PriorityQueue<>();
  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final List<App> apps = new ArrayList<>();
  private final Map<Node, RMContainer> reservations = new LinkedHashMap<>();
  private final List<RMContainer> justAllocated = new ArrayList<>();
  private final List<RMContainer> justEnded = new ArrayList<>();
  private int unfinishedApps;
  private long now;

  World(Scenario scenario, PrintWriter log) throws Exception {
    this.scenario = scenario;
    this.log = log;
    VirtualClock.elapsed = -3_600_000;
    hadoop = new Hadoop(scenario, this::allocated, this::ended);
    long founders = scenario.nodes().stream().filter(spec -> !spec.joinsLater()).count();
    for (Scenario.Node spec : scenario.nodes()) {
      Node node = new Node(nodes.size(), spec);
      nodes.put(spec.name(), node);
      if (!spec.joinsLater()) {
        node.join(node.index * hadoop.heartbeatInterval / founders);
      }
    }
    for (Scenario.App spec : scenario.apps().stream().sorted(Comparator.comparingLong(Scenario.App::submit)).toList()) {
      App app = new App(apps.size(), spec);
      apps.add(app);
      schedule(spec.submit(), Phase.SUBMIT, app.index, app::submit);
    }
    unfinishedApps = apps.size();
    for (int i = 0; i < scenario.events().size(); i++) {
      Scenario.Event event = scenario.events().get(i);
      schedule(event.at(), Phase.EVENT, i, () -> apply(event));
    }
    if (hadoop.monitor != null) {
      schedule(0, Phase.MONITOR, 0, this::monitorRound);
    }
  }

  void run() throws Exception {
    while (unfinishedApps > 0 && !agenda.isEmpty() && agenda.peek().at() <= scenario.duration()) {
      Step step = agenda.poll();
      now = VirtualClock.elapsed = step.at();
      step.action().run();
      settle();
    }
  }

  @Override
  public void close() {
    hadoop.close();
  }

  private void schedule(long at, Phase phase, int index, Action action) {
    agenda.add(new Step(at, phase, index, action));
  }

  private void apply(Scenario.Event event) throws Exception {
    if (event.killApp() != null) {
      apps.stream().filter(app -> app.spec.name().equals(event.killApp()) && app.live).forEach(app -> app.end("app-kill"));
    } else if (event.removeNode() != null) {
      Node node = nodes.get(event.removeNode());
      if (node.up) {
        node.up = false;
        hadoop.scheduler.handle(new NodeRemovedSchedulerEvent(node.handle));
      }
    } else if (event.addNodes() != null) {
      event.addNodes().forEach(spec -> nodes.get(spec.name()).join(now));
    } else {
      boolean wasOff = hadoop.monitor == null;
      hadoop.refreshQueues(event.set());
      if (hadoop.monitor == null) {
        agenda.removeIf(step -> step.phase() == Phase.MONITOR);
      } else if (wasOff) {
        schedule(now, Phase.MONITOR, 0, this::monitorRound);
      }
    }
  }

  private void monitorRound() {
    // Read first: Hadoop's timer notices a new interval only at the tick after the round that loaded it.
    schedule(now + hadoop.monitor.getMonitoringInterval(), Phase.MONITOR, 0, this::monitorRound);
    for (ContainerPreemptEvent event : hadoop.monitorRound()) {
      if (event.getType() == SchedulerEventType.MARK_CONTAINER_FOR_PREEMPTION) {
        record("mark", event.getContainer());
      } else if (event.getType() == SchedulerEventType.MARK_CONTAINER_FOR_KILLABLE) {
        record("killable", event.getContainer());
      }
      hadoop.scheduler.handle(event);
    }
    nodes.values().forEach(this::watchReservation);
  }

  private void allocated(RMContainer container) {
    if (container.getState() == RMContainerState.NEW || container.getState() == RMContainerState.RESERVED) {
      allocations++;
      record("allocate", container);
      reservations.values().remove(container);
      justAllocated.add(container);
    }
  }

  private void ended(RMContainer container) {
    int status = container.getContainerExitStatus();
    record(status == 0 ? "finish" : status == ContainerExitStatus.PREEMPTED ? "kill" : "release", container);
    justEnded.add(container);
  }

  /** Acts on what the scheduler decided during the last step. */
  private void settle() {
    for (int i = 0; i < justEnded.size(); i++) {
      appOf(justEnded.get(i)).containerEnded(justEnded.get(i));
    }
    justEnded.clear();
    for (RMContainer container : justAllocated) {
      appOf(container).containerAllocated(container);
    }
    justAllocated.clear();
    if (!reservations.isEmpty()) {
      reservations.entrySet().removeIf(held -> {
        boolean dropped = held.getKey().reservation() != held.getValue();
        if (dropped) {
          record("unreserve", held.getValue(), held.getKey().name);
        }
        return dropped;
      });
    }
  }

  private void watchReservation(Node node) {
    RMContainer current = node.reservation();
    if (current != null) {
      RMContainer previous = reservations.put(node, current);
      if (previous != current) {
        if (previous != null) {
          record("unreserve", previous, node.name);
        }
        record("reserve", current, node.name);
      }
    }
  }

  private App appOf(RMContainer container) {
    return apps.get(container.getApplicationAttemptId().getApplicationId().getId() - 1);
  }

  private void record(String event, RMContainer container) {
    record(event, container, container.getAllocatedNode().getHost());
  }

  private void record(String event, RMContainer container, String node) {
    if (log != null) {
      Resource size = container.getContainer().getResource();
      log.printf("{\"t\":%d,\"event\":\"%s\",\"app\":\"%s\",\"attempt\":%d,\"container\":%d,\"node\":\"%s\",\"memory\":%d,\"vcores\":%d}%n",
          now, event, appOf(container).spec.name(), container.getApplicationAttemptId().getAttemptId(),
          container.getContainerId().getContainerId(), node, size.getMemorySize(), size.getVirtualCores());
    }
  }

  private void record(String event, App app) {
    if (log != null) {
      log.printf("{\"t\":%d,\"event\":\"%s\",\"app\":\"%s\"}%n", now, event, app.spec.name());
    }
  }

  private final class Node {
    final int index;
    final String name;
    final Scenario.Node spec;
    final List<Process> processes = new ArrayList<>();
    RMNode handle;
    boolean up;

    private final List<UpdatedContainerInfo> reports = new ArrayList<>();
    private SchedulerNode view;

    Node(int index, Scenario.Node spec) {
      this.index = index;
      this.spec = spec;
      name = spec.name();
    }

    void join(long firstBeat) {
      up = true;
      handle = hadoop.addNode(spec, reports);
      view = hadoop.scheduler.getSchedulerNode(handle.getNodeID());
      schedule(firstBeat, Phase.NODE, index, this::beat);
    }

    RMContainer reservation() {
      return up ? view.getReservedContainer() : null;
    }

    void beat() {
      if (!up) {
        return;
      }
      List<ContainerStatus> launched = new ArrayList<>();
      List<ContainerStatus> exited = new ArrayList<>();
      processes.removeIf(process -> {
        if (process.stopped || process.endsAt <= now) {
          exited.add(ContainerStatus.newInstance(process.id, ContainerState.COMPLETE, "", 0));
          return true;
        }
        if (!process.launchReported) {
          process.launchReported = true;
          launched.add(ContainerStatus.newInstance(process.id, ContainerState.RUNNING, "", 0));
        }
        return false;
      });
      reports.clear();
      if (!launched.isEmpty() || !exited.isEmpty()) {
        reports.add(new UpdatedContainerInfo(launched, exited, List.of()));
      }
      heartbeats++;
      hadoop.scheduler.handle(new NodeUpdateSchedulerEvent(handle));
      watchReservation(this);
      schedule(now + hadoop.heartbeatInterval, Phase.NODE, index, this::beat);
    }
  }

  private final class App {
    final int index;
    final Scenario.App spec;
    boolean live;

    private final Hadoop.Application handle;
    private final Map<ContainerId, Process> running = new HashMap<>();
    private final List<TaskGroup> groups;
    private boolean blacklistSent;

    App(int index, Scenario.App spec) {
      this.index = index;
      this.spec = spec;
      handle = hadoop.new Application(index + 1, spec);
      groups = spec.tasks().stream().map(TaskGroup::new).toList();
    }

    void submit() {
      try {
        handle.submit();
      } catch (YarnException refusal) {
        System.err.println(spec.name() + ": " + refusal.getMessage());
        record("app-reject", this);
        unfinishedApps--;
        return;
      }
      record("app-submit", this);
      live = true;
      startAttempt();
    }

    private void startAttempt() {
      groups.forEach(TaskGroup::restart);
      blacklistSent = false;
      handle.startAttempt();
      if (spec.am() == null) {
        scheduleBeat(now);
      }
    }

    void containerAllocated(RMContainer container) {
      if (spec.am() != null && handle.master == null && container.getApplicationAttemptId().equals(handle.attempt)) {
        handle.acquireMaster();
        start(handle.master, -1, Scenario.NEVER);
        scheduleBeat(now);
      }
    }

    void containerEnded(RMContainer container) {
      Process process = running.remove(container.getContainerId());
      if (process == null) {
        return;
      }
      process.stopped = true;
      if (!live || !container.getApplicationAttemptId().equals(handle.attempt)) {
        return;
      }
      if (process.group < 0) {
        handle.endAttempt();
        startAttempt();
      } else {
        groups.get(process.group).ended(container.getContainerExitStatus() == 0, spec);
      }
    }

    private void scheduleBeat(long at) {
      ApplicationAttemptId attempt = handle.attempt;
      schedule(at, Phase.AM, index, () -> {
        if (live && attempt.equals(handle.attempt)) {
          beat();
          scheduleBeat(now + AM_HEARTBEAT);
        }
      });
    }

    private void beat() {
      Allocation reply = handle.allocate(List.of(), blacklistSent ? null : spec.blacklist());
      for (Container granted : reply.getContainers()) {
        int group = (int) granted.getAllocationRequestId();
        start(granted, group, groups.get(group).started());
      }
      blacklistSent = true;

      Stages stages = Stages.of(spec, groups);
      if (stages == null) {
        end("app-finish");
        return;
      }
      try {
        ask(stages);
      } catch (YarnException refusal) {
        System.err.println(spec.name() + ": " + refusal.getMessage());
        end("app-fail");
        return;
      }

      Set<ContainerId> handedBack = new LinkedHashSet<>(spec.handsBack() ? reply.getContainerPreemptions() : Set.of());
      handedBack.removeIf(id -> running.get(id).group < 0);
      stages.groupToShed().ifPresent(group -> handedBack.add(Collections.max(processes(group).map(p -> p.id).toList())));
      if (!handedBack.isEmpty()) {
        handle.release(List.copyOf(handedBack));
      }
    }

    private Stream<Process> processes(int group) {
      return running.values().stream().filter(process -> process.group == group);
    }

    private void ask(Stages stages) throws YarnException {
      List<ResourceRequest> asks = new ArrayList<>();
      List<SchedulingRequest> constrained = new ArrayList<>();
      for (int position = 0; position < groups.size(); position++) {
        TaskGroup group = groups.get(position);
        OptionalLong end = group.spec.stage() == stages.current() ? group.newEnd(now, spec) : OptionalLong.empty();
        if (end.isPresent()) {
          processes(position).forEach(process -> process.endsAt = end.getAsLong());
        }
        int count = Math.max(0, stages.wanted(group) - group.running);
        if (count != group.waiting) {
          group.waiting = count;
          if (group.spec.constraints().isEmpty()) {
            asks.addAll(requests(position, group.spec));
          } else {
            constrained.add(constrainedRequest(position, group));
          }
        }
      }
      if (!asks.isEmpty()) {
        handle.validate(asks);
        handle.allocate(asks, null);
      }
      if (!constrained.isEmpty()) {
        handle.askWithConstraints(constrained);
      }
    }

    private SchedulingRequest constrainedRequest(int position, TaskGroup group) {
      AbstractConstraint[] terms = group.spec.constraints().stream().map(term -> PlacementConstraints.targetNodeAttribute(
          PlacementConstraints.NODE, term.contains("!=") ? NodeAttributeOpCode.NE : NodeAttributeOpCode.EQ,
          PlacementConstraints.PlacementTargets.nodeAttribute(term.split("!?=")[0], term.split("!?=")[1])))
          .toArray(AbstractConstraint[]::new);
      return SchedulingRequest.newBuilder().priority(Priority.newInstance(group.spec.priority())).allocationRequestId(position)
          .resourceSizing(ResourceSizing.newInstance(group.waiting, group.spec.size().resource()))
          .placementConstraintExpression(PlacementConstraints.build(PlacementConstraints.and(terms))).build();
    }

    /** One entry per host, per rack and for `*`, relaxed as Hadoop's AMRMClient does it. */
    private List<ResourceRequest> requests(int group, Scenario.Tasks tasks) {
      Map<String, Boolean> relaxed = new LinkedHashMap<>();
      tasks.hosts().forEach(host -> relaxed.put(host, true));
      tasks.racks().forEach(rack -> relaxed.put(rack, true));
      tasks.hosts().forEach(host -> relaxed.putIfAbsent(nodes.get(host).spec.rack(), tasks.relaxLocality()));
      relaxed.put(ResourceRequest.ANY, tasks.relaxLocality());
      return relaxed.entrySet().stream().map(place -> ResourceRequest.newBuilder()
          .priority(Priority.newInstance(tasks.priority())).allocationRequestId(group)
          .resourceName(place.getKey()).relaxLocality(place.getValue())
          .capability(tasks.size().resource()).numContainers(groups.get(group).waiting)
          .nodeLabelExpression(place.getKey().equals(ResourceRequest.ANY) ? tasks.label() : null).build()).toList();
    }

    private void start(Container container, int group, long duration) {
      Process process = new Process();
      process.id = container.getId();
      process.group = group;
      process.endsAt = now + duration;
      running.put(process.id, process);
      nodes.get(container.getNodeId().getHost()).processes.add(process);
    }

    void end(String event) {
      record(event, this);
      live = false;
      unfinishedApps--;
      handle.endAttempt();
      handle.remove();
    }
  }
}
