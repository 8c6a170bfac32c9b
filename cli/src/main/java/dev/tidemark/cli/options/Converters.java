package dev.tidemark.cli.options;

import dev.tidemark.advisor.engines.PeerEngine;
import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Zones;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.internal.checkpoint.CheckpointInterval;
import dev.tidemark.formats.number.DecimalMark;
import dev.tidemark.formats.output.OutputFormat;
import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.records.LinePattern;
import dev.tidemark.formats.records.Quoting;
import dev.tidemark.formats.staged.TimePartitioning;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.runtime.internal.config.Budget;
import dev.tidemark.runtime.internal.config.InputConfig;
import dev.tidemark.runtime.internal.config.RunnerChoice;
import dev.tidemark.runtime.internal.connect.Target;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.Year;
import java.time.ZoneId;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** Lets options have the product's own types, read by those types' own parsers. */
public final class Converters {
  private Converters() {}

  public static void registerAll(CommandLine commands) {
    register(commands, Duration.class, Durations::parse);
    register(commands, CheckpointInterval.class, CheckpointInterval::parse);
    register(commands, Target.class, Target::parse);
    register(commands, RunnerChoice.class, RunnerChoice::parse);
    register(commands, Budget.class, Budget::parse);
    register(commands, PeerEngine.class, PeerEngine::parse);

    register(commands, WatermarkStrategy.class, WatermarkStrategy::parse);
    register(commands, AggregateSpec.class, AggregateSpec::parse);
    register(commands, TimeFormat.class, TimeFormat::parse);
    register(commands, Year.class, TimeFormat::parseYear);
    register(commands, Format.class, Format::parse);
    register(commands, LinePattern.class, LinePattern::parse);
    register(commands, Quoting.Mark.class, Quoting.Mark::parse);
    register(commands, DecimalMark.class, DecimalMark::parse);
    register(commands, OutputFormat.class, OutputFormat::parse);
    register(commands, TimePartitioning.Unit.class, TimePartitioning.Unit::parse);
    register(commands, ZoneId.class, Zones::parse);
    register(commands, Charset.class, InputConfig::parseCharset);
    register(commands, Character.class, InputConfig::parseSeparator);
  }

  private static <T> void register(
      CommandLine commands, Class<T> type, Function<String, T> parser) {
    commands.registerConverter(
        type,
        text -> {
          try {
            return parser.apply(text);
          } catch (IllegalArgumentException | UsageException e) {
            throw new TypeConversionException(Texts.messageOf(e));
          }
        });
  }
}
