package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cli.run.RunCommand;
import dev.tidemark.cli.terminal.StopSignal;
import dev.tidemark.cli.terminal.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.Model.CommandSpec;

/** How {@code --job} goes together with the other options. */
class JobOptionTest {
  private static final String GRAPH =
      """
      inputs:
        orders: {from: orders.csv, time: t, time-format: epoch-s, delay: 2s}
      stages:
        once: {dedup: id, within: 5s}
        tens: {window: tumbling:10s}
      """;

  @TempDir Path folder;

  @BeforeEach
  void writeInput() throws IOException {
    Files.writeString(
        folder.resolve("orders.csv"),
        "t,id,shop,amount\n1,a,x,10\n3,b,=y,20\n12,c,x,5\n2,d,x,1\nbad,e,x,1\n13,c,x,5\n");
  }

  private Call run(String job, String options) throws IOException {
    Files.writeString(folder.resolve("job.yaml"), job);
    return Call.of(folder, "", ("run --job ~/job.yaml " + options).strip());
  }

  @Test
  void oneUnreadableInputFailsTheJob() throws IOException {
    Files.writeString(folder.resolve("payments.csv"), "t,id\nsoon,a\nnever,b\n");

    Call call =
        run(
            """
            inputs:
              orders: {from: orders.csv, time: t, time-format: epoch-s, delay: 2s}
              payments: {from: payments.csv, time: t, time-format: epoch-s, delay: 2s}
            stages:
              paid: {left-join: [orders, payments], key: id, between: [0, 10s], columns: [id]}
            """,
            "");

    assertThat(call.status()).isEqualTo(1);
    assertThat(call.err()).contains("no row of input 'payments' could be read");
  }

  @Test
  void aMessageNamesASettingAsTheUserGaveIt() throws IOException {
    String job =
        "input: orders.csv\ntime: t\ntime-format: epoch-s\nwindow: tumbling:1m\ndelay: 0\n";
    assertThat(run(job + "strict: true\n", "").err())
        .contains("give time-format; mend the row, or leave out strict to");
    assertThat(run(job, "--strict").err())
        .contains("give time-format; mend the row, or leave out --strict to");
    run(job, "--side-output ~/aside.csv");
    assertThat(folder.resolve("aside.csv"))
        .content()
        .contains("for another form, give time-format");
  }

  @Test
  void aFileOfPlainOptionsIsTheSameAsGivingThem() throws IOException {
    String job =
        "\uFEFFinput: orders.csv\r\ntime: t\r\ntime-format: epoch-s\r\nkey: [shop, id]\r\nwindow: tumbling:10s\r\ndelay: 2s\r\nstrict: no\r\nraw-text: true\r\n";
    String options =
        "run ~/orders.csv --time t --time-format epoch-s --key shop,id --window tumbling:10s --raw-text --delay ";

    assertThat(withKeys(run(job, ""))).isEqualTo(withKeys(Call.of(folder, "", options + "2s")));
    assertThat(run(job, "--delay 1m"))
        .isEqualTo(withKeys(Call.of(folder, "", options + "1m")))
        .isNotEqualTo(run(job, ""));
  }

  /** With settings spelled as keys, and without the command that repairs the loss. */
  private static Call withKeys(Call call) {
    return new Call(
        call.status(),
        call.out(),
        call.err().replace("--", "").replaceFirst("  tidemark run .*", ""));
  }

  @Test
  void everyOptionOfRunIsAKeyOfAJobFile() throws IOException {
    Terminal unused =
        new Terminal(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            OutputStream.nullOutputStream(),
            false,
            false);
    List<String> options =
        CommandSpec.forAnnotatedObject(new RunCommand(unused, new StopSignal())).options().stream()
            .map(option -> option.longestName().substring(2))
            .filter(key -> !key.equals("job") && !key.equals("sql"))
            .toList();

    assertThat(run("unknown: 1\n", "").err())
        .endsWith("The keys are input, inputs, stages, " + String.join(", ", options) + "\n");
  }

  @Test
  void aJobWithStagesEndsWithALineForEach() throws IOException {
    Call call = run(GRAPH, "--summary ~/summary.json");

    assertThat(call.err())
        .contains("Read 6 rows: 3 counted in 2 results, 1 duplicate (16.7%), 1 late")
        .containsPattern("once +dedup +5 +3 +1");
    assertThat(Call.json(folder.resolve("summary.json")).get("duplicate").asInt()).isEqualTo(1);
    assertThat(Call.json(folder.resolve("summary.json")).get("stages").values())
        .map(stage -> stage.get("name").asString() + " " + stage.get("late"))
        .containsExactly("orders 1", "once 1", "tens 0");
  }

  @Test
  void aMistakeInTheFileIsAWrongCall() throws IOException {
    Call call = run(GRAPH.replace("2s", "2"), "");

    assertThat(call.err()).contains("line 2: delay: ");
    assertThat(call.status()).isEqualTo(2);
  }

  @Test
  void anOptionThatCouldMeanAnyStageIsRefused() throws IOException {
    assertThat(run(GRAPH, "--delay 1s").err()).contains("--delay would not say which is meant");
  }
}
