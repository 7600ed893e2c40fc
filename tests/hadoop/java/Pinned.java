package headroom;

import java.util.LinkedHashSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Token;
import org.apache.hadoop.yarn.security.ContainerTokenIdentifier;

/** What {@link Pin} puts in place of chance and of timers. */
public final class Pinned {
  /** How many opportunistic containers this run has placed. */
  static long placed;

  /** Where the search among the least loaded nodes starts: they take turns. */
  public static int nextInt(Random unused, int bound) {
    return (int) (placed % bound);
  }

  /** A timer that never fires. The run calls the sorter itself. */
  public static ScheduledFuture<?> scheduleAtFixedRate(ScheduledExecutorService timer, Runnable task, long delay, long period, TimeUnit unit) {
    ScheduledFuture<?> never = timer.schedule(task, 1, TimeUnit.DAYS);
    timer.shutdownNow();
    return never;
  }

  public static Set<String> sorted(Set<String> labels) {
    return new TreeSet<>(labels);
  }

  public static <T> Set<T> newKeySet() {
    return new LinkedHashSet<>();
  }

  /** Hadoop's would look the node's name up in DNS. */
  public static Token newContainerToken(NodeId node, byte[] password, ContainerTokenIdentifier identifier) {
    placed++;
    return null;
  }
}
