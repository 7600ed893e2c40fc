package headroom;

import java.util.List;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.SchedulingEditPolicy;

/** One of the real monitors that tend created queues. Like the preemption monitor, it is called from here. */
final class Housekeeper {
  private static final String PACKAGE = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.";
  /** By name, since not every release has both. */
  static final List<String> POLICIES = List.of(PACKAGE + "QueueManagementDynamicEditPolicy", PACKAGE + "AutoCreatedQueueDeletionPolicy");

  private final String name;
  /** Null while it is off. */
  private SchedulingEditPolicy policy;

  Housekeeper(String name) {
    this.name = name;
  }

  /** Starts or stops it as SchedulingMonitorManager would, and tells whether it has just started. */
  boolean update(Hadoop hadoop) throws ReflectiveOperationException {
    boolean wasOff = policy == null;
    if (!hadoop.runsPolicy(name)) {
      policy = null;
    } else if (wasOff) {
      policy = (SchedulingEditPolicy) Class.forName(name).getConstructor().newInstance();
      policy.init(hadoop.scheduler.getConf(), hadoop.scheduler.getRMContext(), hadoop.scheduler);
    }
    return wasOff && policy != null;
  }

  SchedulingEditPolicy policy() {
    return policy;
  }
}
