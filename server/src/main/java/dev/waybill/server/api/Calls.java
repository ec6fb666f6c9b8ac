package dev.waybill.server.api;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.catalog.access.Permission;
import dev.waybill.engine.Session;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.op.Topology;
import dev.waybill.server.Gateway;
import dev.waybill.server.Job;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Gives each request a session of its user and a turn, and knows it by its id meanwhile. */
final class Calls {
  /** What errors call a request's script. */
  static final String SOURCE = "sql";

  private static final int LONGEST_ID = 128;

  /** A request's work. */
  interface Work<T> {
    T in(Session session, Job job) throws IOException;
  }

  private record Id(int user, String name) {}

  private final Gateway gateway;
  private final Uploads uploads;
  private final Map<Id, Job> named = new ConcurrentHashMap<>();

  Calls(Gateway gateway, Uploads uploads) {
    this.gateway = gateway;
    this.uploads = uploads;
  }

  /** The server's options, with the request's {@code branch} and {@code nodes}. */
  Session.Options options(Client client, Input input) {
    Session.Options base = gateway.sessions();
    return withNodes(input, base)
        .withBranch(input.text("branch").orElse(base.branch()))
        .withSources(uploads.openTo(client.identity(), base.sources()));
  }

  static Session.Options withNodes(Input input, Session.Options base) {
    int distributions = base.topology().distributions();
    return input
        .whole("nodes", 1, distributions)
        .map(nodes -> base.withTopology(new Topology(nodes.intValue(), distributions)))
        .orElse(base);
  }

  /** Does work in a session that cannot write. */
  <T> T read(Client client, Input input, Work<T> work) {
    return run(
        client,
        input,
        (session, job) -> {
          session.forbidWrites();
          return work.in(session, job);
        });
  }

  <T> T write(Client client, Input input, Work<T> work) {
    return run(client, input, work);
  }

  /** Does the rest of a request's work in another session that cannot write. */
  <T> T readAgain(Client client, Session.Options options, Job job, Work<T> work) {
    try (Session session = gateway.open(client.identity(), options)) {
      session.forbidWrites();
      job.moveTo(session);
      return attempt(work, session, job);
    }
  }

  private <T> T run(Client client, Input input, Work<T> work) {
    Session.Options options = options(client, input);
    Optional<Id> id = input.text("id").map(name -> id(client, name));
    try (Session session = gateway.open(client.identity(), options)) {
      Job job = gateway.job(client.protocol(), session).until(client.gone());
      input.seconds("timeout").ifPresent(job::within);
      if (id.isPresent() && named.putIfAbsent(id.get(), job) != null) {
        throw Refusal.bad("another request of this id has not ended");
      }
      try {
        return job.run(() -> attempt(work, session, job));
      } finally {
        id.ifPresent(named::remove);
      }
    }
  }

  private static <T> T attempt(Work<T> work, Session session, Job job) {
    try {
      return work.in(session, job);
    } catch (IOException | UncheckedIOException e) {
      throw new StatementException(ErrorCode.CANCELLED, "the client stopped reading", e);
    }
  }

  private static Id id(Client client, String name) {
    if (name.length() > LONGEST_ID) {
      throw Refusal.bad("an id has at most " + LONGEST_ID + " characters");
    }
    return new Id(client.identity().id(), name);
  }

  void cancel(Client client, Input input, JsonGenerator json) throws IOException {
    Optional<Job> job = Optional.ofNullable(named.get(id(client, input.only("id").required("id"))));
    job.ifPresent(Job::cancel);
    json.writeBooleanField("cancelled", job.isPresent());
  }

  /** Fails unless the user holds a permission on the database. It takes no turn. */
  void require(Client client, Permission permission) {
    try (Session session = gateway.open(client.identity(), gateway.sessions())) {
      session.require(permission);
    }
  }
}
