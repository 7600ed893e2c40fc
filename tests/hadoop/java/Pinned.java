package headroom;

import java.util.LinkedHashSet;
import java.util.Random;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Token;
import org.apache.hadoop.yarn.security.ContainerTokenIdentifier;

/** What {@link Pin} puts in place of chance in the placement of opportunistic containers. */
public final class Pinned {
  /** How many opportunistic containers this run has placed. */
  static long placed;

  /** Where the search among the least loaded nodes starts: they take turns. */
  public static int nextInt(Random unused, int bound) {
    return (int) (placed % bound);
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
