package headroom;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.function.Consumer;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.records.ContainerQueuingLimit;

/** Plays a script (README.md, "Node scripts") on one {@link NodeManager}. It trusts its input. */
final class NodeScript {
  private static final String DECISION = "  -> ";
  private static final ApplicationAttemptId APP = ApplicationAttemptId.newInstance(ApplicationId.newInstance(0, 1), 1);

  private final Map<String, NodeManager.Tenant> tenants = new HashMap<>();
  private final StringBuilder out = new StringBuilder();
  private NodeManager node;

  /** The script, with the decisions that each command causes below it. */
  static String play(Path file) throws IOException {
    NodeScript script = new NodeScript();
    for (String line : Files.readAllLines(file)) {
      if (line.startsWith(DECISION)) continue;
      script.out.append(line).append('\n');
      if (!line.isBlank() && !line.startsWith("#")) script.command(line.trim().split("\\s+"));
    }
    return script.out.toString();
  }

  private void command(String[] words) {
    switch (words[0]) {
      case "node" -> {
        YarnConfiguration conf = new YarnConfiguration();
        for (String word : List.of(words).subList(3, words.length)) {
          String[] pair = word.split("=", 2);
          conf.set(YarnConfiguration.NM_PREFIX + pair[0], pair[1]);
        }
        node = new NodeManager(conf, size(words[1], words[2]));
      }
      case "guaranteed", "opportunistic" -> {
        if (tenants.containsKey(words[1])) return;
        tenants.put(words[1], node.new Tenant(ContainerId.newContainerId(APP, tenants.size() + 1),
            size(words[2], words[3]), ExecutionType.valueOf(words[0].toUpperCase(Locale.ROOT)),
            order -> out.append(DECISION + order.name().toLowerCase(Locale.ROOT) + " " + words[1] + "\n")));
        with(words[1], NodeManager.Tenant::arrive);
      }
      case "exit" -> with(words[1], NodeManager.Tenant::exit);
      case "paused" -> with(words[1], NodeManager.Tenant::paused);
      case "promote" -> with(words[1], NodeManager.Tenant::promote);
      case "limit" -> {
        ContainerQueuingLimit limit = ContainerQueuingLimit.newInstance();
        limit.setMaxQueueLength(Integer.parseInt(words[1]));
        node.limit(limit);
      }
      default -> throw new IllegalArgumentException("unknown command: " + words[0]);
    }
  }

  private void with(String name, Consumer<NodeManager.Tenant> action) {
    Optional.ofNullable(tenants.get(name)).ifPresent(action);
  }

  private static Resource size(String memory, String vcores) {
    return Resource.newInstance(Long.parseLong(memory), Integer.parseInt(vcores));
  }
}
