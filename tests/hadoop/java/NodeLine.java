package headroom;

import java.util.*;
import java.util.function.LongConsumer;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.util.resource.Resources;

/** What stands around one {@link NodeManager} in a scenario: an executor that takes no time, and the tasks' clocks. */
final class NodeLine {
  interface Listener {
    /** {@code cause} may be null. */
    void decided(String event, String cause, Process process);

    void remind(Process process);
  }

  final NodeManager manager;

  private final boolean canPause;
  private final LongConsumer wakeAt;
  private final Listener listener;
  /** In the order of their arrival. */
  private final List<Process> present = new ArrayList<>();
  private final Queue<Runnable> consequences = new ArrayDeque<>();

  NodeLine(NodeManager manager, boolean canPause, LongConsumer wakeAt, Listener listener) {
    this.manager = manager;
    this.canPause = canPause;
    this.wakeAt = wakeAt;
    this.listener = listener;
  }

  /** What RMNodeImpl sums up from a heartbeat, to which a waiting or paused container counts as running. */
  Resource allocated() {
    Resource sum = Resource.newInstance(0, 0);
    present.forEach(process -> Resources.addTo(sum, process.container.getResource()));
    return sum;
  }

  void arrive(Process process, long duration) {
    Container container = process.container;
    process.left = duration;
    process.tenant = manager.new Tenant(process.id, container.getResource(), container.getExecutionType(), order -> obey(process, order));
    present.add(process);
    tell(process.tenant::arrive);
  }

  /** Gives the node an input, and then the news of each victim that has died or paused in consequence. */
  void tell(Runnable input) {
    input.run();
    while (!consequences.isEmpty()) {
      consequences.poll().run();
    }
  }

  void exit(Process process) {
    if (leave(process, 0)) {
      tell(process.tenant::exit);
    }
  }

  void retime(Process process, long end, boolean isFixed) {
    process.left = end - now();
    process.endIsFixed = isFixed;
    if (present.contains(process) && (isFixed || process.running) && process.endsAt != end) {
      endAt(process, end);
    }
  }

  void remindAt(Process process, long at) {
    process.reminder = at;
    wakeAt.accept(at);
  }

  void runTimers() {
    for (Optional<Process> done; (done = present.stream().filter(p -> p.endsAt <= now()).findFirst()).isPresent();) {
      exit(done.get());
    }
    for (Process process : present) {
      if (process.reminder <= now()) {
        process.reminder = Scenario.NEVER;
        listener.remind(process);
      }
    }
  }

  private void obey(Process process, NodeManager.Order order) {
    switch (order) {
      case START, RESUME -> {
        listener.decided(order == NodeManager.Order.START ? "start" : "resume", null, process);
        process.running = true;
        if (!process.endIsFixed) endAt(process, now() + process.left);
        if (process.group < 0 && process.hasWaited) remindAt(process, now() + 1);
      }
      case QUEUE -> {
        listener.decided("enqueue", null, process);
        process.hasWaited = true;
      }
      case REFUSE -> turnOut(process, "refuse", null, ContainerExitStatus.KILLED_BY_CONTAINER_SCHEDULER);
      case SHED -> turnOut(process, "evict", "shed", ContainerExitStatus.KILLED_BY_CONTAINER_SCHEDULER);
      case KILL -> turnOut(process, "evict", "make-room", ContainerExitStatus.KILLED_BY_CONTAINER_SCHEDULER);
      case PAUSE -> pause(process);
    }
  }

  /** As ContainerLaunch does: a pause that the executor cannot make is a kill, and a second one is never completed. */
  private void pause(Process process) {
    if (!canPause) {
      turnOut(process, "evict", "cannot-pause", ContainerExitStatus.PREEMPTED);
    } else if (process.hasPaused) {
      listener.decided("pause", "ignored", process);
    } else {
      listener.decided("pause", null, process);
      process.hasPaused = true;
      process.running = false;
      if (!process.endIsFixed) {
        process.left = process.endsAt - now();
        process.endsAt = Scenario.NEVER;
      }
      consequences.add(process.tenant::paused);
    }
  }

  private void turnOut(Process process, String event, String cause, int status) {
    listener.decided(event, cause, process);
    leave(process, status);
    consequences.add(process.tenant::exit);
  }

  private boolean leave(Process process, int status) {
    if (!present.remove(process)) return false;
    process.stopped = true;
    process.running = false;
    process.exitStatus = status;
    return true;
  }

  private void endAt(Process process, long end) {
    process.endsAt = end;
    wakeAt.accept(end);
  }

  private static long now() {
    return VirtualClock.elapsed;
  }
}
