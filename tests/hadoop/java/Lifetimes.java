package headroom;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationTimeoutType;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.monitor.RMAppLifetimeMonitor;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.monitor.RMAppToMonitor;
import org.apache.hadoop.yarn.util.AbstractLivelinessMonitor;

/** The real monitor of lifetimes. Its thread's loop is run here, one pass at a time. */
final class Lifetimes extends RMAppLifetimeMonitor {
  long interval;

  private final List<ApplicationId> expired = new ArrayList<>();
  private int watched;

  Lifetimes(RMContext context, Configuration conf) {
    super(context);
    init(conf);
  }

  /** The apps that it would kill now, by number. Some may have ended already. */
  List<ApplicationId> check() throws ReflectiveOperationException {
    expired.clear();
    if (watched > 0) {
      var loop = Class.forName(AbstractLivelinessMonitor.class.getName() + "$PingChecker").getDeclaredConstructor(AbstractLivelinessMonitor.class);
      loop.setAccessible(true);
      ((Runnable) loop.newInstance(this)).run();
    }
    Collections.sort(expired);
    return expired;
  }

  @Override
  public void registerApp(ApplicationId app, ApplicationTimeoutType type, long deadline) {
    watched++;
    super.registerApp(app, type, deadline);
  }

  @Override
  protected void setMonitorInterval(long interval) {
    this.interval = interval;
  }

  /** Called in each pass. The interrupt ends the loop when it next goes to sleep. */
  @Override
  protected long getExpireInterval(RMAppToMonitor app) {
    Thread.currentThread().interrupt();
    return super.getExpireInterval(app);
  }

  @Override
  protected synchronized void expire(RMAppToMonitor app) {
    watched--;
    expired.add(app.getApplicationId());
  }
}
