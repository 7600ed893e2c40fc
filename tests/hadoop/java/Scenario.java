package headroom;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.util.VersionInfo;
import org.apache.hadoop.yarn.api.records.Resource;

/** The core of the scenario format (docs/scenario-format.md). It trusts its input. */
record Scenario(long duration, Map<String, String> properties, Map<String, Boolean> exclusiveLabels,
    List<Node> nodes, List<App> apps, List<Event> events, boolean executorCanPause) {
  static final long NEVER = Long.MAX_VALUE / 2;

  /** Hadoop's {@code Resource} cannot be made until Hadoop knows which resources there are. */
  record Size(long memory, int vcores, Map<String, String> custom) {
    Resource resource() {
      Resource resource = Resource.newInstance(memory, vcores);
      custom.forEach((name, amount) -> resource.setResourceValue(name, Long.parseLong(amount)));
      return resource;
    }
  }

  record Node(String name, String rack, Size size, String label, Map<String, String> attributes, boolean joinsLater) {}

  /** {@code am} is null for an unmanaged ApplicationMaster. */
  record App(String name, String queue, String user, long submit, int priority, long lifetime, Size am,
      String kind, double slowStart, boolean handsBack, List<String> blacklist, List<Tasks> tasks) {}

  record Tasks(int count, Size size, long duration, int priority, int stage, List<String> hosts,
      List<String> racks, boolean relaxLocality, String label, List<String> constraints,
      boolean opportunistic, long promoteAfter, long notBefore) {}

  record Event(long at, String killApp, String removeNode, List<Node> addNodes, Map<String, String> set) {}

  private static final String SCHEDULER = "yarn.scheduler.capacity.";
  private static final String PREEMPTION = "yarn.resourcemanager.monitor.capacity.preemption.";
  private static final Pattern QUANTITY = Pattern.compile("([\\d.]+) ?([a-zA-Z]+)");
  private static final Map<String, Long> UNITS =
      Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "MB", 1L, "GB", 1024L, "TB", 1L << 20);

  static Scenario read(Path file) throws IOException {
    JsonNode root = new TomlMapper().readTree(file.toFile());
    if (!VersionInfo.getVersion().startsWith(root.path("release").asText("")) || root.has("vendor")) {
      throw new IllegalArgumentException("this is Hadoop " + VersionInfo.getVersion() + ", with its own defaults");
    }
    Map<String, String> properties = properties(root);
    Map<String, Set<String>> children = new LinkedHashMap<>();
    root.path("queues").fieldNames().forEachRemaining(path -> {
      int dot = path.lastIndexOf('.');
      if (dot > 0) {
        children.computeIfAbsent(path.substring(0, dot), p -> new LinkedHashSet<>()).add(path.substring(dot + 1));
      }
    });
    children.forEach((parent, names) -> properties.putIfAbsent(SCHEDULER + parent + ".queues", String.join(",", names)));

    List<Node> nodes = new ArrayList<>();
    root.path("nodes").forEach(group -> addNodes(group, false, nodes));
    List<JsonNode> written = new ArrayList<>();
    root.path("events").forEach(written::add);
    written.sort(Comparator.comparingLong(e -> quantity(e.path("at"), 0)));
    List<Event> events = new ArrayList<>();
    for (JsonNode e : written) {
      events.add(new Event(quantity(e.path("at"), 0), e.path("kill-app").asText(null), e.path("remove-node").asText(null),
          e.has("add-node") ? addNodes(e.path("add-node"), true, nodes) : null, properties(e.path("set"))));
    }

    Map<String, Boolean> labels = new LinkedHashMap<>();
    Set<String> resources = new LinkedHashSet<>();
    for (Node node : nodes) {
      resources.addAll(node.size().custom().keySet());
      if (!node.label().isEmpty()) {
        labels.put(node.label(), root.path("labels").path(node.label()).path("exclusive").asBoolean(true));
        properties.putIfAbsent("yarn.node-labels.enabled", "true");
      }
    }
    if (!resources.isEmpty()) {
      properties.putIfAbsent("yarn.resource-types", String.join(",", resources));
    }

    List<App> apps = new ArrayList<>();
    for (JsonNode app : root.path("apps")) {
      List<Tasks> groups = new ArrayList<>();
      for (JsonNode t : app.path("tasks")) {
        groups.add(new Tasks(t.path("count").asInt(1), size(t, 1024, 1), quantity(t.path("duration"), NEVER),
            t.path("priority").asInt(1), t.path("stage").asInt(1), strings(t.path("hosts")), strings(t.path("racks")),
            t.path("relax-locality").asBoolean(true), t.path("label").asText(null), terms(t.path("constraints")),
            t.path("execution").asText().equalsIgnoreCase("opportunistic"), quantity(t.path("promote-after"), NEVER),
            quantity(t.path("not-before"), 0)));
      }
      if (!terms(app.path("groups")).isEmpty()) {
        // Of two entries for one user, the later counts.
        String entry = app.path("user").asText("user") + "=" + String.join(",", terms(app.path("groups"))) + ";";
        properties.merge("hadoop.user.group.static.mapping.overrides", entry, (later, earlier) -> earlier + later);
      }
      JsonNode am = app.path("am");
      apps.add(new App(app.path("name").asText(), app.path("queue").asText("default"), app.path("user").asText("user"),
          quantity(app.path("submit"), 0), app.path("priority").asInt(0), quantity(app.path("lifetime"), 0),
          am.isBoolean() && !am.asBoolean() ? null : size(am, 1024, 1), app.path("kind").asText("stages"),
          app.path("slow-start").asDouble(0.05), app.path("hands-back").asBoolean(false), strings(app.path("blacklist")), groups));
    }

    return new Scenario(quantity(root.path("duration"), 3_600_000), properties, labels, nodes, apps, events,
        root.path("policy").path("executor").asText().equalsIgnoreCase("pausing"));
  }

  /** Each table is a prefix of Hadoop property names. */
  private static Map<String, String> properties(JsonNode tables) {
    Map<String, String> out = new LinkedHashMap<>();
    flatten("", tables.path("hadoop"), out);
    flatten(SCHEDULER, tables.path("scheduler"), out);
    flatten(PREEMPTION, tables.path("preemption"), out);
    flatten(SCHEDULER, tables.path("queues"), out);
    String enabled = out.remove(PREEMPTION + "enabled");
    if (enabled != null) {
      out.put("yarn.resourcemanager.scheduler.monitor.enable", enabled);
    }
    return out;
  }

  private static void flatten(String prefix, JsonNode table, Map<String, String> out) {
    table.fields().forEachRemaining(field -> {
      JsonNode value = field.getValue();
      if (value.isObject()) {
        flatten(prefix + field.getKey() + ".", value, out);
      } else {
        String text = value.isNumber() ? value.decimalValue().toPlainString() : value.asText();
        out.put(prefix + field.getKey(), value.isArray() ? String.join(",", strings(value)) : text);
      }
    });
  }

  private static List<Node> addNodes(JsonNode group, boolean later, List<Node> nodes) {
    int first = nodes.size();
    for (int i = 0; i < group.path("count").asInt(1); i++) {
      nodes.add(new Node("n" + (nodes.size() + 1), group.path("rack").asText("r1"), size(group, 8192, 8),
          group.path("label").asText(""), pairs(group.path("attributes")), later));
    }
    return List.copyOf(nodes.subList(first, nodes.size()));
  }

  private static Size size(JsonNode table, long memory, int vcores) {
    return new Size(quantity(table.path("memory"), memory), table.path("vcores").asInt(vcores), pairs(table.path("resources")));
  }

  /** A table, an array or one string with commas, as a list of {@code name=value}. */
  private static List<String> terms(JsonNode value) {
    List<String> out = value.isTextual() ? new ArrayList<>(List.of(value.asText().split(","))) : new ArrayList<>();
    value.fields().forEachRemaining(field -> out.add(field.getKey() + "=" + field.getValue().asText()));
    out.addAll(value.isArray() ? strings(value) : List.of());
    return out.stream().map(term -> term.replace(" ", "")).toList();
  }

  private static Map<String, String> pairs(JsonNode value) {
    Map<String, String> out = new LinkedHashMap<>();
    terms(value).forEach(term -> out.put(term.split("=")[0], term.split("=")[1]));
    return out;
  }

  private static long quantity(JsonNode value, long absent) {
    if (value.isMissingNode() || value.isNumber()) {
      return value.asLong(absent);
    }
    if (!QUANTITY.matcher(value.asText()).replaceAll("").isBlank()) {
      throw new IllegalArgumentException("not a number and a unit: " + value);
    }
    long total = 0;
    for (Matcher part = QUANTITY.matcher(value.asText()); part.find();) {
      total += new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(UNITS.get(part.group(2)))).longValueExact();
    }
    return total;
  }

  private static List<String> strings(JsonNode array) {
    List<String> out = new ArrayList<>();
    array.forEach(item -> out.add(item.asText()));
    return out;
  }
}
