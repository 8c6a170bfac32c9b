package dev.tidemark.engine.internal.checkpoint;

import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.plan.AggregateCall;
import dev.tidemark.job.internal.plan.KeyedNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the state of each kind of {@link KeyedNode} depends on, beside its keys and columns. */
final class KeyedSettings {
  private KeyedSettings() {}

  static Map<String, ?> of(KeyedNode node) {
    if (node instanceof KeyedNode.TopN topN) {
      return Map.of(
          "order-by",
          topN.order().stream().map(by -> describe(by, topN.schema())).toList(),
          "limit",
          topN.limit() == KeyedNode.TopN.NO_LIMIT ? "none" : topN.limit(),
          "later-wins-ties",
          topN.laterWinsTies(),
          "emits",
          topN.emission() == null ? "each time" : words(topN.emission()));
    }
    if (node instanceof KeyedNode.FirstRow first) {
      return Map.of("first-by", first.byEventTime() ? "event time" : "arrival");
    }
    if (node instanceof KeyedNode.Over over) {
      return Map.of(
          "frame", frameOf(over),
          "agg", describe(over.aggregates(), over.input().schema()),
          "lag", over.lags().stream().map(lag -> describe(lag, over.schema())).toList());
    }
    if (node instanceof KeyedNode.RunningTotals totals) {
      return Map.of(
          "agg",
          describe(totals.aggregates(), totals.input().schema()),
          "emits",
          words(totals.emission()),
          "early",
          totals.givesEarlyResults());
    }
    KeyedNode.Pairing pairing = ((KeyedNode.OfPairs) node).pairing();
    return Map.of(
        "join", words(pairing.type()),
        "on", pairing.conditions(),
        "between",
            node instanceof KeyedNode.IntervalJoin join
                ? List.of(join.lowerMillis() + "ms", join.upperMillis() + "ms")
                : List.of());
  }

  private static String frameOf(KeyedNode.Over over) {
    return (over.isRange() ? "range " : "rows ")
        + (over.preceding() == KeyedNode.Over.UNBOUNDED ? "unbounded" : over.preceding());
  }

  private static String describe(KeyedNode.SortKey by, Schema schema) {
    return schema.column(by.column()).name()
        + (by.isDescending() ? " desc" : "")
        + (by.nullsFirst() ? " nulls first" : " nulls last");
  }

  private static String describe(KeyedNode.Over.Lag lag, Schema schema) {
    return schema.column(lag.column()).name()
        + " "
        + lag.rowsBack()
        + (lag.defaultColumn() == Schema.ABSENT
            ? ""
            : " or " + schema.column(lag.defaultColumn()).name());
  }

  private static List<String> describe(List<AggregateCall> calls, Schema input) {
    return calls.stream()
        .map(
            call ->
                call.spec()
                    + (call.column() == Schema.ABSENT
                        ? ""
                        : " of " + input.column(call.column()).name()))
        .toList();
  }

  private static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
