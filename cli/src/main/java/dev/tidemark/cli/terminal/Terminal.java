package dev.tidemark.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.formats.output.Destination;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.SettingNames;
import dev.tidemark.runtime.internal.connect.Console;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The process's three streams. Every message passes through here, so that none can act as a
 * command.
 */
public final class Terminal implements Console {
  private final InputStream stdin;
  private final StandardOutput stdout;
  private final PrintStream stderr;
  private final boolean stdoutIsScreen;
  private final boolean stderrIsScreen;
  private final Set<String> noted = new HashSet<>();
  private volatile SettingNames settingNames = SettingNames.FLAGS;
  private int statusLength;

  public Terminal(
      InputStream stdin,
      OutputStream stdout,
      OutputStream stderr,
      boolean stdoutIsScreen,
      boolean stderrIsScreen) {
    this.stdin = stdin;
    this.stdout = new StandardOutput(stdout);
    this.stderr = new PrintStream(stderr, true, UTF_8);
    this.stdoutIsScreen = stdoutIsScreen;
    this.stderrIsScreen = stderrIsScreen;
  }

  /** Java 17 cannot ask whether one stream is a terminal, so the launcher says. */
  public static Terminal system() {
    return new Terminal(
        new FileInputStream(FileDescriptor.in),
        // Not System.out, which hides a closed pipe and a full disk.
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        Boolean.getBoolean("tidemark.stdout.terminal"),
        Boolean.getBoolean("tidemark.stderr.terminal"));
  }

  @Override
  public InputStream stdin() {
    return stdin;
  }

  @Override
  public OutputStream stdout() {
    return stdout;
  }

  /** Whether a write has failed because the program that read standard output closed the pipe. */
  public boolean stdoutHasLostReader() {
    return stdout.hasLostReader();
  }

  public OutputStream stderr() {
    return stderr;
  }

  @Override
  public boolean stdoutIsScreen() {
    return stdoutIsScreen;
  }

  public boolean stderrIsScreen() {
    return stderrIsScreen;
  }

  @Override
  public SettingNames settingNames() {
    return settingNames;
  }

  /** For a job that comes from a file. Until then, every setting is spelled as its flag. */
  public void useSettingNames(SettingNames names) {
    settingNames = names;
  }

  /** Notes and warnings are said once, however many files give cause for them. */
  @Override
  public synchronized void note(String message) {
    if (noted.add(message)) {
      say("note: " + message);
    }
  }

  @Override
  public synchronized void warning(String message) {
    if (noted.add(message)) {
      say("warning: " + message);
    }
  }

  /** Writes lines for people to standard output. */
  public void print(List<String> lines) {
    StringBuilder text = new StringBuilder();
    lines.forEach(line -> text.append(Texts.printable(settingNames.spell(line))).append('\n'));
    Destination.stream("standard output", stdout).writeAndClose(text.toString());
  }

  public void error(String message) {
    say("error: " + message);
  }

  @Override
  public synchronized void say(String line) {
    showStatus("");
    stderr.print(Texts.printable(settingNames.spell(line)) + "\n");
  }

  /** Replaces the line at the bottom of the screen; an empty one removes it. */
  public synchronized void showStatus(String line) {
    if (statusLength > 0 || !line.isEmpty()) {
      stderr.print("\r" + " ".repeat(statusLength) + "\r" + line);
      statusLength = line.length();
    }
  }
}
