package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.Watermark;
import dev.tidemark.job.Codec;
import dev.tidemark.job.TransactionalSink;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.ObjectVector;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.NodeIds;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.StatelessNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Collects the nodes of a typed job, and checks them as a whole before it starts. */
final class Assembly {
  private final List<TypedInput<?>> inputs = new ArrayList<>();
  private final List<Node.Input> inputNodes = new ArrayList<>();
  private final List<Node> steps = new ArrayList<>();
  private final List<ObjIntConsumer<Batch>> outputs = new ArrayList<>();
  private final Set<String> ids = new HashSet<>();
  private final List<Node> streamsToBeRead = new ArrayList<>();
  private final List<String> missingCodecs = new ArrayList<>();
  private @Nullable Driver driver;

  /** Takes a name for an input or a stage. */
  String claim(String name) {
    checkNotStarted();
    if (name.isBlank() || !ids.add(name)) {
      throw new IllegalArgumentException(
          Texts.quote(name) + " is blank or taken; give each input and stage its own name");
    }
    return name;
  }

  /** Takes an id for a hidden step that reads that stream. */
  private String claimHidden(Node input, String role) {
    return claim(NodeIds.derive(input.id(), role, ids));
  }

  private void checkNotStarted() {
    if (driver != null) {
      throw new IllegalStateException("the job has started; add all of its stages before that");
    }
  }

  int inputCount() {
    return inputs.size();
  }

  Node addInput(TypedInput<?> input) {
    inputs.add(input);
    if (input.keepsEvents()) {
      needCodec(
          input.codec(),
          "the future guard of "
              + Texts.quote(input.spec().name())
              + " keeps events; give the input a codec");
    }
    Node.Input node = new Node.Input(input.spec(), input.schema());
    inputNodes.add(node);
    return mustBeRead(node);
  }

  Node addStage(Node stage) {
    steps.add(stage);
    return stage;
  }

  Node addProject(Node input, Schema schema, List<Expression> expressions) {
    Node project =
        new StatelessNode.Project(claimHidden(input, "project"), input, schema, expressions);
    steps.add(project);
    return project;
  }

  /** A stream of the objects that are made of that node's rows. */
  <E> EventStream<E> addEventsOf(Node input, ResultReader<? extends E> maker) {
    Expression made =
        new Expression.UserFunction(
            Type.OBJECT,
            (batch, row, result) ->
                ((ObjectVector) result)
                    .set(
                        row,
                        requireNonNull(maker.read(batch, row), "an event was mapped to null")));
    Node events = addProject(input, EventColumns.eventSchema(null), List.of(made));
    return new EventStream<>(this, mustBeRead(events), null);
  }

  /** Passes each of the node's rows to the consumer. */
  void addOutput(Node input, ObjIntConsumer<Batch> consumer) {
    Schema schema = input.schema();
    List<Expression> columns = new ArrayList<>();
    for (int column = 0; column < schema.size(); column++) {
      columns.add(Expression.column(schema, column));
    }
    steps.add(
        new Node.Output(claimHidden(input, "output"), input, outputs.size(), schema, columns));
    outputs.add(consumer);
  }

  Node mustBeRead(Node stream) {
    streamsToBeRead.add(stream);
    return stream;
  }

  void needCodec(@Nullable Codec<?> codec, String causeAndRemedy) {
    if (codec == null) {
      missingCodecs.add(causeAndRemedy);
    }
  }

  Driver start(
      @Nullable Path checkpoints,
      @Nullable TransactionalSink transactions,
      @Nullable Consumer<String> onChange,
      Consumer<? super Watermark> onWatermark) {
    checkNotStarted();
    if (inputs.isEmpty()) {
      throw new IllegalStateException(
          "the job has no input; add one, and call open on its builder");
    }
    Plan plan = new Plan(inputNodes, steps, false, Optional.empty(), Map.of());
    for (Node stream : streamsToBeRead) {
      if (plan.readersOf(stream).isEmpty()) {
        throw new IllegalStateException(
            "nothing reads "
                + Texts.quote(stream.name())
                + ", so its events would be lost; end it with to(consumer)");
      }
    }
    if (checkpoints != null && !missingCodecs.isEmpty()) {
      throw new IllegalStateException(
          "a checkpoint could not hold this job's state: " + missingCodecs.get(0));
    }
    if (checkpoints == null && onChange != null) {
      throw new IllegalStateException(
          "there is no checkpoint to accept changes to; give the builder checkpoints(folder)");
    }
    CallbackSink callbacks = new CallbackSink(inputs, outputs, onWatermark, transactions);
    driver = new Driver(plan, List.copyOf(inputs), callbacks, checkpoints, onChange);
    return driver;
  }

  Driver driver() {
    if (driver == null) {
      throw new IllegalStateException("the job has not started; call start on its builder first");
    }
    return driver;
  }
}
