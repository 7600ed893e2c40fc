package headroom;

import java.io.PrintWriter;
import java.util.*;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.api.resource.PlacementConstraint.AbstractConstraint;
import org.apache.hadoop.yarn.api.resource.PlacementConstraints;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.SchedulingEditPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.*;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.*;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Allocation;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.*;

/** Nodes and ApplicationMasters that behave as docs/scenario-format.md says under "Time". */
final class World implements AutoCloseable {
  private static final long AM_HEARTBEAT = 1000;
  private static final String FROM_NODE = "reported by its node";

  /** The order of things that fall on the same millisecond. */
  private enum Phase { SORTING, RANKING, EVENT, CHORE, SUBMIT, TIMER, NODE, AM, MONITOR }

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

  long heartbeats;
  long allocations;

  private final Scenario scenario;
  private final PrintWriter log;
  private final Set<Scenario.Event> mistakes;
  private final Hadoop hadoop;
  private final PriorityQueue<Step> agenda = new PriorityQueue<>();
  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final List<App> apps = new ArrayList<>();
  private final Map<Node, RMContainer> reservations = new LinkedHashMap<>();
  private final List<RMContainer> justAllocated = new ArrayList<>();
  private final List<RMContainer> justEnded = new ArrayList<>();
  private final List<Process> justStopped = new ArrayList<>();
  private final Set<ContainerId> releasedStandIns = new HashSet<>();
  private final List<Housekeeper> housekeepers = Housekeeper.POLICIES.stream().map(Housekeeper::new).toList();
  private int unfinishedApps;
  private long now;

  World(Scenario scenario, PrintWriter log) throws Exception {
    this.scenario = scenario;
    this.log = log;
    VirtualClock.elapsed = -3_600_000;
    mistakes = Rehearsal.mistakes(scenario);
    hadoop = new Hadoop(scenario, this::allocated, this::ended);
    long founders = scenario.nodes().stream().filter(spec -> !spec.joinsLater()).count();
    for (Scenario.Node spec : scenario.nodes()) {
      Node node = new Node(nodes.size(), spec);
      nodes.put(spec.name(), node);
      if (!spec.joinsLater()) {
        node.join(node.index * hadoop.heartbeatInterval / founders);
      }
    }
    // Each has been beating all along, so multi-node placement takes none for silent.
    nodes.values().stream().filter(node -> node.up).forEach(node -> {
      VirtualClock.elapsed = node.index * hadoop.heartbeatInterval / founders - hadoop.heartbeatInterval;
      node.view.notifyNodeUpdate();
    });
    if (hadoop.sorting.sorter != null) {
      schedule(0, Phase.SORTING, 0, this::sortNodes);
    }
    if (hadoop.opportunism != null) {
      nodes.values().stream().filter(node -> node.up).forEach(node -> {
        VirtualClock.elapsed = node.index * hadoop.heartbeatInterval / founders - hadoop.heartbeatInterval;
        node.reportLoad();
      });
      schedule(0, Phase.RANKING, 0, this::rankNodes);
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
    schedule(0, Phase.CHORE, 0, this::checkLifetimes);
    updateHousekeepers();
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
    if (at <= scenario.duration()) agenda.add(new Step(at, phase, index, action));
  }

  private void apply(Scenario.Event event) throws Exception {
    if (event.killApp() != null) {
      apps.stream().filter(app -> app.spec.name().equals(event.killApp()) && app.live).forEach(app -> app.end("app-kill", ""));
    } else if (event.removeNode() != null) {
      Node node = nodes.get(event.removeNode());
      if (node.up) {
        node.up = false;
        hadoop.scheduler.handle(new NodeRemovedSchedulerEvent(node.handle));
        if (node.load != null) hadoop.opportunism.handle(new NodeRemovedSchedulerEvent(node.load));
      }
    } else if (event.addNodes() != null) {
      event.addNodes().forEach(spec -> nodes.get(spec.name()).join(now));
    } else {
      boolean wasOff = hadoop.monitor == null;
      hadoop.refreshQueues(event.set(), !mistakes.contains(event));
      updateHousekeepers();
      if (hadoop.monitor == null) {
        agenda.removeIf(step -> step.phase() == Phase.MONITOR);
      } else if (wasOff) {
        schedule(now, Phase.MONITOR, 0, this::monitorRound);
      }
    }
  }

  private void checkLifetimes() throws Exception {
    for (ApplicationId id : hadoop.admission.lifetimes.check()) {
      App app = apps.get(id.getId() - 1);
      if (app.live) app.end("app-kill", ",\"cause\":\"lifetime\"");
    }
    schedule(now + hadoop.admission.lifetimes.interval, Phase.CHORE, 0, this::checkLifetimes);
  }

  private void sortNodes() {
    hadoop.sorting.sorter.reSortClusterNodes();
    schedule(now + hadoop.sorting.interval, Phase.SORTING, 0, this::sortNodes);
  }

  private void updateHousekeepers() throws Exception {
    for (int i = 0; i < housekeepers.size(); i++) {
      if (housekeepers.get(i).update(hadoop)) keepHouse(i, housekeepers.get(i).policy(), now);
    }
  }

  /** Its rounds go on until it is stopped. */
  private void keepHouse(int index, SchedulingEditPolicy policy, long at) {
    schedule(at, Phase.CHORE, 1 + index, () -> {
      if (housekeepers.get(index).policy() != policy) return;
      hadoop.runRound(policy);
      keepHouse(index, policy, now + policy.getMonitoringInterval());
    });
  }

  private void rankNodes() {
    hadoop.opportunism.rankNodes();
    schedule(now + hadoop.opportunism.rankingInterval, Phase.RANKING, 0, this::rankNodes);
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
    // A released stand-in is off every book, but its state never moves. If the monitor lists it as a borrower, it "ends" again.
    if (releasedStandIns.contains(container.getContainerId())) return;
    int status = container.getContainerExitStatus();
    // A node that cannot pause a container reports it preempted, but `kill` is for what the scheduler does.
    boolean isKill = status == ContainerExitStatus.PREEMPTED && !container.getDiagnosticsInfo().equals(FROM_NODE);
    record(status == 0 ? "finish" : isKill ? "kill" : "release", container);
    justEnded.add(container);
  }

  /** Acts on what the scheduler decided during the last step. */
  private void settle() {
    for (int i = 0; i < justEnded.size(); i++) {
      appOf(justEnded.get(i)).containerEnded(justEnded.get(i));
    }
    justEnded.clear();
    // Those that wait leave their nodes first, so that none of them starts.
    justStopped.sort(Comparator.comparing(process -> !process.tenant.waits()));
    justStopped.forEach(process -> nodeOf(process).line.exit(process));
    justStopped.clear();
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
    return appOf(container.getContainerId());
  }

  private App appOf(ContainerId id) {
    return apps.get(id.getApplicationAttemptId().getApplicationId().getId() - 1);
  }

  private Node nodeOf(Process process) {
    return nodes.get(process.container.getNodeId().getHost());
  }

  private void record(String event, RMContainer container) {
    record(event, container, container.getAllocatedNode().getHost());
  }

  private void record(String event, RMContainer container, String node) {
    record(event, null, container.getContainer(), node);
  }

  private void record(String event, String cause, Container container, String node) {
    if (log != null) {
      ContainerId id = container.getId();
      Resource size = container.getResource();
      log.printf("{\"t\":%d,\"event\":\"%s\",\"app\":\"%s\",\"attempt\":%d,\"container\":%d,\"node\":\"%s\",\"memory\":%d,\"vcores\":%d%s%s}%n",
          now, event, appOf(id).spec.name(), id.getApplicationAttemptId().getAttemptId(), id.getContainerId(), node,
          size.getMemorySize(), size.getVirtualCores(),
          container.getExecutionType() == ExecutionType.OPPORTUNISTIC ? ",\"execution\":\"opportunistic\"" : "",
          cause == null ? "" : ",\"cause\":\"" + cause + "\"");
    }
  }

  /** {@code more} is further members, each after a comma. */
  private void record(String event, App app, String more) {
    if (log != null) {
      log.printf("{\"t\":%d,\"event\":\"%s\",\"app\":\"%s\"%s}%n", now, event, app.spec.name(), more);
    }
  }

  private final class Node implements NodeLine.Listener {
    final int index;
    final String name;
    final Scenario.Node spec;
    final List<Process> processes = new ArrayList<>();
    RMNode handle;
    /** Null if nodes have no queues, and {@code load} unless the ResourceManager places opportunistic containers. */
    NodeLine line;
    RMNode load;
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
      NodeManager manager = hadoop.nodeManager(spec);
      if (manager != null) {
        line = new NodeLine(manager, scenario.executorCanPause(), at -> schedule(at, Phase.TIMER, index, () -> line.runTimers()), this);
      }
      if (hadoop.opportunism != null) {
        load = Hadoop.loadOf(spec, line);
        hadoop.opportunism.handle(new NodeAddedSchedulerEvent(load));
      }
      schedule(firstBeat, Phase.NODE, index, this::beat);
    }

    void reportLoad() {
      hadoop.opportunism.handle(new NodeUpdateSchedulerEvent(load));
    }

    @Override
    public void decided(String event, String cause, Process process) {
      record(event, cause, process.container, name);
    }

    @Override
    public void remind(Process process) {
      App app = appOf(process.id);
      if (process.group < 0) app.scheduleBeat(now);
      else app.toPromote.add(process.id);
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
          exited.add(ContainerStatus.newInstance(process.id, ContainerState.COMPLETE, FROM_NODE, process.exitStatus));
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
      if (load != null) reportLoad();
      hadoop.scheduler.handle(new NodeUpdateSchedulerEvent(handle));
      if (hadoop.scheduler.isMultiNodePlacementEnabled()) nodes.values().forEach(World.this::watchReservation);
      else watchReservation(this);
      if (load != null) {
        settle();
        line.tell(() -> line.manager.limit(hadoop.opportunism.limit()));
      }
      schedule(now + hadoop.heartbeatInterval, Phase.NODE, index, this::beat);
    }
  }

  private final class App {
    final int index;
    final Scenario.App spec;
    final List<ContainerId> toPromote = new ArrayList<>();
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
        record("app-reject", this, "");
        unfinishedApps--;
        return;
      }
      record("app-submit", this, handle.placedIn == null ? "" : ",\"queue\":\"" + handle.placedIn + "\"");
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
        if (!start(handle.master, -1, Scenario.NEVER).hasWaited) scheduleBeat(now);
      }
    }

    void containerEnded(RMContainer container) {
      Process process = running.remove(container.getContainerId());
      if (process == null) {
        return;
      }
      process.stopped = true;
      toPromote.remove(process.id);
      if (process.tenant != null) justStopped.add(process);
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

    void scheduleBeat(long at) {
      ApplicationAttemptId attempt = handle.attempt;
      schedule(at, Phase.AM, index, () -> {
        if (live && attempt.equals(handle.attempt)) {
          beat();
          scheduleBeat(now + AM_HEARTBEAT);
        }
      });
    }

    private void beat() throws Exception {
      Allocation reply = handle.collect(blacklistSent ? null : spec.blacklist());
      List<ContainerId> spare = new ArrayList<>();
      for (Container granted : reply.getContainers()) {
        int group = (int) granted.getAllocationRequestId();
        if (isOpportunistic(group)) spare.add(granted.getId());
        else start(granted, group, groups.get(group).started());
      }
      completePromotions(reply.getPromotedContainers());
      blacklistSent = true;

      Stages stages = Stages.of(spec, groups);
      if (stages == null) {
        end("app-finish", "");
        return;
      }
      List<ResourceRequest> opportunistic = new ArrayList<>();
      try {
        ask(stages, opportunistic);
      } catch (YarnException refusal) {
        System.err.println(spec.name() + ": " + refusal.getMessage());
        end("app-fail", "");
        return;
      }

      Set<ContainerId> handedBack = new LinkedHashSet<>(spec.handsBack() ? reply.getContainerPreemptions() : Set.of());
      handedBack.removeIf(id -> !running.containsKey(id) || running.get(id).group < 0);
      stages.groupToShed().ifPresent(group -> handedBack.add(Collections.max(processes(group).map(p -> p.id).toList())));
      handedBack.addAll(spare);
      if (!handedBack.isEmpty()) {
        handle.release(List.copyOf(handedBack));
      }
      if (hadoop.opportunism != null) {
        settle();
        place(opportunistic);
      }
    }

    private boolean isOpportunistic(int group) {
      return hadoop.opportunism != null && groups.get(group).spec.opportunistic();
    }

    private void place(List<ResourceRequest> asks) throws Exception {
      for (Container placed : hadoop.opportunism.place(handle.attempt, asks, spec.blacklist())) {
        TaskGroup group = groups.get((int) placed.getAllocationRequestId());
        Process process = start(placed, (int) placed.getAllocationRequestId(), group.started());
        nodeOf(process).line.remindAt(process, now + Math.max(1, group.spec.promoteAfter()));
      }
    }

    private void completePromotions(List<Container> promoted) {
      for (ReleaseContainerEvent release : hadoop.releases) {
        // Its state machine has no such transition, so no hook tells of this.
        ContainerId id = release.getContainer().getContainerId();
        if (hadoop.scheduler.getRMContainer(id) != null) record("release", release.getContainer());
        releasedStandIns.add(id);
        hadoop.scheduler.handle(release);
      }
      hadoop.releases.clear();
      for (Container container : promoted) {
        record("promote", null, container, container.getNodeId().getHost());
        running.get(container.getId()).container = container;
      }
      promoted.stream().map(container -> running.get(container.getId())).forEach(process -> nodeOf(process).line.tell(process.tenant::promote));
    }

    private Stream<Process> processes(int group) {
      return running.values().stream().filter(process -> process.group == group);
    }

    /** Sends the guaranteed requests, and adds the others to {@code opportunistic}. */
    private void ask(Stages stages, List<ResourceRequest> opportunistic) throws YarnException {
      List<ResourceRequest> asks = new ArrayList<>();
      List<SchedulingRequest> constrained = new ArrayList<>();
      for (int position = 0; position < groups.size(); position++) {
        TaskGroup group = groups.get(position);
        boolean isPool = spec.kind().equals("pool");
        int atWork = isPool ? (int) processes(position).filter(process -> process.tenant == null || process.running).count() : 0;
        OptionalLong end = group.spec.stage() == stages.current() ? group.newEnd(now, spec, atWork) : OptionalLong.empty();
        if (end.isPresent()) {
          processes(position).forEach(process -> {
            if (process.tenant == null) process.endsAt = end.getAsLong();
            else nodeOf(process).line.retime(process, end.getAsLong(), isPool);
          });
        }
        int count = now < group.spec.notBefore() ? 0 : Math.max(0, stages.wanted(group) - group.running);
        if (count != group.waiting) {
          group.waiting = count;
          if (isOpportunistic(position)) {
            opportunistic.addAll(requests(position, group.spec, "/"));
          } else if (group.spec.constraints().isEmpty()) {
            asks.addAll(requests(position, group.spec, ""));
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
      if (!toPromote.isEmpty()) {
        handle.promote(toPromote);
        toPromote.clear();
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
    private List<ResourceRequest> requests(int group, Scenario.Tasks tasks, String rackPrefix) {
      Map<String, Boolean> relaxed = new LinkedHashMap<>();
      tasks.hosts().forEach(host -> relaxed.put(host, true));
      tasks.racks().forEach(rack -> relaxed.put(rackPrefix + rack, true));
      tasks.hosts().forEach(host -> relaxed.putIfAbsent(rackPrefix + nodes.get(host).spec.rack(), tasks.relaxLocality()));
      relaxed.put(ResourceRequest.ANY, tasks.relaxLocality());
      return relaxed.entrySet().stream().map(place -> ResourceRequest.newBuilder()
          .priority(Priority.newInstance(tasks.priority())).allocationRequestId(group)
          .executionType(tasks.opportunistic() ? ExecutionType.OPPORTUNISTIC : ExecutionType.GUARANTEED)
          .resourceName(place.getKey()).relaxLocality(place.getValue())
          .capability(tasks.size().resource()).numContainers(groups.get(group).waiting)
          .nodeLabelExpression(place.getKey().equals(ResourceRequest.ANY) ? tasks.label() : null).build()).toList();
    }

    private Process start(Container container, int group, long duration) {
      Process process = new Process(container, group);
      Node node = nodeOf(process);
      running.put(process.id, process);
      node.processes.add(process);
      if (node.line == null) process.endsAt = now + duration;
      else node.line.arrive(process, duration);
      return process;
    }

    void end(String event, String more) {
      record(event, this, more);
      live = false;
      unfinishedApps--;
      handle.endAttempt();
      handle.remove();
    }
  }
}
