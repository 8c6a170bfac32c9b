package dev.tidemark.formats.output;

import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.connect.CellStyle;
import dev.tidemark.job.internal.connect.TableWriter;

/** Keeps the last cell that it was given, and whether JSON has that cell in quotes. */
final class JsonCell implements TableWriter {
  private final Bytes text = new Bytes();
  private final CellStyle style;
  private boolean isString;

  JsonCell(CellStyle style) {
    this.style = style;
  }

  /** Without quotes, and empty for a missing value. */
  Bytes text() {
    return text;
  }

  boolean isString() {
    return isString;
  }

  void appendTo(Bytes json) {
    if (isString) {
      JsonStrings.append(text.array(), 0, text.length(), json);
    } else if (text.length() == 0) {
      json.append("null");
    } else {
      json.appendShort(text);
    }
  }

  @Override
  public CellStyle style() {
    return style;
  }

  @Override
  public void text(byte[] utf8, int start, int length) {
    text.clear();
    text.append(utf8, start, length);
    isString = true;
  }

  @Override
  public void plain(Bytes ascii) {
    text(ascii);
  }

  @Override
  public void number(Bytes ascii) {
    json(ascii);
  }

  @Override
  public void json(Bytes utf8) {
    text(utf8);
    isString = false;
  }

  @Override
  public void missing() {
    text.clear();
    isString = false;
  }

  @Override
  public void endRow() {}

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
