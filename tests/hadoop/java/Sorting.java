package headroom;

import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.MultiNodePolicySpec;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.MultiNodeSorter;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.MultiNodeSortingManager;

/** The real sorter of multi-node placement, with the run's clock in place of its timer thread. */
final class Sorting extends MultiNodeSortingManager<SchedulerNode> {
  /** Null unless a policy sorts on a timer. */
  MultiNodeSorter<?> sorter;
  long interval;

  Sorting(RMContext context, Configuration conf) {
    setRMContext(context);
    init(conf);
    context.setMultiNodeSortingManager(this);
  }

  /** Once the scheduler has named the policies. A sorter still believes that its timer runs. */
  void begin() throws ReflectiveOperationException {
    start();
    for (Object running : ((Map<?, ?>) Opportunism.read(MultiNodeSortingManager.class, "runningMultiNodeSorters", this)).values()) {
      interval = ((MultiNodePolicySpec) Opportunism.read(MultiNodeSorter.class, "policySpec", running)).getSortingInterval();
      sorter = interval > 0 ? (MultiNodeSorter<?>) running : null;
    }
  }
}
