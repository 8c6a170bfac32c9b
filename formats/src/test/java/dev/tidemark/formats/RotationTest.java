package dev.tidemark.formats;

import static dev.tidemark.formats.RotatingLog.append;
import static dev.tidemark.formats.RotatingLog.row;
import static dev.tidemark.formats.RotatingLog.rows;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.job.UsageException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A followed log gives each of its rows once, or says which are gone. */
@Timeout(120)
class RotationTest {
  private static final String HEADER = "time,k,v\n";

  @TempDir Path folder;
  private RotatingLog log;
  private LogFollower follower;

  @BeforeEach
  void createLog() throws IOException {
    log = new RotatingLog(folder);
  }

  @AfterEach
  void closeFollower() {
    if (follower != null) {
      follower.close();
    }
  }

  private LogFollower follow(String text) throws IOException {
    log.write(HEADER + text);
    follower = new LogFollower(log.path);
    return follower;
  }

  private static List<String> keys(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  private void assertHasAll(int rows) {
    assertThat(follower.catchUp().keys()).isEqualTo(keys(rows));
    assertThat(follower.stop().gaps()).isEmpty();
  }

  @Test
  void anyRotationsAndKillsGiveEachRowOnce() throws IOException {
    for (int seed = 0; seed < Integer.getInteger("seeds", 300); seed++) {
      Random dice = new Random(seed);
      log = new RotatingLog(Files.createDirectory(folder.resolve("seed-" + seed)));
      List<String> story = new ArrayList<>();
      RandomWriter writer = new RandomWriter(dice, story);
      follower = new LogFollower(log.path);
      for (int step = 0; step < 40; step++) {
        int action = dice.nextInt(8);
        story.add(List.of("catch up", "step", "checkpoint", "kill", "").get(Math.min(action, 4)));
        switch (action) {
          case 0 -> follower.catchUp();
          case 1 -> follower.step();
          case 2 -> follower.checkpoint(dice.nextInt(follower.rowsInBatch() + 1));
          case 3 -> {
            follower.kill();
            for (int left = dice.nextInt(5); left > 0; left--) {
              writer.act();
            }
            story.add("resume");
            follower.resume();
          }
          default -> writer.act();
        }
      }
      writer.finishLine();
      List<String> extra = new ArrayList<>(follower.catchUp().stop().keys());
      List<String> missing = new ArrayList<>(keys(writer.written));
      missing.removeIf(extra::remove);
      story.removeIf(String::isEmpty);
      assertThat("missing " + missing + ", extra " + extra + ", gaps " + follower.gaps())
          .as("seed %d: %s", seed, story)
          .isEqualTo("missing [], extra [], gaps []");
      follower.close();
    }
  }

  /** The model: it writes numbered rows, and does to the log what rotation tools do. */
  private final class RandomWriter {
    private final Random dice;
    private final List<String> story;
    private final boolean repeatsHeader;

    /** Where both kinds of rotation go unseen, nothing tells which of them cut a line. */
    private final boolean onlyTruncates;

    private String restOfLine = "";
    private boolean mayWriteToOldFile;
    int written;

    RandomWriter(Random dice, List<String> story) throws IOException {
      this.story = story;
      this.dice = dice;
      onlyTruncates = dice.nextBoolean();
      repeatsHeader = dice.nextBoolean();
      log.write(dice.nextBoolean() ? "" : nextRows(100));
    }

    private String nextRows(int most) {
      int from = written;
      written += 1 + dice.nextInt(most);
      return (from == 0 ? HEADER : "") + rows(from, written);
    }

    void finishLine() throws IOException {
      log.write(restOfLine);
      restOfLine = "";
    }

    void act() throws IOException {
      int roll = dice.nextInt(10);
      int action = onlyTruncates && roll == 1 ? 2 : roll;
      story.add(
          List.of("half", "rename", "truncate", "compress", "write late", "write")
                  .get(Math.min(action, 5))
              + " at "
              + written);
      switch (action) {
        case 0 -> {
          finishLine();
          String text = nextRows(3);
          int cut = text.length() - 1 - dice.nextInt(row(0).length() - 1);
          log.write(text.substring(0, cut));
          restOfLine = text.substring(cut);
        }
        case 1 -> {
          finishLine();
          mayWriteToOldFile = Files.size(log.path) > 100;
          log.rename();
          log.write(repeatsHeader && written > 0 ? HEADER : "");
        }
        case 2 -> {
          if (!onlyTruncates) {
            finishLine();
          }
          log.copyAndTruncate();
          mayWriteToOldFile = false;
          finishLine();
          log.write(nextRows(2));
        }
        case 3 -> {
          log.gzip(2);
          log.zstd(3);
        }
        case 4 -> {
          if (mayWriteToOldFile) {
            append(log.copy(1), nextRows(5));
          }
        }
        default -> {
          finishLine();
          log.write(nextRows(dice.nextBoolean() ? 2 : 100));
        }
      }
    }
  }

  @Test
  void copiesFromBeforeTheStartAreNotRead() throws IOException {
    log.write(rows(500, 600));
    log.rename();
    follow(rows(0, 10)).catchUp();
    log.gzip(1);
    log.rename();
    log.write(rows(10, 20));
    assertHasAll(20);
  }

  @Test
  void aRunKilledBeforeAnyRowFindsTheFileAfterItWasCompressed() throws IOException {
    follow(rows(0, 100)).kill();
    log.copyAndTruncate();
    log.write(rows(100, 200));
    log.rename();
    log.gzip(1);
    log.gzip(2);
    follower.resume().catchUp();
    log.write(rows(200, 210));
    assertHasAll(210);
  }

  @Test
  void aResumedRunNeedsNeitherAHeaderNorAFileAtThePath() throws IOException {
    follow(rows(0, 10)).catchUp();
    log.copyAndTruncate();
    log.write(rows(10, 20));
    follower.catchUp().checkpoint(0).kill();
    Files.delete(log.copy(1));
    log.write(rows(20, 30));
    log.rename();
    Files.delete(log.path);
    assertThat(follower.resume().catchUp().keys()).isEqualTo(keys(30));
    log.write(rows(30, 31));
    assertHasAll(31);
  }

  @ParameterizedTest
  @CsvSource({
    "app.log-20240130, app.log-20240131",
    "app.log.2024-01-31_09, app.log.2024-01-31_10",
    "app-2024-01-31.9.log, app-2024-01-31.10.log",
    "app-1.log, app-2.log",
    "app.2.log, app.1.log"
  })
  void missedFilesAreReadInOrderUnderOtherNames(String older, String newer) throws IOException {
    follow(rows(0, 10)).catchUp();
    Files.move(log.path, folder.resolve("moving"));
    append(folder.resolve(newer), rows(10, 20));
    Files.move(folder.resolve("moving"), folder.resolve(older));
    log.write(rows(20, 30));
    assertHasAll(30);
  }

  @Test
  void anotherProgramsLogIsLeftAlone() throws IOException {
    Files.createSymbolicLink(folder.resolve("app.log.old"), folder.resolve("nowhere"));
    follow("").catchUp();
    append(folder.resolve("app-2.log"), HEADER + rows(500, 600));
    log.write(rows(0, 10));
    follower.catchUp();
    log.rename();
    log.write(rows(10, 20));
    assertHasAll(20);
  }

  @Test
  void aLinkIsFollowedToEachNewTarget() throws IOException {
    Path link = folder.resolve("current");
    append(folder.resolve("day-20240129.log"), HEADER + rows(0, 10));
    Files.createSymbolicLink(link, folder.resolve("day-20240129.log"));
    follower = new LogFollower(link);
    follower.catchUp().checkpoint(0).kill();
    append(folder.resolve("day-20240129.log"), rows(10, 20));
    append(folder.resolve("day-20240130.log"), rows(20, 30));
    append(folder.resolve("day-20240131.log"), rows(30, 40));
    Files.delete(link);
    Files.createSymbolicLink(link, folder.resolve("day-20240131.log"));
    follower.resume();
    assertHasAll(40);
  }

  @Test
  void lateRowsInTheOldFileAreReadByItsOwnHeader() throws IOException {
    follow(rows(0, 2) + "1700000003,3,12").catchUp();
    log.rename();
    log.write("v,k,time\n12345,2,1700000002\n");
    follower.catchUp();
    append(log.copy(1), "345\n" + rows(4, 6));
    assertHasAll(6);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLineThatARotationCutsIsPutTogether(boolean renames) throws IOException {
    follow(rows(0, 2) + "1700000002,2,12").catchUp();
    if (renames) {
      log.rename();
    } else {
      log.copyAndTruncate();
    }
    log.write("34");
    follower.catchUp().checkpoint(0).kill();
    log.write("5\n" + row(3));
    follower.resume();
    assertHasAll(4);
  }

  @Test
  void aRenamedFilesLastLineIsReadAsItStandsOnceNoMoreComes() throws IOException {
    follow(row(0) + row(1).strip()).catchUp();
    log.rename();
    log.write(row(2));
    assertThat(follower.catchUp().keys()).containsExactly("0", "2");
    assertThat(follower.after(6000).catchUp().keys()).containsExactly("0", "2", "1");
    assertThat(follower.read.notices).anyMatch(notice -> notice.contains("without a line break"));
  }

  @Test
  void aWriterThatKeepsItsPositionLeavesZerosThatAreNoRow() throws IOException {
    follow(rows(0, 500) + "1700000500,500,12").catchUp();
    long size = Files.size(log.path);
    log.copyAndTruncate();
    try (RandomAccessFile file = new RandomAccessFile(log.path.toFile(), "rw")) {
      file.seek(size);
      file.writeBytes("345\n" + rows(501, 510));
    }
    follower.catchUp().checkpoint(0).kill();
    log.write(row(510));
    follower.resume();
    assertHasAll(511);
  }

  @Test
  void rowsThatAreWrittenIntoPaddingAreReadOnce() throws IOException {
    log.write(HEADER + rows(0, 2));
    try (RandomAccessFile file = new RandomAccessFile(log.path.toFile(), "rw")) {
      file.seek(file.length());
      file.setLength(100_000);
      follower = new LogFollower(log.path);
      follower.catchUp();
      file.writeBytes(row(2));
      follower.catchUp().checkpoint(0).kill();
      file.writeBytes(row(3));
    }
    follower.resume();
    assertHasAll(4);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 200})
  void aLongerCopyInTheFilesPlaceIsTheSameFile(int rows) throws IOException {
    follow(rows(0, rows)).catchUp();
    log.replaceByCopyWith(row(rows));
    follower.catchUp().checkpoint(0).kill();
    log.replaceByCopyWith(row(rows + 1));
    follower.resume().catchUp();
    // As cp does it: emptied in place, and written again in parts.
    String text = Files.readString(log.path) + row(rows + 2);
    Files.writeString(log.path, text.substring(0, text.length() / 3));
    follower.catchUp();
    log.write(text.substring(text.length() / 3));
    assertHasAll(rows + 3);
  }

  @Test
  void aFileInUtf16IsFollowedThroughARotationAndAKill() throws IOException {
    Files.write(log.path, (HEADER + rows(0, 10)).getBytes(UTF_16));
    follower = new LogFollower(log.path);
    follower.catchUp();
    log.rename();
    Files.write(log.path, rows(10, 20).getBytes(UTF_16));
    follower.catchUp().checkpoint(0).kill();
    Files.write(log.path, rows(10, 30).getBytes(UTF_16));
    log.rename();
    log.gzip(1);
    follower.resume();
    assertHasAll(30);
  }

  @Test
  void aFileThatIsEmptiedWithoutACopyIsAGapAndItsHalfLinesAreSetAside() throws IOException {
    follow(rows(0, 2) + "1700000002,2,12").catchUp();
    Files.writeString(log.path, "00000005,5,12345\n" + row(6));
    assertThat(follower.catchUp().keys())
        .satisfiesExactly(
            key -> assertThat(key).isEqualTo("0"),
            key -> assertThat(key).isEqualTo("1"),
            row -> assertThat(row).contains("malformed", "rotated before this record had ended"),
            row -> assertThat(row).contains("malformed", "only the end of a record"),
            key -> assertThat(key).isEqualTo("6"));
    follower.checkpoint(0).kill();
    assertThat(follower.resume().catchUp().gaps())
        .singleElement()
        .asString()
        .contains("app.log was rotated or emptied");
  }

  @Test
  void aFileThatIsEmptiedJustBeforeTheStopIsAGap() throws IOException {
    follow(rows(0, 2)).catchUp();
    Files.writeString(log.path, "");
    assertThat(follower.catchUp().gaps()).isEmpty();
    assertThat(follower.stop().gaps()).hasSize(1);
  }

  @Test
  void copiesThatWereDeletedUnreadAreGapsAndTheRestIsRead() throws IOException {
    follow(rows(0, 10)).catchUp().checkpoint(0).kill();
    for (int from = 10; from < 40; from += 10) {
      log.rename();
      log.write(rows(from, from + 10));
    }
    Files.delete(log.copy(2));
    assertThat(follower.resume().catchUp().keys()).hasSize(30).endsWith("39");
    assertThat(follower.gaps())
        .singleElement()
        .asString()
        .contains("a copy after app.log.3 is gone");

    follower.kill();
    Files.delete(log.copy(3));
    assertThat(follower.resume().catchUp().keys()).hasSize(30).endsWith("39");
    assertThat(follower.gaps()).singleElement().asString().contains("no readable copy");
  }

  @Test
  void aFileThatIsDeletedIsAGapOnlyIfOthersCouldHaveComeAndGone() throws IOException {
    follow(rows(0, 10)).catchUp();
    log.write(row(10));
    Files.delete(log.path);
    log.write(rows(11, 20));
    assertThat(follower.catchUp().keys()).isEqualTo(keys(20));
    assertThat(follower.gaps()).isEmpty();

    Files.delete(log.path);
    log.write(row(20));
    assertThat(follower.after(5000).catchUp().gaps())
        .singleElement()
        .asString()
        .contains("whole files may be missing");
  }

  @Test
  void aCopyThatTheNextRotationOverwritesIsNotReadAgain() throws IOException {
    follow(rows(0, 10)).catchUp();
    for (int from : new int[] {10, 100, 300}) {
      Files.write(log.copy(1), Files.readAllBytes(log.path));
      Files.writeString(log.path, rows(from, from == 10 ? 100 : 3 * from));
      follower.catchUp();
    }
    assertHasAll(900);
  }

  @Test
  void aCopyThatIsOverwrittenBeforeItWasReadIsAGap() throws IOException {
    follow(rows(0, 1000));
    for (int from : new int[] {1000, 2000}) {
      Files.write(log.copy(1), Files.readAllBytes(log.path));
      Files.writeString(log.path, rows(from, from + 1000));
      follower.step();
    }
    assertThat(follower.catchUp().keys())
        .doesNotHaveDuplicates()
        .contains("1001", "2999")
        .noneMatch(row -> row.contains("|"));
    assertThat(follower.gaps()).singleElement().asString().contains("overwritten");
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 100})
  void anEarlierBackupDoesNotHideTheRotatedCopy(int step) throws IOException {
    follow(rows(0, step)).catchUp().checkpoint(0).kill();
    log.write(rows(step, 2 * step));
    Files.copy(log.path, folder.resolve("app.log.bak"));
    log.write(rows(2 * step, 3 * step));
    log.rename();
    log.write(row(3 * step));
    follower.resume();
    assertHasAll(3 * step + 1);
  }

  @Test
  void aTitleThatEveryFileHasDoesNotHideARotation() throws IOException {
    log.write("# Title\n");
    follow("").catchUp().checkpoint(0).kill();
    log.write(rows(0, 10));
    log.rename();
    log.write("# Title\n" + HEADER + rows(10, 20));
    follower.resume();
    assertHasAll(20);
  }

  @Test
  void aCopyWithFewerRowsThanWereReadIsNeverReadAgain() throws IOException {
    follow(rows(0, 28));
    Files.copy(log.path, folder.resolve("app.log-20240130"));
    log.write(rows(28, 30));
    follower.catchUp();
    Files.writeString(log.path, rows(30, 40));
    follower.catchUp();
    Files.move(log.path, folder.resolve("app.log-20240131"));
    log.write(row(40));
    assertThat(follower.catchUp().keys()).isEqualTo(keys(41));
  }

  @Test
  void rotationsThatOutlastAllCopiesAreAGapAlsoAfterAnEmptyFile() throws IOException {
    follow(rows(0, 10)).catchUp();
    log.copyAndTruncate();
    follower.catchUp().checkpoint(0).kill();
    Files.writeString(log.copy(1), rows(50, 60));
    log.write(row(60));
    assertThat(follower.resume().catchUp().gaps())
        .singleElement()
        .asString()
        .contains("whole files may be missing");
  }

  @ParameterizedTest
  @CsvSource({"app.log.2, app.log.1.gz", "app.log-20240130, app.log-20240131.gz"})
  void aNewerCopyThatCannotBeReadIsAGap(String own, String damaged) throws IOException {
    follow(rows(0, 10)).catchUp();
    Files.move(log.path, folder.resolve(own));
    Files.write(folder.resolve(damaged), HexFormat.of().parseHex("1f8b0000"));
    log.write(row(20));
    assertThat(follower.catchUp().gaps()).singleElement().asString().contains("gone or unreadable");
  }

  @Test
  void aFileWhoseRowsWereEditedIsNotCountedAgain() throws IOException {
    follow(rows(0, 100)).catchUp();
    Files.writeString(log.path, HEADER + rows(0, 90) + rows(91, 110));
    follower.catchUp().after(3000);
    assertThatThrownBy(follower::catchUp)
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("are different now");
  }

  /** Both were saved after the header and row 0. */
  @ParameterizedTest
  @ValueSource(strings = {"format-1", "format-2"})
  void aStoredPositionOfEachFormatResumesAfterTwoRotations(String sample) throws IOException {
    follow(rows(0, 2)).kill();
    log.write(row(2));
    log.rename();
    log.gzip(1);
    log.write(row(3));
    log.rename();
    log.write(row(4));
    try (var hex = RotationTest.class.getResourceAsStream("followed-position/" + sample + ".hex")) {
      follower.resume(HexFormat.of().parseHex(new String(hex.readAllBytes(), UTF_8).strip()));
    }
    assertThat(follower.catchUp().keys()).containsExactly("1", "2", "3", "4");
  }
}
