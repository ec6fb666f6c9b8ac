package dev.waybill.spark;

import dev.waybill.exec.Cluster;
import dev.waybill.exec.Piece;
import dev.waybill.exec.Stage;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.apache.spark.FutureAction;
import org.apache.spark.HashPartitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.util.CollectionAccumulator;
import scala.Tuple2;
import scala.concurrent.ExecutionContext;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** One statement's Spark jobs. Each stage is a job of its own, as under adaptive execution. */
final class StatementJobs implements Cluster.Jobs {
  private static final int LONGEST_DESCRIPTION = 200;
  private static final ClassTag<Integer> KEY = ClassTag.apply(Integer.class);
  private static final ClassTag<Piece> PIECE = ClassTag.apply(Piece.class);

  /** A stream otherwise holds on to its last hundred pieces. */
  private static final SparkConf ONE_AT_A_TIME =
      new SparkConf(false).set("spark.serializer.objectStreamReset", "1");

  private final SparkContext context;
  private final FatalFailures failures;
  private final String statement;
  private final String group = "waybill-" + UUID.randomUUID();
  private final CompletableFuture<Void> cancelled = new CompletableFuture<>();
  private final Queue<Runnable> cleanUps = new ConcurrentLinkedQueue<>();

  private record Broadcasted(Broadcast<Piece> piece) implements Cluster.Parcel {
    @Override
    public Piece open() {
      return piece.value();
    }
  }

  private static final class Collect
      extends AbstractFunction1<scala.collection.Iterator<Tuple2<Integer, Piece>>, List<Piece>>
      implements Serializable {
    private static final long serialVersionUID = 1;

    @Override
    public List<Piece> apply(scala.collection.Iterator<Tuple2<Integer, Piece>> partition) {
      List<Piece> pieces = new ArrayList<>();
      partition.foreach(pair -> pieces.add(pair._2()));
      return pieces;
    }
  }

  private final class Shuffled implements Cluster.Shuffle {
    private final RDD<Tuple2<Integer, Piece>> pieces;
    private final List<Stage.Report> reports;

    Shuffled(RDD<Tuple2<Integer, Piece>> pieces, List<Stage.Report> reports) {
      this.pieces = pieces;
      this.reports = reports;
    }

    @Override
    public List<Stage.Report> reports() {
      return reports;
    }

    @Override
    public List<Piece> fetch(List<Integer> partitions) {
      List<Piece> all = new ArrayList<>();
      return await(
          "result",
          () ->
              context.submitJob(
                  pieces,
                  new Collect(),
                  CollectionConverters.asScala(List.<Object>copyOf(partitions)).toList(),
                  (index, some) -> {
                    all.addAll(some);
                    return BoxedUnit.UNIT;
                  },
                  () -> all));
    }
  }

  StatementJobs(SparkContext context, FatalFailures failures, String statement) {
    this.context = context;
    this.failures = failures;
    this.statement = statement.substring(0, Math.min(statement.length(), LONGEST_DESCRIPTION));
  }

  @Override
  public Cluster.Shuffle run(Stage stage, List<Cluster.Shuffle> inputs) {
    CollectionAccumulator<StageRdd.Reported> reported = context.collectionAccumulator();
    StageRdd tasks =
        new StageRdd(
            context,
            stage,
            inputs.stream().map(input -> ((Shuffled) input).pieces).toList(),
            reported);
    ShuffledRDD<Integer, Piece, Piece> pieces =
        new ShuffledRDD<Integer, Piece, Piece>(
                tasks, new HashPartitioner(stage.partitions()), KEY, PIECE, PIECE)
            .setSerializer(new JavaSerializer(ONE_AT_A_TIME));
    var shuffle = (ShuffleDependency<?, ?, ?>) pieces.dependencies().head();
    cleanUps.add(() -> context.cleaner().get().doCleanupShuffle(shuffle.shuffleId(), false));
    await(stage.title(), () -> context.submitMapStage(shuffle));
    // Of a task that ran twice, Spark keeps the later output.
    Map<Integer, Stage.Report> reports = new TreeMap<>();
    reported.value().forEach(each -> reports.put(each.task(), each.report()));
    if (reports.size() != stage.tasks()) {
      throw new StatementException(ErrorCode.REMOTE, "Spark lost the report of a task");
    }
    return new Shuffled(pieces, List.copyOf(reports.values()));
  }

  private <T> T await(String title, Supplier<FutureAction<T>> submit) {
    CompletableFuture<T> result = new CompletableFuture<>();
    FutureAction<T> job = inGroup(title, submit);
    int id = (Integer) job.jobIds().head();
    failures.watch(id, result::completeExceptionally);
    job.onComplete(
        end ->
            end.isSuccess()
                ? result.complete(end.get())
                : result.completeExceptionally(end.failed().get()),
        ExecutionContext.parasitic$.MODULE$);
    try {
      Starvation.await(CompletableFuture.anyOf(result, cancelled), context);
      requireWanted();
      return result.join();
    } catch (CompletionException e) {
      throw SparkFailures.of(e, context.conf());
    } finally {
      failures.forget(id);
      if (!job.isCompleted()) {
        job.cancel();
      }
    }
  }

  private <T> FutureAction<T> inGroup(String title, Supplier<FutureAction<T>> submit) {
    requireWanted();
    context.setJobGroup(group, title + " of " + statement, false);
    context.setCallSite(title);
    try {
      return submit.get();
    } catch (IllegalStateException stopped) {
      throw SparkFailures.of(stopped, context.conf());
    } finally {
      context.clearCallSite();
      context.clearJobGroup();
    }
  }

  private void requireWanted() {
    if (cancelled.isDone()) {
      throw new StatementException(ErrorCode.CANCELLED, "the statement was cancelled");
    }
  }

  @Override
  public Cluster.Parcel send(Piece piece) {
    requireWanted();
    try {
      Broadcast<Piece> broadcast = context.broadcast(piece, PIECE);
      cleanUps.add(broadcast::destroy);
      return new Broadcasted(broadcast);
    } catch (Exception e) {
      throw SparkFailures.of(e, context.conf());
    }
  }

  @Override
  public void cancel() {
    cancelled.complete(null);
  }

  @Override
  public void close() {
    if (!context.isStopped()) {
      cleanUps.forEach(Runnable::run);
    }
  }
}
