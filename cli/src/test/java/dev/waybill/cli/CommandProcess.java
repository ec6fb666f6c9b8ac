package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs many commands in one other JVM, since a JVM cannot change its own working directory. */
final class CommandProcess implements AutoCloseable {
  private record Request(List<String> arguments, String input, String outputFile)
      implements Serializable {}

  /** How a command ended, and what a terminal would have shown. */
  record Reply(int status, String shown) implements Serializable {}

  private final Process process;
  private final ObjectOutputStream requests;
  private final ObjectInputStream replies;

  CommandProcess(Path folder) throws IOException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Xlog:disable",
                "-Daws.disableEc2Metadata=true",
                "-cp",
                System.getProperty("java.class.path"),
                CommandProcess.class.getName())
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    requests = new ObjectOutputStream(process.getOutputStream());
    requests.flush();
    replies = new ObjectInputStream(process.getInputStream());
  }

  /** Standard output goes to {@code outputFile}, unless that is empty. */
  Reply run(List<String> arguments, String input, String outputFile) throws Exception {
    requests.writeObject(new Request(List.copyOf(arguments), input, outputFile));
    requests.flush();
    return (Reply) replies.readObject();
  }

  @Override
  public void close() throws IOException {
    requests.close();
    process.onExit().join();
  }

  public static void main(String[] args) throws Exception {
    ObjectOutputStream replies = new ObjectOutputStream(System.out);
    replies.flush();
    ObjectInputStream requests = new ObjectInputStream(System.in);
    try {
      while (true) {
        replies.writeObject(answer((Request) requests.readObject()));
        replies.flush();
      }
    } catch (EOFException closed) {
      System.exit(0);
    }
  }

  private static Reply answer(Request request) throws IOException {
    ByteArrayOutputStream shown = new ByteArrayOutputStream();
    ByteArrayOutputStream out = request.outputFile.isEmpty() ? shown : new ByteArrayOutputStream();
    Streams streams =
        new Streams(
            new ByteArrayInputStream(request.input.getBytes(UTF_8)),
            new OutputStreamWriter(out, UTF_8),
            out,
            new PrintWriter(shown, true, UTF_8),
            "",
            Map.of());
    int status = Main.run(streams, request.arguments.toArray(String[]::new));
    if (!request.outputFile.isEmpty()) {
      Files.write(Path.of(request.outputFile), out.toByteArray());
    }
    return new Reply(status, shown.toString(UTF_8));
  }
}
