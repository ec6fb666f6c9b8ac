package dev.waybill.plan.function;

import com.google.auto.service.AutoService;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.type.EngineFunction;
import dev.waybill.plan.type.Failure;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The engine's functions of a value's bytes. Those arrive as a text and the name of its encoding,
 * and leave in hexadecimal.
 */
@AutoService(EngineFunction.Library.class)
public final class Digests implements EngineFunction.Library {
  static final String HEX = "hex";

  private static final int MOST_BYTES = 256 << 20;
  private static final Map<String, String> ALGORITHMS =
      Map.of(
          "MD2",
          "MD2",
          "MD5",
          "MD5",
          "SHA",
          "SHA-1",
          "SHA1",
          "SHA-1",
          "SHA2_256",
          "SHA-256",
          "SHA2_512",
          "SHA-512");

  static final EngineFunction DIGEST =
      EngineFunction.ofTexts(
          "waybill_digest", 3, texts -> digest(texts[0], bytes(texts[1], texts[2])));

  static final EngineFunction CHECKSUM =
      new EngineFunction.Scalar(
          "waybill_checksum",
          List.of("VARCHAR", "VARCHAR"),
          "BIGINT",
          arguments -> checksum((String) arguments[0], (String) arguments[1]));

  static final EngineFunction COMPRESS =
      EngineFunction.ofTexts("waybill_compress", 2, texts -> compress(bytes(texts[0], texts[1])));

  static final EngineFunction DECOMPRESS =
      EngineFunction.ofTexts("waybill_decompress", 1, texts -> decompress(bytes(texts[0], HEX)));

  @Override
  public List<EngineFunction> functions() {
    return List.of(DIGEST, CHECKSUM, COMPRESS, DECOMPRESS);
  }

  private static byte[] bytes(Object text, Object encoding) {
    return encoding.equals(HEX)
        ? HexFormat.of().parseHex((String) text)
        : ((String) text).getBytes(Charset.forName((String) encoding));
  }

  /** T-SQL gives NULL for an algorithm that it does not know. */
  private static @Nullable String digest(String algorithm, byte[] bytes) {
    String written = algorithm.stripTrailing().toUpperCase(Locale.ROOT);
    String name = ALGORITHMS.get(written);
    if (written.equals("MD4")) {
      throw Failure.inEngine(ErrorCode.UNSUPPORTED, "the algorithm MD4 is not supported");
    }
    try {
      return name == null
          ? null
          : HexFormat.of().formatHex(MessageDigest.getInstance(name).digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Over a Unicode text's 16-bit units, and any other's signed bytes. */
  private static long checksum(String text, String encoding) {
    int sum = 0;
    if (encoding.startsWith("UTF-16")) {
      for (int i = 0; i < text.length(); i++) {
        sum = Integer.rotateLeft(sum, 4) ^ text.charAt(i);
      }
      return sum;
    }
    for (byte next : bytes(text, encoding)) {
      sum = Integer.rotateLeft(sum, 4) ^ next;
    }
    return sum;
  }

  private static String compress(byte[] bytes) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return HexFormat.of().formatHex(packed.toByteArray());
  }

  private static String decompress(byte[] packed) {
    try (GZIPInputStream gzip = new GZIPInputStream(new ByteArrayInputStream(packed))) {
      byte[] bytes = gzip.readNBytes(MOST_BYTES);
      if (gzip.read() >= 0) {
        throw Failure.inEngine(ErrorCode.LIMIT_EXCEEDED, "DECOMPRESS would give more than 256 MB");
      }
      return HexFormat.of().formatHex(bytes);
    } catch (IOException e) {
      throw Failure.inEngine(
          ErrorCode.INVALID_ARGUMENT, "the argument of DECOMPRESS is not whole gzip data");
    }
  }
}
