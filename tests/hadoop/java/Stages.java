package headroom;

import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Which tasks an app wants now. {@code early} is the stage of a MapReduce app's reduces, or null. */
record Stages(Scenario.App app, List<TaskGroup> groups, int current, Integer early) {
  /** Null once every task has finished. */
  static Stages of(Scenario.App app, List<TaskGroup> groups) {
    int current = Integer.MAX_VALUE;
    Integer early = null;
    for (TaskGroup group : groups) {
      if (group.finished() < group.spec.count()) {
        current = Math.min(current, group.spec.stage());
      }
    }
    for (TaskGroup group : app.kind().equals("mapreduce") ? groups : List.<TaskGroup>of()) {
      int stage = group.spec.stage();
      if (group.finished() < group.spec.count() && stage > current && (early == null || stage < early)) {
        early = stage;
      }
    }
    return current == Integer.MAX_VALUE ? null : new Stages(app, groups, current, early);
  }

  int wanted(TaskGroup group) {
    if (group.spec.stage() == current) {
      return group.spec.count() - group.finished();
    }
    if (!isEarly(group) || mapsAreStalled()) {
      return 0;
    }
    long maps = maps().stream().mapToLong(map -> map.spec.count()).sum();
    long done = maps().stream().mapToLong(TaskGroup::finished).sum();
    return done < app.slowStart() * maps ? 0 : (int) ((group.spec.count() * done + maps - 1) / maps);
  }

  OptionalInt groupToShed() {
    return early == null || !mapsAreStalled() ? OptionalInt.empty()
        : IntStream.range(0, groups.size()).filter(i -> isEarly(groups.get(i)) && groups.get(i).running > 0).max();
  }

  private boolean isEarly(TaskGroup group) {
    return early != null && group.spec.stage() == early;
  }

  private boolean mapsAreStalled() {
    return maps().stream().allMatch(map -> map.running == 0);
  }

  private List<TaskGroup> maps() {
    return groups.stream().filter(group -> group.spec.stage() == current).toList();
  }
}
