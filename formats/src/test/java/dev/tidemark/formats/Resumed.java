package dev.tidemark.formats;

import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.data.EventBatch;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;

/** Reads a path one row for each run, so that every row follows a checkpoint. */
final class Resumed {
  private Resumed() {}

  static List<String> rowByRow(ReadOptions options, Path path, boolean follow, int count) {
    List<String> paths = List.of(path.toString());
    InputStream none = InputStream.nullInputStream();
    Read all = new Read(options);
    byte[] position = null;
    while (all.rows.size() < count) {
      FollowOptions following = FollowOptions.until(() -> false).resuming(position);
      try (InputFiles input =
          follow
              ? InputFiles.follow(
                  paths, none, options, new PartitionTable(), Notices.NONE, following)
              : InputFiles.replay(paths, none, options, new PartitionTable(), Notices.NONE)) {
        input.keepBookmarks();
        if (position != null) {
          input.resume(position);
        }
        EventBatch batch = new EventBatch(input.schema());
        while (batch.size() == 0) {
          if (!input.read(batch) && batch.size() == 0) {
            return all.rows;
          }
        }
        Read run = new Read(options);
        run.add(batch);
        all.rows.add(run.rows.get(0));
        position = batch.bookmark().after(1);
      }
    }
    return all.rows;
  }
}
