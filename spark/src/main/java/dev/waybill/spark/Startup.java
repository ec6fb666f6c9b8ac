package dev.waybill.spark;

import dev.waybill.io.Disk;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;

/** Starts an application and proves that an executor can run our tasks, within a time limit. */
final class Startup {
  private static final String SPARK_RELEASE = "4.1.";
  private static final String STANDALONE = "spark://";
  private static final int CONNECT_MILLIS = 5_000;
  private static final String SAME_VERSION =
      "the cluster must run the same Spark as this process; point SPARK_HOME at a copy of it";

  private final SparkConf conf;
  private final String master;
  private final Duration timeout;
  private final long deadline;

  private Startup(SparkConf conf) {
    this.conf = conf;
    this.master = conf.get(Settings.MASTER);
    this.timeout = Settings.timeout(conf);
    this.deadline = System.nanoTime() + timeout.toNanos();
  }

  static SparkContext connect(SparkConf conf) {
    if (!sparkVersion().startsWith(SPARK_RELEASE)) {
      throw new StatementException(
              ErrorCode.UNSUPPORTED,
              "the spark runner needs Spark 4.1, and found " + sparkVersion())
          .withHint("see SPARK_HOME");
    }
    return new Startup(conf).connect();
  }

  private static String sparkVersion() {
    return org.apache.spark.package$.MODULE$.SPARK_VERSION();
  }

  private SparkContext connect() {
    if (master.startsWith(STANDALONE)) {
      requireListening();
    }
    if (master.startsWith("local") && !master.startsWith("local-cluster")) {
      conf.setIfMissing("spark.driver.host", "127.0.0.1");
      conf.set("spark.executor.userClassPathFirst", "false");
    } else {
      ExecutorJars.addTo(conf);
    }
    SparkContext context = create();
    try {
      greet(context);
      return context;
    } catch (RuntimeException e) {
      context.stop();
      throw e;
    }
  }

  /** Spark itself would try for a minute, and then not say why it failed. */
  private void requireListening() {
    String reason = "";
    for (String place : master.substring(STANDALONE.length()).split(",", -1)) {
      URI address = address(place);
      try (Socket socket = new Socket()) {
        socket.connect(
            new InetSocketAddress(address.getHost(), address.getPort()),
            (int) Math.min(CONNECT_MILLIS, timeout.toMillis()));
        return;
      } catch (IOException e) {
        reason = e instanceof java.net.UnknownHostException ? "unknown host" : Disk.reason(e);
      }
    }
    throw failure("cannot be reached: " + reason);
  }

  private static URI address(String place) {
    try {
      URI address = new URI(STANDALONE + place).parseServerAuthority();
      if (address.getPort() > 0 && address.getPort() <= 0xffff && address.getUserInfo() == null) {
        return address;
      }
    } catch (java.net.URISyntaxException e) {
      // It is refused below, without its text, which might hold a password.
    }
    throw Settings.invalid("a standalone master is written spark://HOST:PORT");
  }

  private SparkContext create() {
    CompletableFuture<SparkContext> created = new CompletableFuture<>();
    Thread starter =
        new Thread(
            () -> {
              try {
                SparkContext context = new SparkContext(conf);
                if (!created.complete(context)) {
                  context.stop();
                }
              } catch (Exception | LinkageError e) {
                created.completeExceptionally(e);
              }
            },
            "waybill-spark-start");
    starter.setDaemon(true);
    starter.start();
    try {
      return await(created);
    } catch (TimeoutException e) {
      abandon(starter);
      throw failure("did not accept the application within " + timeout.toSeconds() + " s")
          .withHint(SAME_VERSION + ", which is " + sparkVersion() + ", and use the same secret");
    } catch (ExecutionException e) {
      throw failure("refused the application: " + SparkFailures.reason(e, conf));
    }
  }

  /** Left alone, a half-made application would give up later, and take its successor with it. */
  private static void abandon(Thread starter) {
    starter.interrupt();
    try {
      starter.join(CONNECT_MILLIS);
      Optional.ofNullable(SparkEnv.get()).ifPresent(SparkEnv::stop);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void greet(SparkContext context) {
    List<String> theirs;
    try {
      theirs =
          await(
              JavaSparkContext.fromSparkContext(context)
                  .parallelize(List.of(0), 1)
                  .map(unused -> sparkVersion())
                  .collectAsync());
    } catch (TimeoutException e) {
      String what = Starvation.hasNoExecutor(context) ? "gave no executor" : "ran no task";
      throw failure(what + " within " + timeout.toSeconds() + " s")
          .withHint(
              "its workers need free cores and memory, Spark "
                  + sparkVersion()
                  + ", and a route to spark.driver.host; executors that fail to start say why in their logs; to wait longer, set "
                  + Settings.TIMEOUT);
    } catch (ExecutionException | IllegalStateException e) {
      String reason = SparkFailures.reason(e, conf);
      throw failure(
              reason.contains("local class incompatible")
                  ? "runs another version of Spark than " + sparkVersion()
                  : "cannot run a task: " + reason)
          .withHint(SAME_VERSION);
    }
    if (!theirs.get(0).startsWith(SPARK_RELEASE)) {
      throw failure("runs Spark " + theirs.get(0) + ", and this is " + sparkVersion())
          .withHint(SAME_VERSION);
    }
  }

  private <T> T await(Future<T> work) throws ExecutionException, TimeoutException {
    try {
      return work.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TimeoutException();
    } finally {
      work.cancel(false);
    }
  }

  private StatementException failure(String what) {
    return new StatementException(ErrorCode.REMOTE, "the Spark master " + master + " " + what);
  }
}
