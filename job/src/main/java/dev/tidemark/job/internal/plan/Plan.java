package dev.tidemark.job.internal.plan;

import dev.tidemark.job.internal.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A job with all its names and types resolved. Options, job files and the Java API all end in one,
 * and every runner starts from one. Immutable.
 *
 * @param steps all that is not an input, each after the nodes that it reads
 * @param isStrict whether a malformed row ends the run instead of being set aside
 * @param job what it was bound from, which unlike a plan can be sent to a cluster; empty for the
 *     Java API
 * @param uses for each input, and each column that is read from it, the first setting that asked
 *     for that column; for messages
 */
public record Plan(
    List<Node.Input> inputs,
    List<Node> steps,
    boolean isStrict,
    Optional<JobDefinition> job,
    Map<String, Map<String, Use>> uses) {
  public Plan {
    inputs = List.copyOf(inputs);
    steps = List.copyOf(steps);
  }

  /**
   * Binds the job. Inputs deliver only the columns that something further down asks for, so a wide
   * row costs no more than a narrow one.
   *
   * @throws JobMistake if a stream or a column is not there, or a stream leads nowhere
   */
  public static Plan of(Job job) {
    return new Binder(job).bind();
  }

  /** Whether it was bound from SQL, and not from options, a job file or the Java API. */
  public boolean isScript() {
    return job.isPresent() && !(job.get() instanceof Job);
  }

  /**
   * The stage that users take the node for: itself, or for a hidden step the stage that it prepares
   * rows for.
   */
  public Node shownAs(Node node) {
    List<Reader> readers = node.kind().isEmpty() ? readersOf(node) : List.of();
    return readers.isEmpty() ? node : shownAs(readers.get(0).node());
  }

  /** The inputs, then the steps. */
  public List<Node> nodes() {
    List<Node> nodes = new ArrayList<>(inputs);
    nodes.addAll(steps);
    return nodes;
  }

  public Node node(String id) {
    for (Node node : nodes()) {
      if (node.id().equals(id)) {
        return node;
      }
    }
    throw new IllegalArgumentException("the plan has no node " + Texts.quote(id));
  }

  /** In the order of their indexes. */
  public List<Node.Output> outputs() {
    List<Node.Output> outputs = new ArrayList<>();
    for (Node step : steps) {
      if (step instanceof Node.Output output) {
        outputs.add(output);
      }
    }
    return outputs;
  }

  /**
   * Whether the output is laid out for early results. A stage of a job file sees only final rows.
   * In a script, a node gives early results only if nothing but projections and filters follows it.
   */
  public boolean writesEarlyRows(Node.Output output) {
    return isScript()
        ? output.upstream().anyMatch(Node::hasEarlyColumns)
        : output.input().hasEarlyColumns();
  }

  /** A node that reads a stream, and the port at which it does. */
  public record Reader(Node node, int port) {}

  /** In the order in which they are given each row. */
  public List<Reader> readersOf(Node stream) {
    List<Reader> readers = new ArrayList<>();
    for (Node step : steps) {
      for (int port = 0; port < step.inputs().size(); port++) {
        if (step.inputs().get(port).id().equals(stream.id())) {
          readers.add(new Reader(step, port));
        }
      }
    }
    return readers;
  }

  public Map<String, Use> usesOf(String input) {
    return uses.getOrDefault(input, Map.of());
  }
}
