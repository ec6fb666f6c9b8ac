package dev.waybill.exec;

import java.net.ConnectException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.commons.io.function.Erase;

/**
 * A cluster in this thread. It tries every task twice, and for its first few statements it loses
 * each shuffle as soon as one partition has been read.
 */
final class ForgetfulCluster implements Cluster, AutoCloseable {
  private final Worker worker;
  private final AtomicInteger attempts = new AtomicInteger();
  private final int unlucky;
  int statements;

  /** Whether fetching fails, as Spark's does, with a checked exception that is not declared. */
  boolean cutOff;

  ForgetfulCluster(Path scratch, int unlucky) {
    this.worker = new Worker(scratch, 256 << 20, 1 << 20);
    this.unlucky = unlucky;
  }

  @Override
  public int slots() {
    return 4;
  }

  @Override
  public Jobs begin(String statement) {
    boolean loses = ++statements <= unlucky;
    return new Jobs() {
      @Override
      public Shuffle run(Stage stage, List<Shuffle> inputs) {
        return new Output(stage, inputs, loses);
      }

      @Override
      public Parcel send(Piece piece) {
        return () -> piece;
      }

      @Override
      public void cancel() {}

      @Override
      public void close() {}
    };
  }

  private final class Output implements Shuffle {
    private final Stage stage;
    private final List<Shuffle> inputs;
    private final boolean loses;
    private final List<Stage.Report> reports = new ArrayList<>();
    private final List<Piece> pieces = new ArrayList<>();

    Output(Stage stage, List<Shuffle> inputs, boolean loses) {
      this.stage = stage;
      this.inputs = inputs;
      this.loses = loses;
      compute();
      compute();
    }

    private void compute() {
      reports.clear();
      pieces.clear();
      for (int task = 0; task < stage.tasks(); task++) {
        List<Integer> partition = List.of(task);
        List<Supplier<Iterator<Piece>>> shuffles =
            inputs.stream()
                .<Supplier<Iterator<Piece>>>map(input -> () -> input.fetch(partition).iterator())
                .toList();
        String name = "a" + attempts.incrementAndGet();
        try (Worker.Outcome outcome =
            worker.run(stage, new Worker.Attempt(task, name, shuffles, new Cancellation()))) {
          reports.add(outcome.report());
          outcome.pieces().forEachRemaining(pieces::add);
        }
      }
    }

    @Override
    public List<Stage.Report> reports() {
      return List.copyOf(reports);
    }

    @Override
    public synchronized List<Piece> fetch(List<Integer> partitions) {
      if (cutOff) {
        throw Erase.rethrow(new ConnectException());
      }
      List<Piece> wanted = pieces.stream().filter(p -> partitions.contains(p.partition())).toList();
      if (loses) {
        compute();
      }
      return wanted;
    }
  }

  @Override
  public void close() {
    worker.close();
  }
}
