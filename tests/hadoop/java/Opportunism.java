package headroom;

import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.ams.ApplicationMasterServiceProcessor;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.records.ContainerQueuingLimit;
import org.apache.hadoop.yarn.server.resourcemanager.OpportunisticContainerAllocatorAMService;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.distributed.NodeQueueLoadMonitor;
import org.apache.hadoop.yarn.util.Records;

/** The real allocator of opportunistic containers and its load monitor, with no RPC server and no timer. */
final class Opportunism extends OpportunisticContainerAllocatorAMService {
  final long rankingInterval;

  private final Configuration conf;
  private final ApplicationMasterServiceProcessor processor;
  private final NodeQueueLoadMonitor monitor;
  private final Runnable ranking;

  Opportunism(RMContext context) throws ReflectiveOperationException {
    super(context, context.getScheduler());
    conf = context.getYarnConfiguration();
    rankingInterval = conf.getLong(YarnConfiguration.NM_CONTAINER_QUEUING_SORTING_NODES_INTERVAL_MS,
        YarnConfiguration.DEFAULT_NM_CONTAINER_QUEUING_SORTING_NODES_INTERVAL_MS);
    monitor = (NodeQueueLoadMonitor) read(OpportunisticContainerAllocatorAMService.class, "nodeMonitor", this);
    monitor.stop();
    ranking = (Runnable) read(NodeQueueLoadMonitor.class, "computeTask", monitor);
    List<ApplicationMasterServiceProcessor> processors = getProcessorList(conf);
    processor = processors.get(processors.size() - 1);
    // Guaranteed requests go to the scheduler in calls of their own, so the next in the chain has nothing to do.
    Class<?>[] next = {ApplicationMasterServiceProcessor.class};
    processor.init(context, (ApplicationMasterServiceProcessor) Proxy.newProxyInstance(getClass().getClassLoader(), next, (a, b, c) -> null));
    Pinned.placed = 0;
  }

  @Override
  public Configuration getConfig() {
    return conf;
  }

  void rankNodes() {
    ranking.run();
  }

  ContainerQueuingLimit limit() {
    return monitor.getThresholdCalculator().createContainerQueuingLimit();
  }

  /** One heartbeat's asks. Only an attempt's first registration has any effect. */
  List<Container> place(ApplicationAttemptId attempt, List<ResourceRequest> asks, List<String> blacklist) throws Exception {
    processor.registerApplicationMaster(attempt, null, null);
    AllocateResponse response = Records.newRecord(AllocateResponse.class);
    processor.allocate(attempt, AllocateRequest.newBuilder().askList(asks)
        .resourceBlacklistRequest(ResourceBlacklistRequest.newInstance(blacklist, List.of())).build(), response);
    return response.getAllocatedContainers();
  }

  static Object read(Class<?> owner, String name, Object from) throws ReflectiveOperationException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(from);
  }
}
