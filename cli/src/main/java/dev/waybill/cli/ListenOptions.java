package dev.waybill.cli;

import dev.waybill.io.Disk;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.server.Credentials;
import dev.waybill.server.ServerOptions;
import dev.waybill.server.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a server listens, and how it and its owner prove who they are. */
final class ListenOptions {
  private static final String TOKEN = "WAYBILL_TOKEN";
  private static final int LAST_PORT = 65_535;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      order = 1,
      description = "The address to listen on (default: 127.0.0.1). Any but loopback turns TLS on.")
  String bind = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "N",
      order = 2,
      description = "HTTP's port, or 0 for a free one (default: ${DEFAULT-VALUE}).")
  int port = 7410;

  @Option(
      names = "--tds-port",
      paramLabel = "N",
      order = 3,
      description = "TDS's port, or 0 for a free one (default: ${DEFAULT-VALUE}).")
  int tdsPort = 1433;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      order = 30,
      description = "Keeps the owner's token from one start to the next; so does " + TOKEN + ".")
  @Nullable Path tokenFile;

  @Option(
      names = "--allow-host",
      paramLabel = "NAME",
      order = 31,
      description = "A name that clients reach the server by. Repeatable.")
  List<String> hosts = new ArrayList<>();

  @Option(
      names = "--tls",
      negatable = true,
      order = 32,
      description = "Whether to serve HTTPS in place of HTTP.")
  @Nullable Boolean tls;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      order = 33,
      description = "PEM certificates to present, in place of a generated one.")
  @Nullable Path certificate;

  @Option(names = "--tls-key", paramLabel = "FILE", order = 34, description = "Their PEM key.")
  @Nullable Path key;

  ServerOptions options(Streams streams) {
    if (Math.min(port, tdsPort) < 0 || Math.max(port, tdsPort) > LAST_PORT) {
      throw new UsageException("a port is from 0 to " + LAST_PORT);
    }
    if ((certificate == null) != (key == null)) {
      throw new UsageException("give --tls-cert and --tls-key together");
    }
    ServerOptions options = new ServerOptions().address(address()).httpPort(port).tdsPort(tdsPort);
    for (String host : hosts) {
      if (!host.matches("[A-Za-z0-9.-]+")) {
        throw new UsageException("--allow-host takes a name, with no scheme or port");
      }
      options.host(host);
    }
    if (certificate != null && key != null) {
      options.certificate(Tls.read(certificate, key));
    }
    try {
      token(streams).ifPresent(options::token);
    } catch (IllegalArgumentException e) {
      throw new UsageException((tokenFile == null ? TOKEN : tokenFile) + ": " + e.getMessage());
    }
    return https() ? options.https() : options;
  }

  /** The files that would let their reader pass for the owner or the server. */
  List<Path> secrets() {
    return Stream.concat(Stream.ofNullable(tokenFile), Stream.ofNullable(key)).toList();
  }

  boolean https() {
    return tls == null ? certificate != null || !address().isLoopbackAddress() : tls;
  }

  private InetAddress address() {
    try {
      return InetAddress.getByName(bind);
    } catch (UnknownHostException e) {
      throw new UsageException("--bind takes an address of this machine, not '" + bind + "'");
    }
  }

  private Optional<String> token(Streams streams) {
    if (tokenFile == null) {
      return Optional.ofNullable(streams.environment().get(TOKEN));
    }
    try {
      Disk.createPrivate(tokenFile, Credentials.newToken() + "\n");
      return Optional.of(Files.readString(tokenFile).strip());
    } catch (IOException e) {
      throw new StatementException(
          ErrorCode.IO, "cannot keep the token in " + tokenFile + ": " + Disk.reason(e), e);
    }
  }
}
