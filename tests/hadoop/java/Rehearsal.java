package headroom;

import java.util.*;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeRemovedSchedulerEvent;

/**
 * A scenario's events on a Hadoop without apps. A change that even this refuses is a mistake, which the operator takes
 * out of the file. One that fails only because of what is running stays there, and the next refresh tries it again.
 */
final class Rehearsal {
  static Set<Scenario.Event> mistakes(Scenario scenario) throws Exception {
    Set<Scenario.Event> mistakes = Collections.newSetFromMap(new IdentityHashMap<>());
    // What the last refresh leaves in the file is never read.
    long left = scenario.events().stream().filter(Rehearsal::isRefresh).count() - 1;
    if (left <= 0) return mistakes;
    try (Hadoop hadoop = new Hadoop(scenario, container -> {}, container -> {})) {
      Map<String, RMNode> nodes = new HashMap<>();
      scenario.nodes().stream().filter(node -> !node.joinsLater()).forEach(node -> nodes.put(node.name(), hadoop.addNode(node, List.of())));
      for (Scenario.Event event : scenario.events().stream().sorted(Comparator.comparingLong(Scenario.Event::at)).toList()) {
        if (isRefresh(event)) {
          if (left-- > 0 && !hadoop.refreshQueues(event.set(), false)) mistakes.add(event);
        } else if (event.addNodes() != null) {
          event.addNodes().forEach(node -> nodes.put(node.name(), hadoop.addNode(node, List.of())));
        } else if (nodes.containsKey(event.removeNode())) {
          hadoop.scheduler.handle(new NodeRemovedSchedulerEvent(nodes.remove(event.removeNode())));
        }
      }
    }
    return mistakes;
  }

  private static boolean isRefresh(Scenario.Event event) {
    return event.killApp() == null && event.removeNode() == null && event.addNodes() == null;
  }
}
