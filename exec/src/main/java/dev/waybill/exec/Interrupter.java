package dev.waybill.exec;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.duckdb.DuckDBConnection;

/** Stops whatever a connection is doing, from another thread. */
final class Interrupter {
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private DuckDBConnection connection;
  private boolean busy;

  Interrupter(DuckDBConnection connection) {
    this.connection = connection;
  }

  /** Marks the start of a call into the engine. The caller looks for a cancellation after this. */
  synchronized void enter() {
    busy = true;
  }

  synchronized void leave() {
    busy = false;
    notifyAll();
  }

  /** Returns at once. DuckDB forgets an interrupt when a query starts, so this one repeats. */
  void start() {
    Thread thread =
        new Thread(
            () -> {
              while (interruptIfBusy()) {
                LockSupport.parkNanos(PAUSE_NANOS);
              }
            },
            "waybill-cancel");
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * The driver's own cancel does nothing while rows are fetched, which is when a streaming query
   * does its work. So this makes the native call that the driver would.
   */
  private synchronized boolean interruptIfBusy() {
    if (busy) {
      try {
        Field handle = DuckDBConnection.class.getDeclaredField("connRef");
        Method interrupt =
            Class.forName("org.duckdb.DuckDBNative")
                .getDeclaredMethod("duckdb_jdbc_interrupt", ByteBuffer.class);
        handle.setAccessible(true);
        interrupt.setAccessible(true);
        interrupt.invoke(null, handle.get(connection));
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("this version of DuckDB's driver cannot be interrupted", e);
      }
    }
    return busy;
  }

  /** Turns to another connection, from within a call. */
  synchronized void follow(DuckDBConnection other) {
    connection = other;
  }

  /** Waits until no call is in the connection. After that no interrupt reaches it. */
  synchronized void awaitIdle() {
    boolean interrupted = false;
    while (busy) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
