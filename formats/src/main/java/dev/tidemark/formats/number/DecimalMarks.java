package dev.tidemark.formats.number;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Saves the decimal marks that an input's columns have settled on. They go by the columns' names,
 * since a job that resumes may read other columns. They must come last in the saved state.
 */
public final class DecimalMarks {
  /** The first version had only the marks, in the order of the columns, and none is called this. */
  private static final String VERSION = "2";

  private final List<String> columns = new ArrayList<>();
  private final List<NumberReader> readers = new ArrayList<>();

  public void add(String column, NumberReader reader) {
    columns.add(column);
    readers.add(reader);
  }

  public void save(DataOutput out) throws IOException {
    if (readers.isEmpty()) {
      return;
    }
    out.writeUTF(VERSION);
    for (int i = 0; i < readers.size(); i++) {
      out.writeUTF(columns.get(i));
      out.writeUTF(readers.get(i).savedMark());
    }
  }

  /** A column without a saved mark settles on one as it would in a new job. */
  public void restore(DataInput in) throws IOException {
    List<String> saved = readAll(in);
    if (saved.indexOf(VERSION) == 0) {
      for (int at = 1; at < saved.size(); at += 2) {
        restore(saved.get(at), saved.get(at + 1));
      }
    } else if (saved.size() == readers.size()) {
      for (int i = 0; i < readers.size(); i++) {
        readers.get(i).restoreMark(saved.get(i));
      }
    }
  }

  private void restore(String column, String mark) {
    for (int i = 0; i < readers.size(); i++) {
      if (columns.get(i).equals(column)) {
        readers.get(i).restoreMark(mark);
      }
    }
  }

  private static List<String> readAll(DataInput in) throws IOException {
    List<String> texts = new ArrayList<>();
    try {
      while (true) {
        texts.add(in.readUTF());
      }
    } catch (EOFException end) {
      return texts;
    }
  }
}
