package headroom;

import java.util.OptionalLong;

/** What an ApplicationMaster knows of one group of its tasks. */
final class TaskGroup {
  final Scenario.Tasks spec;
  int waiting;
  int running;

  private int finished;
  private boolean underWay;
  /** For a pool: whether an executor has run out of work, the work done by the last beat, and who was at it then. */
  private boolean poolIsDone;
  private long worked;
  private long lastBeat;
  private int executors;

  TaskGroup(Scenario.Tasks spec) {
    this.spec = spec;
  }

  void restart() {
    waiting = running = executors = 0;
    worked = 0;
    underWay = false;
  }

  int finished() {
    return poolIsDone ? spec.count() - running : finished;
  }

  /** Returns how long the task will take, as far as is known. */
  long started() {
    waiting--;
    running++;
    return underWay ? spec.duration() : Scenario.NEVER;
  }

  void ended(boolean done, Scenario.App app) {
    running--;
    finished += done ? 1 : 0;
    poolIsDone |= done && app.kind().equals("pool");
  }

  /** When the running tasks will all end, if that has changed. Called at each beat of the group's stage. */
  OptionalLong newEnd(long now, Scenario.App app, int atWork) {
    if (spec.duration() == Scenario.NEVER || underWay) {
      return OptionalLong.empty();
    }
    if (!app.kind().equals("pool")) {
      underWay = true;
      return OptionalLong.of(now + spec.duration());
    }
    worked += executors * (now - lastBeat);
    lastBeat = now;
    executors = atWork;
    long left = Math.max(0, spec.count() * spec.duration() - worked);
    return OptionalLong.of(atWork == 0 ? Scenario.NEVER : now + (left + atWork - 1) / atWork);
  }
}
