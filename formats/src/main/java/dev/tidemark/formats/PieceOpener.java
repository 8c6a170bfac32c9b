package dev.tidemark.formats;

import dev.tidemark.formats.ColumnSurvey.FieldsOfText;
import dev.tidemark.formats.binary.TypedFiles;
import dev.tidemark.formats.bytes.Input;
import dev.tidemark.formats.folder.Folder;
import dev.tidemark.formats.folder.Piece;
import dev.tidemark.formats.folder.PieceNotices;
import dev.tidemark.formats.folder.PieceProgress;
import dev.tidemark.formats.folder.TypedPiece;
import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.records.Layout;
import dev.tidemark.formats.records.PieceLayouts;
import dev.tidemark.formats.records.Sample;
import dev.tidemark.formats.records.WantedField;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Notices;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens the pieces of a folder. Each has its own compression, format and order of columns. The
 * forms of times and numbers are decided once for all text of one format, as if it were in one
 * file.
 */
final class PieceOpener {
  private static final int MOST_TYPED_PIECES_ASKED = 1000;
  private static final byte[] NONE = new byte[0];

  private final Folder folder;
  private final ReadOptions options;
  private final PartitionTable partitions;
  private final PieceNotices notices;
  private final BlockSizes sizes;
  private final boolean isLive;

  /** The options for text. Each piece tells whether a time is in several columns. */
  private ReadOptions forText;

  private PieceLayouts layouts;

  /** Replaced and never changed, since bookmarks hold it. */
  private List<PieceForm> forms = List.of();

  private @Nullable TimeFormat ofOtherInputs;

  PieceOpener(
      Folder folder,
      ReadOptions options,
      PartitionTable partitions,
      Notices notices,
      BlockSizes sizes,
      boolean isLive) {
    this.sizes = sizes;
    this.folder = folder;
    this.options = options;
    this.partitions = partitions;
    this.notices = new PieceNotices(notices);
    this.isLive = isLive;
    forText = options;
    layouts = layoutsFor(options);
  }

  private static PieceLayouts layoutsFor(ReadOptions options) {
    return new PieceLayouts(
        options.layout(),
        options.columns().declaredNames(),
        options.columns().wanted(),
        text -> DetectedFormat.couldBeTime(text, options));
  }

  List<PieceForm> forms() {
    return forms;
  }

  void restore(List<PieceForm> saved) {
    forms = saved;
  }

  /** See {@link FileSource#prepare}. */
  void relateTo(@Nullable TimeFormat related) {
    ofOtherInputs = related;
  }

  /**
   * A prepared source of the piece's rows. Empty if it has none, or has yet to show how it is
   * written.
   *
   * @param later the pieces that may settle what this one leaves open
   * @param mayGrow whether a last record without its end is left for a later read
   * @param bytesBefore the size of the pieces that have been read
   */
  Optional<FileSource> open(
      Piece piece, List<PieceProgress> later, boolean mayGrow, long bytesBefore) {
    Path path = folder.pathOf(piece);
    Notices heard = notices.of(path.toString());
    if (piece.size() == 0) {
      if (!isLive) {
        TypedFiles.faultIfEmpty(path, options.layout())
            .ifPresent(fault -> heard.warning(fault + ". Such pieces are skipped"));
      }
      return Optional.empty();
    }
    Map<String, Optional<String>> values = folder.columnsOf(piece);
    for (WantedField field : layouts.wanted()) {
      PieceLayouts.nameAmong(values, field.reference())
          .ifPresent(
              name -> heard.note("reading " + Texts.quote(name) + " from the folders' names"));
    }
    Optional<Format> typed = typedFormatOf(piece);
    if (typed.isPresent()) {
      return Optional.of(openTyped(piece, typed.get(), later, heard));
    }
    Input input =
        isLive
            ? Input.ofFollowedPiece(path, options.charset(), mayGrow)
            : Input.ofFile(path, options.charset());
    Sample sample = Sample.of(input);
    if (options.columns().mayHaveTimeInParts()) {
      forText = CommaNames.resolve(options, sample);
      layouts = layoutsFor(forText);
    }
    return layoutOf(sample, values)
        .flatMap(layout -> detect(new FieldsOfText(input, layout), sample, later, mayGrow, heard))
        .map(
            reading ->
                new StreamSource(
                    input,
                    reading,
                    options,
                    partitions,
                    heard,
                    sizes.forPiece(piece.size(), bytesBefore)));
  }

  private Optional<Format> typedFormatOf(Piece piece) {
    return TypedFiles.formatOf(folder.pathOf(piece).toString(), options.layout());
  }

  private Optional<Layout> layoutOf(Sample sample, Map<String, Optional<String>> values) {
    if (sample.isBlank() && options.layout().format() != Format.RAW) {
      return Optional.empty();
    }
    return layouts.detect(sample, values, formOf(Format.CSV).map(PieceForm::header).orElse(NONE));
  }

  private Optional<DetectedFormat> detect(
      FieldsOfText piece,
      Sample sample,
      List<PieceProgress> later,
      boolean mayGrow,
      Notices heard) {
    Layout layout = piece.layout();
    FieldsOfPieces fields = new FieldsOfPieces(piece, () -> alike(layout, later), isLive);
    PieceForm form = formOf(layout.format()).orElse(null);
    Optional<DetectedFormat> reading;
    if (form == null) {
      checkFields(layout, fields, heard);
      reading = detect(layout, sample, new ColumnSurvey(fields, forText, heard), forText, heard);
    } else {
      ReadOptions settled = forText.withFormats(form.time(), form.arrival());
      ColumnSurvey survey = new ColumnSurvey(fields, settled, heard).onDemand();
      reading = detect(layout, sample, survey, settled, heard);
      Stored.fromBytes(form.decoderState(), reading.orElseThrow().decoder()::restore);
    }
    if (reading.isPresent()) {
      byte[] earlierHeader = form == null ? NONE : form.header();
      keep(reading.get(), layout.firstLine() > 1 ? sample.firstText(layout) : earlierHeader);
    } else if (!mayGrow) {
      // No piece has shown a time yet. This one's rows are malformed, and decide nothing.
      ReadOptions anyForm = forText.withFormats(TimeFormat.parse("iso"), null);
      return detect(layout, sample, new ColumnSurvey(piece, anyForm, heard), anyForm, heard);
    }
    return reading;
  }

  private Optional<DetectedFormat> detect(
      Layout layout, Sample sample, ColumnSurvey survey, ReadOptions given, Notices heard) {
    return DetectedFormat.surveyed(
        layout,
        sample,
        survey,
        dateOrder(),
        DetectedFormat.Context.ofFile(sample.name(), given, isLive, partitions, heard));
  }

  private static void checkFields(Layout layout, FieldsOfPieces fields, Notices heard) {
    try {
      layout.checkFields(fields, heard::warning);
    } catch (UsageException e) {
      throw e;
    } catch (TidemarkException brokenFurtherOn) {
      // The real read reports it, after the rows before it have been counted.
    }
  }

  private Iterator<FieldsOfText> alike(Layout layout, List<PieceProgress> later) {
    return later.stream()
        .map(progress -> textOf(progress.piece()))
        .filter(text -> text.isPresent() && text.get().layout().format() == layout.format())
        .map(Optional::orElseThrow)
        .iterator();
  }

  /** Empty also for a piece with a fault, which the real read reports. */
  private Optional<FieldsOfText> textOf(Piece piece) {
    try {
      if (piece.size() == 0 || typedFormatOf(piece).isPresent()) {
        return Optional.empty();
      }
      Input input = Input.ofFollowedPiece(folder.pathOf(piece), options.charset(), isLive);
      return layoutOf(Sample.of(input), folder.columnsOf(piece))
          .map(layout -> new FieldsOfText(input, layout));
    } catch (TidemarkException reportedInItsTurn) {
      return Optional.empty();
    }
  }

  /** Hands what a piece's rows have settled on to the next. */
  void learnFrom(FileSource piece) {
    piece
        .reading()
        .ifPresent(
            reading ->
                formOf(reading.layout().format()).ifPresent(form -> keep(reading, form.header())));
  }

  private void keep(DetectedFormat reading, byte[] header) {
    keep(
        new PieceForm(
            nameOf(reading.layout().format()),
            reading.timeFormat(),
            reading.arrivalFormat(),
            header,
            Stored.toBytes(reading.decoder()::save)));
  }

  private void keep(PieceForm form) {
    Stream<PieceForm> others = forms.stream().filter(old -> !old.format().equals(form.format()));
    forms = Stream.concat(others, Stream.of(form)).toList();
  }

  private Optional<PieceForm> formOf(@Nullable Format format) {
    return forms.stream().filter(form -> form.format().equals(nameOf(format))).findAny();
  }

  private static String nameOf(@Nullable Format format) {
    return format == null ? "PATTERN" : format.name();
  }

  /** A format that says whether the day or the month comes first, if anything has shown that. */
  private @Nullable TimeFormat dateOrder() {
    List<TimeFormat> known = forms.stream().map(PieceForm::time).toList();
    return TimeFormat.agreedDateOrder(known).orElse(ofOtherInputs);
  }

  /** A typed piece has its own types, so only the order of day and month in texts is handed on. */
  private FileSource openTyped(
      Piece piece, Format format, List<PieceProgress> later, Notices heard) {
    FileSource source = typed(piece, format, heard);
    try {
      source.prepare(dateOrder());
    } catch (UsageException mayBeAmbiguous) {
      source.prepare(
          later.stream()
              .limit(MOST_TYPED_PIECES_ASKED)
              .flatMap(progress -> dateOrderOf(progress.piece()).stream())
              .findFirst()
              .orElseThrow(() -> mayBeAmbiguous));
    }
    dateOrderOf(source)
        .ifPresent(time -> keep(new PieceForm(format.name(), time, time, NONE, NONE)));
    return source;
  }

  private FileSource typed(Piece piece, Format format, Notices heard) {
    Path path = folder.pathOf(piece);
    Map<String, Optional<String>> values = folder.columnsOf(piece);
    return new TypedFileSource(
        path,
        () -> TypedPiece.of(TypedFiles.open(path, format), values),
        options,
        partitions,
        heard,
        sizes);
  }

  private Optional<TimeFormat> dateOrderOf(Piece piece) {
    try {
      return typedFormatOf(piece)
          .flatMap(format -> dateOrderOf(typed(piece, format, Notices.NONE)));
    } catch (TidemarkException reportedInItsTurn) {
      return Optional.empty();
    }
  }

  private static Optional<TimeFormat> dateOrderOf(FileSource source) {
    return TimeFormat.agreedDateOrder(source.timeFormat().stream().toList());
  }
}
