package dev.tidemark.bench;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Times {@code ./tidemark} and its peers as whole processes, and checks that they agree. */
public final class ProcessBenchmark {
  private interface Benchmark {
    void run() throws Exception;
  }

  private ProcessBenchmark() {}

  /** Run from the project's root. Takes the names of races, or {@code all}. */
  public static void main(String[] args) throws Exception {
    Map<String, Benchmark> races = races();
    List<String> names = args.length == 0 ? List.of("standard") : List.of(args);
    if (names.contains("all")) {
      names = List.copyOf(races.keySet());
    }
    if (!races.keySet().containsAll(names)) {
      System.err.println("error: the races are " + String.join(", ", races.keySet()) + " and all");
      System.exit(2);
    }
    Files.createDirectories(Settings.WORK);
    boolean failed = false;
    for (String name : names) {
      try {
        requireNonNull(races.get(name)).run();
      } catch (IllegalStateException e) {
        System.err.println("error: " + name + ": " + e.getMessage());
        failed = true;
      }
    }
    System.exit(failed ? 1 : 0);
  }

  private static Map<String, Benchmark> races() {
    Map<String, Benchmark> races = new LinkedHashMap<>();
    races.put("standard", WindowRaces::standard);
    races.put("long", WindowRaces::tenTimesLonger);
    races.put("files", WindowRaces::files);
    races.put("parquet", WindowRaces::parquet);
    races.put("variants", WindowRaces::variants);
    races.put("sliding", WindowRaces::sliding);
    races.put("hot-key", JoinRaces::hotKey);
    races.put("shapes", WindowRaces::shapes);
    races.put("per-key", WindowRaces::perKey);
    races.put("join", JoinRaces::distinctKeys);
    races.put("sql", SqlRaces::run);
    races.put("start", StartRace::run);
    races.put("checkpoints", WindowRaces::checkpoints);
    races.put("kafka", TopicRace::run);
    races.put("avro", AvroTopicRace::run);
    races.put("flink", WindowRaces::onFlink);
    races.put("flink-state", FlinkState::measure);
    races.put("load", LoadRace::run);
    races.put("table", TableRace::run);
    return races;
  }
}
