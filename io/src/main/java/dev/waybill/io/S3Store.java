package dev.waybill.io;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.utils.BinaryUtils;

/** Objects at {@code s3://bucket/key}. A version is an object's ETag. */
final class S3Store implements ObjectStore, AutoCloseable {
  private record Address(String bucket, String key) {
    static Address of(String location) {
      String[] parts = location.substring(Stores.S3.length()).split("/", 2);
      return new Address(parts[0], parts.length == 1 ? "" : parts[1]);
    }
  }

  private static final Duration CONNECTING = Duration.ofSeconds(3);
  private static final Duration SILENCE = Duration.ofSeconds(15);
  private static final int ATTEMPTS = 4;
  private static final long PART_BYTES = 16 << 20;
  private static final int MOST_PARTS = 10_000;

  /** Our own metadata, since not every service keeps checksums, or has one for a file of parts. */
  private static final String CHECKSUM = "crc32c";

  private final S3Client client;
  private volatile boolean answers = true;

  S3Store(S3Settings settings) throws IOException {
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(CONNECTING)
                    .socketTimeout(SILENCE))
            .overrideConfiguration(
                config ->
                    config.retryStrategy(
                        AwsRetryStrategy.standardRetryStrategy().toBuilder()
                            .maxAttempts(ATTEMPTS)
                            .build()))
            .region(
                new AwsRegionProviderChain(
                        new SystemSettingsRegionProvider(),
                        new AwsProfileRegionProvider(),
                        () -> Region.US_EAST_1)
                    .getRegion())
            // Amazon says where a bucket is. Other services have one address for all.
            .crossRegionAccessEnabled(settings.service().isEmpty())
            .forcePathStyle(settings.service().isPresent())
            // Many of those refuse the optional checksums.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
    settings.endpoint().ifPresent(builder::endpointOverride);
    settings
        .key()
        .map(key -> AwsBasicCredentials.create(key.id(), key.secret()))
        .map(StaticCredentialsProvider::create)
        .ifPresent(builder::credentialsProvider);
    this.client = request(builder::build);
  }

  @Override
  public Optional<Entry> find(String location) throws IOException {
    Address at = Address.of(location);
    if (at.key.isEmpty() || at.key.endsWith("/")) {
      return Optional.empty();
    }
    try {
      HeadObjectResponse head = client.headObject(ask -> ask.bucket(at.bucket).key(at.key));
      return Optional.of(entry(location, head.contentLength(), head.eTag()));
    } catch (SdkException e) {
      if (e instanceof S3Exception s3 && s3.statusCode() == HttpURLConnection.HTTP_NOT_FOUND) {
        return Optional.empty();
      }
      throw failure(e);
    }
  }

  /** Consoles make a folder out of an empty object whose key ends in a slash. */
  @Override
  public List<Entry> list(String prefix) throws IOException {
    Address at = Address.of(prefix);
    String bucket = Stores.S3 + at.bucket + "/";
    return request(
        () ->
            client
                .listObjectsV2Paginator(ask -> ask.bucket(at.bucket).prefix(at.key))
                .contents()
                .stream()
                .filter(object -> !object.key().endsWith("/"))
                .map(object -> entry(bucket + object.key(), object.size(), object.eTag()))
                .toList());
  }

  private static Entry entry(String location, long bytes, String tag) {
    return new Entry(location, bytes, tag.replace("\"", ""));
  }

  @Override
  public InputStream open(Entry entry) throws IOException {
    Address at = Address.of(entry.location());
    String tag = '"' + entry.version() + '"';
    ResponseInputStream<GetObjectResponse> content =
        request(() -> client.getObject(ask -> ask.bucket(at.bucket).key(at.key).ifMatch(tag)));
    return new FilterInputStream(content) {
      @Override
      public void close() {
        // To close would first download whatever is left.
        content.abort();
      }
    };
  }

  /** Copies an object to a local file. A transfer that breaks off or is garbled is made again. */
  void fetch(String location, Path file, Runnable check) throws IOException {
    Address at = Address.of(location);
    request(
        () ->
            client.getObject(
                ask -> ask.bucket(at.bucket).key(at.key),
                (response, content) -> receive(response, content, file, check)));
  }

  private static long receive(
      GetObjectResponse response, AbortableInputStream content, Path file, Runnable check)
      throws IOException {
    CRC32C checksum = new CRC32C();
    long bytes = 0;
    byte[] buffer = new byte[1 << 16];
    try (OutputStream out = Files.newOutputStream(file)) {
      for (int read = read(content, buffer); read >= 0; read = read(content, buffer)) {
        check.run();
        checksum.update(buffer, 0, read);
        out.write(buffer, 0, read);
        bytes += read;
      }
    } catch (IOException | RuntimeException e) {
      content.abort();
      throw e;
    }
    String found = Long.toString(checksum.getValue());
    if (bytes != response.contentLength()
        || !response.metadata().getOrDefault(CHECKSUM, found).equals(found)) {
      throw RetryableException.create("it does not have the bytes that it was written with");
    }
    return bytes;
  }

  private static int read(InputStream content, byte[] buffer) {
    try {
      return content.read(buffer);
    } catch (IOException e) {
      throw RetryableException.create("the transfer broke off", e);
    }
  }

  @Override
  public void put(String location, Path content) throws IOException {
    put(location, content, () -> {});
  }

  /** A large file goes in parts, each of which is retried alone. It appears whole or not at all. */
  void put(String location, Path content, Runnable check) throws IOException {
    Address at = Address.of(location);
    long bytes = Files.size(content);
    var metadata = Map.of(CHECKSUM, Long.toString(Disk.checksum(Files.newInputStream(content))));
    if (bytes <= PART_BYTES) {
      request(
          () ->
              client.putObject(
                  ask -> ask.bucket(at.bucket).key(at.key).metadata(metadata), content));
      return;
    }
    String upload =
        request(
                () ->
                    client.createMultipartUpload(
                        ask -> ask.bucket(at.bucket).key(at.key).metadata(metadata)))
            .uploadId();
    try {
      long each = Math.max(PART_BYTES, bytes / MOST_PARTS + 1);
      List<CompletedPart> parts =
          Transfers.map(
              IntStream.rangeClosed(1, (int) ((bytes + each - 1) / each)).boxed().toList(),
              number -> {
                check.run();
                long start = (number - 1) * each;
                return putPart(
                    at, upload, number, part(content, start, Math.min(each, bytes - start)));
              });
      request(
          () ->
              client.completeMultipartUpload(
                  ask ->
                      ask.bucket(at.bucket)
                          .key(at.key)
                          .uploadId(upload)
                          .multipartUpload(all -> all.parts(parts))));
    } catch (IOException | RuntimeException e) {
      try {
        client.abortMultipartUpload(ask -> ask.bucket(at.bucket).key(at.key).uploadId(upload));
      } catch (SdkException leftOver) {
        // The bucket's lifecycle rule is all that can remove the parts now.
      }
      throw e;
    }
  }

  private CompletedPart putPart(Address at, String upload, int number, RequestBody body)
      throws IOException {
    String tag =
        request(
                () ->
                    client.uploadPart(
                        ask ->
                            ask.bucket(at.bucket).key(at.key).uploadId(upload).partNumber(number),
                        body))
            .eTag();
    return CompletedPart.builder().partNumber(number).eTag(tag).build();
  }

  private static RequestBody part(Path file, long start, long bytes) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      ByteBuffer part = channel.map(FileChannel.MapMode.READ_ONLY, start, bytes);
      return RequestBody.fromContentProvider(
          () -> BinaryUtils.toStream(part.duplicate()), bytes, "application/octet-stream");
    }
  }

  @Override
  public void link(String location, String existing) throws IOException {
    Address to = Address.of(location);
    Address from = Address.of(existing);
    request(
        () ->
            client.copyObject(
                ask ->
                    ask.sourceBucket(from.bucket)
                        .sourceKey(from.key)
                        .destinationBucket(to.bucket)
                        .destinationKey(to.key)));
  }

  @Override
  public void delete(String location) throws IOException {
    Address at = Address.of(location);
    request(() -> client.deleteObject(ask -> ask.bucket(at.bucket).key(at.key)));
  }

  /**
   * An object is durable once it is there, and whichever machine put it there left its checksum.
   */
  @Override
  public Map<String, Long> seal(List<String> locations) throws IOException {
    List<Long> found = Transfers.map(locations, this::checksum);
    Map<String, Long> checksums = new LinkedHashMap<>();
    for (int i = 0; i < found.size(); i++) {
      checksums.put(locations.get(i), found.get(i));
    }
    return checksums;
  }

  private long checksum(String location) throws IOException {
    Address at = Address.of(location);
    String written =
        request(() -> client.headObject(ask -> ask.bucket(at.bucket).key(at.key)))
            .metadata()
            .get(CHECKSUM);
    return written != null && written.matches("\\d{1,10}")
        ? Long.parseLong(written)
        : Disk.checksum(open(find(location).orElseThrow(() -> new NoSuchFileException(location))));
  }

  /** Whether the last request got any answer. */
  boolean answers() {
    return answers;
  }

  private <T> T request(Supplier<T> call) throws IOException {
    try {
      T answer = call.get();
      answers = true;
      return answer;
    } catch (SdkException e) {
      answers = !(e.getCause() instanceof IOException);
      throw failure(e);
    }
  }

  /** A service's own words are left out, since they may repeat the key that signed the request. */
  private static IOException failure(SdkException e) {
    if (e instanceof NoSuchBucketException) {
      return new Unavailable("there is no such bucket");
    }
    if (e instanceof S3Exception refusal) {
      return switch (refusal.statusCode()) {
        case HttpURLConnection.HTTP_PRECON_FAILED -> new Changed();
        case HttpURLConnection.HTTP_FORBIDDEN ->
            new Unavailable("S3 denied access: check the credentials and their permissions");
        case HttpURLConnection.HTTP_NOT_FOUND -> new NoSuchFileException("the object");
        default -> new Unavailable("S3 answered with status " + refusal.statusCode());
      };
    }
    if (e instanceof RetryableException) {
      return new IOException(e.rawMessage());
    }
    if (String.valueOf(e.getMessage()).startsWith("Unable to load credentials")) {
      return new Unavailable(
          "there are no AWS credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
    }
    Throwable cause = e;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return new Unavailable(
        "the request to S3 failed: "
            + (cause instanceof UnknownHostException ? "there is no host " : "")
            + cause.getMessage());
  }

  @Override
  public void close() {
    client.close();
  }
}
