package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.FreePort;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A JobManager and TaskManagers as child processes on 127.0.0.1. They have none of Tidemark's
 * classes.
 */
final class LocalFlink implements AutoCloseable {
  private static final Path BUILT =
      Path.of("..", "flink-runner", "target").toAbsolutePath().normalize();
  static final String JOB_JAR = BUILT.resolve("tidemark-flink-job.jar").toString();
  static final String LIBRARIES = BUILT.resolve("lib") + File.separator + "*";

  private final Path folder;
  private final int port = FreePort.find();
  private final List<Process> processes = new ArrayList<>();
  private final Map<String, Process> taskManagers = new HashMap<>();

  LocalFlink(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    Files.writeString(
        folder.resolve("config.yaml"),
        """
        rest.address: 127.0.0.1
        rest.bind-address: 127.0.0.1
        rest.port: %d
        jobmanager.rpc.address: 127.0.0.1
        jobmanager.bind-host: 127.0.0.1
        jobmanager.rpc.port: %d
        taskmanager.bind-host: 127.0.0.1
        taskmanager.host: 127.0.0.1
        taskmanager.numberOfTaskSlots: 1
        taskmanager.cpu.cores: 1.0
        taskmanager.memory.task.heap.size: 256m
        taskmanager.memory.task.off-heap.size: 32m
        taskmanager.memory.framework.heap.size: 128m
        taskmanager.memory.framework.off-heap.size: 128m
        taskmanager.memory.managed.size: 16m
        taskmanager.memory.network.min: 32m
        taskmanager.memory.network.max: 32m
        taskmanager.memory.jvm-metaspace.size: 256m
        taskmanager.memory.jvm-overhead.min: 192m
        taskmanager.memory.jvm-overhead.max: 192m
        heartbeat.interval: 1s
        heartbeat.timeout: 20s
        io.tmp.dirs: %s
        """
            .formatted(port, FreePort.find(), folder));
    start(
        "jobmanager",
        "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint",
        "--configDir",
        folder.toString());
  }

  private Process start(String name, String... mainAndArguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-cp",
                LIBRARIES));
    command.addAll(List.of(mainAndArguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(name + ".log").toFile());
    builder.environment().put("FLINK_CONF_DIR", folder.toString());
    Process process = builder.start();
    processes.add(process);
    return process;
  }

  void addTaskManager(String name) throws IOException {
    taskManagers.put(
        name,
        start(
            name,
            "org.apache.flink.runtime.taskexecutor.TaskManagerRunner",
            "--configDir",
            folder.toString()));
  }

  void kill(String taskManager) throws InterruptedException {
    taskManagers.get(taskManager).destroyForcibly().waitFor();
  }

  /** Runs Flink's own command line, and returns what it printed. */
  String flink(String arguments) throws IOException, InterruptedException {
    int status =
        start("client", ("org.apache.flink.client.cli.CliFrontend " + arguments).split(" ", -1))
            .waitFor();
    String printed = Files.readString(folder.resolve("client.log"));
    assertThat(status).as(printed).isZero();
    return printed;
  }

  String address() {
    return "flink://127.0.0.1:" + port;
  }

  /** Missing until the cluster answers. */
  JsonNode get(String path) throws InterruptedException {
    Thread.sleep(100);
    try (InputStream answer = URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
      return new JsonMapper().readTree(answer);
    } catch (IOException notYet) {
      return new JsonMapper().missingNode();
    }
  }

  void awaitSlots(int slots) throws InterruptedException {
    while (get("/overview").path("slots-total").asInt(0) < slots) {
      assertThat(processes.get(0).isAlive()).as("the JobManager lives").isTrue();
    }
  }

  @Override
  public void close() {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
  }
}
