package dev.tidemark.runtime.internal.script;

import dev.tidemark.engine.internal.checkpoint.CheckpointInterval;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.runtime.internal.config.RunConfig;
import dev.tidemark.runtime.internal.config.WindowConfig;
import dev.tidemark.runtime.internal.jobfile.ConfigKeys;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a script's {@code SET} statements ask of its inputs.
 *
 * @param idleTimeout for live tables that have none of their own
 * @param runtimeMode {@code streaming}, {@code batch} or {@code automatic}
 */
record ScriptSettings(@Nullable Duration idleTimeout, String runtimeMode) {
  private static final String RUNTIME_MODE = "execution.runtime-mode";
  private static final String INTERVAL = "execution.checkpointing.interval";

  /** None of these changes a result. */
  private static final String[] TUNING = {
    "classloader.*",
    "cluster.*",
    "env.*",
    "execution.attached",
    "execution.batch*",
    "execution.buffer-timeout*",
    "execution.checkpointing.*",
    "execution.target",
    "heartbeat.*",
    "high-availability*",
    "jobmanager.*",
    "kubernetes.*",
    "metrics.*",
    "parallelism.default",
    "pipeline.*",
    "rest.*",
    "restart-strategy*",
    "sql-client.*",
    "state.*",
    "table.display.*",
    "table.dml-sync",
    "table.dynamic-table-options.enabled",
    "table.exec.async*",
    "table.exec.deduplicate.*",
    "table.exec.disabled-operators",
    "table.exec.interval-join.min-cleanup-interval",
    "table.exec.mini-batch.*",
    "table.exec.operator-fusion-codegen.enabled",
    "table.exec.rank.topn-cache-size",
    "table.exec.resource.*",
    "table.exec.simplify-operator-name-enabled",
    "table.exec.sink.keyed-shuffle",
    "table.exec.sink.upsert-materialize",
    "table.exec.sort.*",
    "table.exec.spill-compression.*",
    "table.exec.uid.*",
    "table.generated-code.*",
    "table.optimizer.*",
    "table.plan.*",
    "taskmanager.*",
    "yarn.*"
  };

  /**
   * Also sets in the config what the settings say about the whole run.
   *
   * @param givenOptions those of the command line, like {@code --out}, which win
   */
  static ScriptSettings read(
      FlinkOptions settings, TableContext context, Set<String> givenOptions) {
    ConfigKeys keys = ConfigKeys.ofEveryJob(context.config()).firing(context.config().windows());
    keys.apply(OwnOptions.take(settings, keys.keysAfter(), context.folder()), givenOptions);
    readCheckpointing(settings, context.config().run());
    readEarlyFire(settings, context.config().windows());
    refuseOtherResults(settings);
    Duration idle =
        settings
            .parse("table.exec.source.idle-timeout", FlinkDurations::parse)
            .filter(timeout -> !timeout.isZero())
            .orElse(null);
    String mode =
        settings.choice(RUNTIME_MODE, "streaming", "batch", "automatic").orElse("streaming");
    settings.alsoKnown("table.", List.of("local-time-zone"));
    settings.onlyTuning(TUNING);
    settings.finish();
    return new ScriptSettings(idle, mode);
  }

  private static void readCheckpointing(FlinkOptions settings, RunConfig run) {
    String remedy = "no checkpoints are taken without " + Setting.CHECKPOINT + " FOLDER";
    Optional<Duration> interval =
        settings.parse(INTERVAL, FlinkDurations::parse).filter(time -> !time.isZero());
    if (interval.isPresent() && run.checkpoint == null) {
      settings.note(INTERVAL, remedy);
    } else if (interval.isPresent() && run.checkpointEvery == null) {
      run.checkpointEvery = CheckpointInterval.parse(interval.get().toMillis() + "ms");
    }
    for (String key : List.of("execution.checkpointing.dir", "state.checkpoints.dir")) {
      if (settings.take(key).isPresent()) {
        settings.note(key, run.checkpoint == null ? remedy : "checkpoints go to " + run.checkpoint);
      }
    }
    settings.refuse(
        "Flink's savepoints cannot be read; remove the setting, and resume with "
            + Setting.CHECKPOINT,
        "execution.savepoint.path",
        "execution.state-recovery.path");
    settings.onlyTuning("execution.savepoint*", "execution.state-recovery.*");
  }

  private static void readEarlyFire(FlinkOptions settings, WindowConfig windows) {
    String delay = "table.exec.emit.early-fire.delay";
    String enabled = "table.exec.emit.early-fire.enabled";
    Optional<Duration> every = settings.parse(delay, FlinkDurations::parse);
    if (settings.isOn(enabled) && windows.early == null) {
      windows.early =
          every
              .filter(time -> time.toMillis() > 0)
              .orElseThrow(
                  () ->
                      FlinkOptions.mistake(
                          settings.require(enabled, ""),
                          "early results need the time between them; set '"
                              + delay
                              + "' to 1 ms or more"));
    }
  }

  private static void refuseOtherResults(FlinkOptions settings) {
    String ttl = "table.exec.state.ttl";
    if (settings.parse(ttl, FlinkDurations::parse).filter(time -> !time.isZero()).isPresent()) {
      throw FlinkOptions.mistake(
          settings.require(ttl, ""),
          "state is freed by the watermark, and never by the clock; remove the setting");
    }
    String emitInterval = "pipeline.auto-watermark-interval";
    if (settings.parse(emitInterval, FlinkDurations::parse).isPresent()) {
      settings.note(emitInterval, "the watermark moves after every row");
    }
    settings.allowOnly("table.sql-dialect", "default");
    settings.allowOnly("table.exec.legacy-cast-behaviour", "DISABLED");
    settings.allowOnly("table.exec.sink.not-null-enforcer", "ERROR");
    settings.allowOnly("table.exec.sink.type-length-enforcer", "IGNORE");
    settings.allowOnly("table.exec.source.cdc-events-duplicate", "false");
    settings.refuse(
        "in SQL a window takes no rows after the watermark has passed its end; remove the setting",
        "table.exec.emit.*");
    settings.refuse(
        "jars come from the class path; remove the setting, and name them in TIDEMARK_CLASSPATH",
        "pipeline.jars",
        "pipeline.classpaths");
  }
}
