package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.explain.Palette;
import dev.waybill.explain.Printable;
import dev.waybill.plan.error.StatementException;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Map;

/**
 * The standard streams. Results go to {@code out}; progress, notices and errors to {@code err}.
 *
 * @param terminals the numbers of the streams that are terminals, such as {@code 02}
 */
record Streams(
    InputStream in,
    Writer out,
    OutputStream binaryOut,
    PrintWriter err,
    String terminals,
    Map<String, String> environment) {

  /** Standard output cannot be written, so there is no point in going on. */
  static final class OutputFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    OutputFailure(IOException cause) {
      super(cause.getMessage(), cause);
    }

    String reason() {
      return String.valueOf(getMessage());
    }

    boolean closedPipe() {
      return reason().contains("Broken pipe");
    }
  }

  /** Writes to standard output. */
  interface Writing {
    void run() throws IOException;
  }

  /** Java cannot tell which of its streams are terminals, so the launcher says. */
  static Streams ofProcess() {
    // System.out would hide a failure to write.
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    return new Streams(
        System.in,
        new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16),
        out,
        new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.err, UTF_8)), true),
        System.getProperty("waybill.terminals", ""),
        System.getenv());
  }

  Streams withoutNotices() {
    return new Streams(
        in, out, binaryOut, new PrintWriter(Writer.nullWriter()), terminals, environment);
  }

  boolean typedInput() {
    return terminals.contains("0");
  }

  /** Whether a line on {@code err} can be drawn over. */
  boolean canRedraw() {
    return terminals.contains("2") && !"dumb".equals(environment.get("TERM"));
  }

  Palette outPalette() {
    return palette("1");
  }

  private Palette errPalette() {
    return palette("2");
  }

  private Palette palette(String stream) {
    boolean wanted =
        environment.getOrDefault("NO_COLOR", "").isEmpty()
            && !"dumb".equals(environment.get("TERM"));
    return wanted && terminals.contains(stream) ? Palette.ANSI : Palette.PLAIN;
  }

  /** Writes, then flushes, so that what goes to {@code err} afterwards appears afterwards. */
  void write(Writing writing) {
    try {
      try {
        writing.run();
      } finally {
        out.flush();
      }
    } catch (IOException e) {
      throw new OutputFailure(e);
    }
  }

  void flush() {
    write(() -> {});
  }

  void println(String line) {
    write(() -> out.append(line).append('\n'));
  }

  void notice(String text) {
    err.println(errPalette().faint(Printable.line(text)));
  }

  /** What a script prints. */
  void message(String text) {
    (text + "\n").lines().map(Printable::line).forEach(err::println);
  }

  void report(StatementException error) {
    err.println(ErrorReport.text(error, errPalette()));
  }

  void wrongUsage(String problem) {
    err.println(errPalette().alarm("error") + ": " + Printable.line(problem));
  }
}
