package dev.tidemark.examples;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.Aggregate;
import dev.tidemark.engine.Pipeline;
import dev.tidemark.job.Windows;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** Windows over an event class of your own, with an aggregate of your own. */
public final class PipelineExample {
  private PipelineExample() {}

  record Click(long millis, String page, String user) {}

  public static void main(String[] args) {
    Aggregate<Click, Integer> visitors =
        Aggregate.of(
            HashSet<String>::new,
            (users, click) -> users.add(click.user()),
            Set::addAll,
            Set::size);
    Pipeline<Click> pipeline =
        Pipeline.builder(Click::millis)
            .watermarks(WatermarkStrategy.bounded(Duration.ofSeconds(5)))
            .window(Windows.tumbling(Duration.ofMinutes(1)))
            .keyBy(Click::page)
            .onSetAside(System.out::println)
            .aggregate(visitors, System.out::println);

    pipeline.accept(new Click(10_000, "/home", "u1"));
    pipeline.accept(new Click(62_000, "/home", "u1"));
    pipeline.accept(new Click(59_000, "/home", "u2"));
    pipeline.accept(new Click(70_000, "/docs", "u2"));
    pipeline.accept(new Click(30_000, "/home", "u3"));
    System.out.println(pipeline.finish());
  }
}
