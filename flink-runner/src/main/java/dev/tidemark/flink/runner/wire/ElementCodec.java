package dev.tidemark.flink.runner.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.tidemark.job.Change;
import dev.tidemark.job.Codec;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.ledger.Fate;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * Writes an element as a letter for its kind, and then its parts. A row or a result has a small
 * letter if it is early.
 */
public final class ElementCodec implements Codec<Element> {
  private static final List<Change> CHANGES = List.of(Change.values());

  @Override
  public void write(Element element, DataOutput out) throws IOException {
    out.writeShort(element.to());
    if (element instanceof Element.Row row) {
      out.writeByte(row.isEarly() ? 'r' : 'R');
      out.writeShort(row.port());
      Stored.writeBytes(row.key().getBytes(ISO_8859_1), out);
      out.writeLong(row.time());
      out.writeByte(CHANGES.indexOf(row.change()));
      row.rowValues().write(out);
      LedgerShare.write(row.ledgerShare(), out);
    } else if (element instanceof Element.Result result) {
      out.writeByte(result.isEarly() ? 'w' : 'W');
      out.writeLong(result.start());
      out.writeLong(result.end());
      out.writeUTF(result.change().name());
      result.rowValues().write(out);
    } else {
      writeRare(element, out);
    }
  }

  private static void writeRare(Element element, DataOutput out) throws IOException {
    if (element instanceof Element.Aside aside) {
      out.writeByte('A');
      out.writeShort(aside.input());
      aside.origin().write(out);
      aside.miss().write(out);
    } else if (element instanceof Element.Verdict verdict) {
      out.writeByte('V');
      LedgerShare.write(verdict.ledgerShare(), out);
      out.writeUTF(verdict.fate().name());
      out.writeBoolean(verdict.miss() != null);
      if (verdict.miss() != null) {
        verdict.miss().write(out);
      }
    } else if (element instanceof Element.Decoded row) {
      out.writeByte('D');
      out.writeLong(row.time());
      out.writeLong(row.deadline());
      out.writeBoolean(row.isMarker());
      out.writeLong(row.sender());
      row.rowValues().write(out);
      LedgerShare.write(row.ledgerShare(), out);
    } else if (element instanceof Element.Rise rise) {
      out.writeByte('U');
      out.writeLong(rise.rows());
      out.writeLong(rise.watermark());
    } else if (element instanceof Element.Report report) {
      out.writeByte('F');
      out.writeShort(report.stream());
      out.writeInt(report.subtask());
      out.writeInt(report.subtasks());
      report.figures().write(out);
    } else if (element instanceof Element.Budget budget) {
      out.writeByte('B');
      out.writeShort(budget.input());
      out.writeInt(budget.subtask());
      out.writeInt(budget.subtasks());
      budget.report().write(out);
    } else if (element instanceof Element.Note note) {
      out.writeByte('N');
      out.writeBoolean(note.isMalformedRow());
      Stored.writeText(note.text(), out);
    } else if (element instanceof Element.Gaps gaps) {
      out.writeByte('G');
      Stored.writeText(gaps.source(), out);
      Stored.writeTexts(gaps.clauses(), out);
    } else if (element instanceof Element.StepEnd) {
      out.writeByte('S');
    } else if (element instanceof Element.EarlyTick) {
      out.writeByte('T');
    } else {
      Element.Mark mark = (Element.Mark) element;
      out.writeByte('M');
      out.writeShort(mark.port());
      out.writeLong(mark.watermark());
    }
  }

  @Override
  public Element read(DataInput in) throws IOException {
    int to = in.readShort();
    int kind = in.readByte();
    return switch (kind) {
      case 'R', 'r' ->
          new Element.Row(
              to,
              in.readShort(),
              new String(Stored.readBytes(in), ISO_8859_1),
              in.readLong(),
              CHANGES.get(in.readByte()),
              kind == 'r',
              RowValues.read(in),
              LedgerShare.read(in));
      case 'W', 'w' ->
          new Element.Result(
              to,
              in.readLong(),
              in.readLong(),
              Change.valueOf(in.readUTF()),
              kind == 'w',
              RowValues.read(in));
      case 'A' -> new Element.Aside(to, in.readShort(), LedgerShare.Origin.read(in), Miss.read(in));
      case 'V' ->
          new Element.Verdict(
              requireNonNull(LedgerShare.read(in)),
              Fate.valueOf(in.readUTF()),
              in.readBoolean() ? Miss.read(in) : null);
      case 'D' ->
          new Element.Decoded(
              in.readLong(),
              in.readLong(),
              in.readBoolean(),
              in.readLong(),
              RowValues.read(in),
              requireNonNull(LedgerShare.read(in)));
      case 'U' -> new Element.Rise(to, in.readLong(), in.readLong());
      case 'F' -> new Element.Report(in.readShort(), in.readInt(), in.readInt(), Figures.read(in));
      case 'B' ->
          new Element.Budget(in.readShort(), in.readInt(), in.readInt(), BudgetReport.read(in));
      case 'N' -> new Element.Note(in.readBoolean(), Stored.readText(in));
      case 'G' -> new Element.Gaps(Stored.readText(in), Stored.readTexts(in));
      case 'S' -> new Element.StepEnd(to);
      case 'T' -> new Element.EarlyTick(to);
      case 'M' -> new Element.Mark(to, in.readShort(), in.readLong());
      default -> throw new IOException("an element of an unknown kind");
    };
  }
}
