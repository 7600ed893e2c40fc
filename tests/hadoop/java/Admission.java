package headroom;

import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Groups;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ApplicationTimeoutType;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.RMAppManager;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.NullRMStateStore;
import org.apache.hadoop.yarn.server.resourcemanager.RMContextImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppEventType;
import org.apache.hadoop.yarn.server.security.ApplicationACLsManager;

/** The real RMAppManager and RMAppImpl, from a submission until the scheduler hears of it: mappings, ACLs and lifetimes. */
final class Admission {
  final Lifetimes lifetimes;

  private final RMContext context;
  private final RMAppManager manager;

  /** Hadoop keeps users' groups in statics, which must be replaced before anything reads them. */
  static void loadGroups(Configuration conf) throws ReflectiveOperationException {
    UserGroupInformation.isSecurityEnabled();
    var groups = UserGroupInformation.class.getDeclaredField("groups");
    groups.setAccessible(true);
    groups.set(null, Groups.getUserToGroupsMappingServiceWithLoadedConfiguration(conf));
  }

  Admission(RMContextImpl context, Configuration conf) {
    this.context = context;
    context.setStateStore(new NullRMStateStore() {
      @Override public void storeNewApplication(RMApp app) {}
    });
    lifetimes = new Lifetimes(context, conf);
    context.setRMAppLifetimeMonitor(lifetimes);
    manager = new RMAppManager(context, context.getScheduler(), null, new ApplicationACLsManager(conf), conf);
  }

  /** Leaves the event for the scheduler with the dispatcher. */
  RMApp submit(ApplicationSubmissionContext submission, Scenario.App spec) throws YarnException {
    submission.setAMContainerSpec(ContainerLaunchContext.newInstance(null, Map.of(), List.of(), null, null, Map.of()));
    if (spec.lifetime() > 0) {
      submission.setApplicationTimeouts(Map.of(ApplicationTimeoutType.LIFETIME, (spec.lifetime() + 999) / 1000));
    }
    try {
      var submit = RMAppManager.class.getDeclaredMethod("submitApplication", ApplicationSubmissionContext.class, long.class, String.class);
      submit.setAccessible(true);
      submit.invoke(manager, submission, VirtualClock.now(), spec.user());
    } catch (InvocationTargetException failure) {
      if (failure.getCause() instanceof YarnException refusal) throw refusal;
      // Hadoop 3.3 looks for the primary group of a user who has none, and the client's call fails.
      if (failure.getCause() instanceof IndexOutOfBoundsException refusal) throw new YarnException(refusal);
      throw new IllegalStateException(failure.getCause());
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(failure);
    }
    RMApp app = context.getRMApps().get(submission.getApplicationId());
    app.handle(new RMAppEvent(app.getApplicationId(), RMAppEventType.START));
    app.handle(new RMAppEvent(app.getApplicationId(), RMAppEventType.APP_NEW_SAVED));
    return app;
  }
}
