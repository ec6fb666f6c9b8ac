package dev.waybill.exec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A streaming query's rows, converted a batch at a time. It owns its workspace. */
final class Cursor implements Rows {
  private final Workspace workspace;
  private final Fetching.Batches batches;
  private final List<Measurement> measurements;
  private List<@Nullable Object[]> rows = List.of();
  private int row = -1;
  private boolean drained;

  Cursor(Workspace workspace, Fetching.Batches batches, List<Measurement> measurements) {
    this.workspace = workspace;
    this.batches = batches;
    this.measurements = List.copyOf(measurements);
  }

  @Override
  public boolean next() {
    if (++row < rows.size()) {
      return true;
    }
    row = 0;
    rows = List.of();
    if (!drained) {
      drained = true;
      try {
        Fetching.Batch batch = workspace.call(batches::next);
        rows = batch.rows();
        drained = batch.last();
        if (drained) {
          workspace.drained();
        }
      } finally {
        if (drained) {
          workspace.close();
        }
      }
    }
    return !rows.isEmpty();
  }

  @Override
  public @Nullable Object value(int column) {
    if (row < 0 || row >= rows.size()) {
      throw new IllegalStateException("there is no current row");
    }
    return rows.get(row)[column];
  }

  @Override
  public List<Measurement> measurements() {
    return measurements;
  }

  @Override
  public void close() {
    drained = true;
    rows = List.of();
    workspace.close();
  }
}
