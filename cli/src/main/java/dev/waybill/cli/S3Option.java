package dev.waybill.cli;

import dev.waybill.io.S3Settings;
import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which S3 a command speaks to. */
final class S3Option {
  @Option(
      names = "--s3-endpoint",
      paramLabel = "URL",
      order = 18,
      description = "An S3 service other than Amazon's.")
  @Nullable String endpoint;

  S3Settings settings(Streams streams) {
    Optional<String> given =
        Optional.ofNullable(endpoint).or(() -> S3Settings.endpointIn(streams.environment()));
    if (given.isPresent() && !S3Settings.isEndpoint(given.get())) {
      throw new UsageException("S3's endpoint is an http:// or https:// URL with no user or query");
    }
    return given.map(URI::create).map(S3Settings.DEFAULT::withEndpoint).orElse(S3Settings.DEFAULT);
  }
}
