package headroom;

import static org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerState.*;
import static org.apache.hadoop.yarn.server.nodemanager.containermanager.scheduler.ContainerSchedulerEventType.*;

import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.event.*;
import org.apache.hadoop.yarn.security.ContainerTokenIdentifier;
import org.apache.hadoop.yarn.server.api.records.ContainerQueuingLimit;
import org.apache.hadoop.yarn.server.api.records.OpportunisticContainersStatus;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.ContainerManager;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerState;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.UpdateContainerTokenEvent;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.monitor.ContainersMonitorImpl;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.scheduler.*;
import org.apache.hadoop.yarn.server.nodemanager.metrics.NodeManagerMetrics;
import org.apache.hadoop.yarn.server.nodemanager.recovery.NMNullStateStoreService;

/** One real ContainerScheduler, with stubs around it that pass on what it tells each container. */
final class NodeManager {
  enum Order { START, RESUME, QUEUE, REFUSE, KILL, PAUSE, SHED }

  private static final NodeManagerMetrics METRICS = NodeManagerMetrics.create();

  private final ContainerScheduler scheduler;

  NodeManager(Configuration conf, Resource size) {
    // Never started: it only supplies the node's capacity, with Hadoop's own rounding.
    ContainersMonitorImpl monitor = new ContainersMonitorImpl(null, null, null);
    monitor.init(conf);
    monitor.setAllocatedResourcesForContainers(size);
    ContainerManager manager = stub(ContainerManager.class, Map.of("getContainersMonitor", a -> monitor));
    Context context = stub(Context.class, Map.of("getConf", a -> conf, "getContainerManager", a -> manager,
        "getNMStateStore", a -> new NMNullStateStoreService(), "getResourcePluginManager", a -> null));
    scheduler = new ContainerScheduler(context, new AsyncDispatcher() {
      @Override public EventHandler<Event> getEventHandler() {
        return event -> scheduler.handle((ContainerSchedulerEvent) event);
      }
    }, METRICS);
    scheduler.init(conf);
  }

  OpportunisticContainersStatus status() {
    return scheduler.getOpportunisticContainersStatus();
  }

  void limit(ContainerQueuingLimit limit) {
    scheduler.updateQueuingLimit(limit);
  }

  /** A container. NEW lasts only while its arrival is handled; SCHEDULED means that it waits. */
  final class Tenant {
    private final ContainerId id;
    private final Container container;
    private final Consumer<Order> listener;
    private ExecutionType type;
    private ContainerState state;

    Tenant(ContainerId id, Resource size, ExecutionType initial, Consumer<Order> listener) {
      this.id = id;
      this.listener = listener;
      type = initial;
      container = stub(Container.class, Map.of("getContainerId", a -> id, "getResource", a -> size,
          "getContainerState", a -> state, "getContainerTokenIdentifier", a -> token(type),
          "sendLaunchEvent", a -> obey(state == PAUSED ? Order.RESUME : Order.START, RUNNING),
          "sendPauseEvent", a -> obey(Order.PAUSE, PAUSING),
          "sendKillEvent", a -> killed((int) a[0])));
    }

    boolean waits() {
      return state == SCHEDULED || state == PAUSED;
    }

    void arrive() {
      report(NEW, SCHEDULE_CONTAINER);
      if (state == NEW) obey(Order.QUEUE, SCHEDULED);
    }

    void exit() {
      if (state != DONE) report(DONE, CONTAINER_COMPLETED);
    }

    void paused() {
      if (state == PAUSING) report(PAUSED, CONTAINER_PAUSED);
    }

    void promote() {
      // As in ContainerImpl, a container that is being killed takes no new token.
      if (state == DONE || state == KILLING || type == ExecutionType.GUARANTEED) return;
      ContainerTokenIdentifier before = token(type);
      type = ExecutionType.GUARANTEED;
      scheduler.handle(new UpdateContainerSchedulerEvent(container, before,
          new UpdateContainerTokenEvent(id, token(type), false, true, true)));
    }

    private void report(ContainerState next, ContainerSchedulerEventType event) {
      state = next;
      scheduler.handle(new ContainerSchedulerEvent(container, event));
    }

    private Void killed(int status) {
      if (status != ContainerExitStatus.KILLED_BY_CONTAINER_SCHEDULER) throw new AssertionError("exit status " + status);
      return switch (state) {
        case NEW -> obey(Order.REFUSE, DONE);
        case SCHEDULED -> obey(Order.SHED, DONE);
        case RUNNING -> obey(Order.KILL, KILLING);
        default -> throw new AssertionError(id + " is killed while " + state);
      };
    }

    private Void obey(Order order, ContainerState next) {
      state = next;
      listener.accept(order);
      return null;
    }
  }

  private static ContainerTokenIdentifier token(ExecutionType type) {
    return new ContainerTokenIdentifier() {
      @Override public ExecutionType getExecutionType() { return type; }
    };
  }

  /** Answers the named methods and fails on any other, so that nothing is stubbed by accident. */
  private static <T> T stub(Class<T> type, Map<String, Function<Object[], Object>> answers) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, args) -> {
      if (!answers.containsKey(method.getName())) throw new AssertionError("not stubbed: " + method);
      return answers.get(method.getName()).apply(args);
    }));
  }
}
