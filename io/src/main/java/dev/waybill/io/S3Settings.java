package dev.waybill.io;

import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How S3 is reached. What is not given comes from AWS's usual environment variables and files.
 *
 * @param endpoint a service other than Amazon's
 */
public record S3Settings(Optional<URI> endpoint, Optional<Key> key) {
  public static final S3Settings DEFAULT = new S3Settings(Optional.empty(), Optional.empty());

  /** A URL that can hold no secret. */
  private static final Pattern ENDPOINT = Pattern.compile("https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?");

  /** An access key. */
  public record Key(String id, String secret) {
    @Override
    public String toString() {
      return "an access key";
    }
  }

  /** The endpoint that AWS's variables name. */
  public static Optional<String> endpointIn(Map<String, String> environment) {
    return Stream.of("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")
        .map(name -> environment.getOrDefault(name, ""))
        .filter(value -> !value.isEmpty())
        .findFirst();
  }

  /** Whether it is an http:// or https:// URL with no user or query. */
  public static boolean isEndpoint(String url) {
    return ENDPOINT.matcher(url).matches();
  }

  /** The endpoint in use, for other machines, whose variables may not be this one's. */
  public Optional<URI> service() {
    return endpoint.or(
        () -> endpointIn(System.getenv()).filter(S3Settings::isEndpoint).map(URI::create));
  }

  public S3Settings withEndpoint(URI changed) {
    return new S3Settings(Optional.of(changed), key);
  }

  public S3Settings withKey(String id, String secret) {
    return new S3Settings(endpoint, Optional.of(new Key(id, secret)));
  }
}
